/* Runs on three ranks, on two hosts. */
#include "check.h"

static void groups(void)
{
    MPI_Group all, even, none;
    int ranks[3];
    MPI_Comm_group(WORLD, &all);
    MPI_Group_range_incl(all, 1, (int[][3]){{2, 0, -2}}, &even);
    MPI_Group_translate_ranks(all, 3, (int[]){0, 1, MPI_PROC_NULL}, even, ranks);
    CHECK(ranks[0] == 1 && ranks[1] == MPI_UNDEFINED && ranks[2] == MPI_PROC_NULL);
    MPI_Group_difference(even, all, &none);
    CHECK(none == MPI_GROUP_EMPTY);
}

static void intercommunicator(void)
{
    MPI_Comm side, both, host;
    int value = rank, count;
    MPI_Comm_split(WORLD, rank > 0, 0, &side);
    MPI_Intercomm_create(side, 0, WORLD, rank == 0, 9, &both);
    MPI_Bcast(&value, 1, MPI_INT, (int[]){1, MPI_PROC_NULL, MPI_ROOT}[rank], both);
    CHECK(value == (rank == 1 ? 1 : 2));
    MPI_Comm_free(&both);
    CHECK(both == MPI_COMM_NULL);

    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_size(host, &count);
    CHECK(count < 3);
}

static void topologies(void)
{
    MPI_Comm line, ring;
    int lower, upper, around[2] = {-1, -1}, weighted;
    MPI_Cart_create(WORLD, 1, &size, (int[]){0}, 0, &line);
    MPI_Cart_shift(line, 0, 1, &lower, &upper);
    CHECK(lower == (rank ? rank - 1 : MPI_PROC_NULL));
    MPI_Neighbor_allgather(&rank, 1, MPI_INT, around, 1, MPI_INT, line);
    CHECK(around[0] == rank - 1 && around[1] == (rank < 2 ? rank + 1 : -1));

    MPI_Dist_graph_create(WORLD, 1, &rank, (int[]){1}, &next, MPI_UNWEIGHTED, MPI_INFO_NULL, 0, &ring);
    MPI_Dist_graph_neighbors_count(ring, &lower, &upper, &weighted);
    MPI_Dist_graph_neighbors(ring, 1, &lower, MPI_UNWEIGHTED, 1, &upper, MPI_UNWEIGHTED);
    CHECK(!weighted && lower == previous && upper == next);
}

static void recovery(void)
{
#ifdef MPIX_ERR_REVOKED
    MPI_Comm comm, shrunk;
    int flag = ~(1 << rank);
    MPI_Comm_dup(WORLD, &comm);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    if (rank == 0)
        MPIX_Comm_revoke(comm);
    CHECK(class_of(MPI_Recv(NULL, 0, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE)) == MPIX_ERR_REVOKED);
    CHECK(MPIX_Comm_agree(comm, &flag) == MPI_SUCCESS && flag == ~7);
    CHECK(MPIX_Comm_shrink(comm, &shrunk) == MPI_SUCCESS && MPI_Barrier(shrunk) == MPI_SUCCESS);
#endif
}

static void session(void)
{
    MPI_Session s;
    MPI_Group everyone;
    MPI_Comm comm;
    int total = 1;
    MPI_Info hints;
    MPI_Info_create(&hints);
    MPI_Info_set(hints, "thread_level", "many");
    CHECK(class_of(MPI_Session_init(hints, MPI_ERRORS_RETURN, &s)) == MPI_ERR_ARG && s == MPI_SESSION_NULL);
    CHECK(class_of(MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, NULL)) == MPI_ERR_ARG);
    MPI_Info_set(hints, "thread_level", "MPI_THREAD_FUNNELED");
    CHECK(MPI_Session_init(hints, MPI_ERRORS_RETURN, &s) == MPI_SUCCESS);
    MPI_Info_free(&hints);
    CHECK(class_of(MPI_Group_from_session_pset(s, "mpi://NOBODY", &everyone)) == MPI_ERR_ARG);
    MPI_Group_from_session_pset(s, "mpi://world", &everyone);
    CHECK(class_of(MPI_Comm_create_from_group(everyone, "test", MPI_INFO_NULL, MPI_ERRORS_RETURN, NULL)) == MPI_ERR_ARG);
    CHECK(class_of(MPI_Intercomm_create_from_groups(MPI_GROUP_NULL, 0, everyone, 0, "test", MPI_INFO_NULL, MPI_ERRORS_RETURN,
                                                    &comm)) == MPI_ERR_GROUP);
    MPI_Comm_create_from_group(everyone, "test", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
    MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_INT, MPI_SUM, comm);
    CHECK(total == 3);
    MPI_Comm_free(&comm);
    CHECK(MPI_Session_finalize(&s) == MPI_SUCCESS && s == MPI_SESSION_NULL);
}

int main(void)
{
    session();
    begin(MPI_THREAD_SINGLE);
    groups();
    intercommunicator();
    topologies();
    recovery();
    session();
    return end();
}
