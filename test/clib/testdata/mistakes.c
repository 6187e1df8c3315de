/* Mistakes that only C can make, and the class of each. */
#include "check.h"

#define REFUSED(call) CHECK(class_of(call) == MPI_ERR_BUFFER)

/* A refused call has no effect, so a root may make one alone. */
static void aliases(void)
{
    int v[] = {1, 2, 3}, ones[] = {1, 1, 1}, places[] = {0, 1, 2}, bytes[] = {0, 4, 8}, *own = v + rank;
    MPI_Datatype types[] = {MPI_INT, MPI_INT, MPI_INT};
    MPI_Request request;
    REFUSED(MPI_Gather(own, 1, MPI_INT, v, 1, MPI_INT, rank, WORLD));
    REFUSED(MPI_Gatherv(own, 1, MPI_INT, v, ones, places, MPI_INT, rank, WORLD));
    REFUSED(MPI_Scatter(v, 1, MPI_INT, own, 1, MPI_INT, rank, WORLD));
    REFUSED(MPI_Scatterv(v, ones, places, MPI_INT, own, 1, MPI_INT, rank, WORLD));
    REFUSED(MPI_Allgather(own, 1, MPI_INT, v, 1, MPI_INT, WORLD));
    REFUSED(MPI_Allgatherv(own, 1, MPI_INT, v, ones, places, MPI_INT, WORLD));
    REFUSED(MPI_Alltoall(v, 1, MPI_INT, v, 1, MPI_INT, WORLD));
    REFUSED(MPI_Alltoallv(v, ones, places, MPI_INT, v, ones, places, MPI_INT, WORLD));
    REFUSED(MPI_Alltoallw(v, ones, bytes, types, v, ones, bytes, types, WORLD));
    REFUSED(MPI_Reduce(v, v, 1, MPI_INT, MPI_SUM, rank, WORLD));
    REFUSED(MPI_Allreduce(v, v, 1, MPI_INT, MPI_SUM, WORLD));
    REFUSED(MPI_Iallreduce(v, v, 1, MPI_INT, MPI_SUM, WORLD, &request));
    REFUSED(MPI_Allreduce_init(v, v, 1, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL, &request));
    REFUSED(MPI_Scan(v, v, 1, MPI_INT, MPI_SUM, WORLD));
    REFUSED(MPI_Exscan(v, v, 1, MPI_INT, MPI_SUM, WORLD));
    REFUSED(MPI_Reduce_scatter(v, v, ones, MPI_INT, MPI_SUM, WORLD));
    REFUSED(MPI_Reduce_scatter_block(v, v, 1, MPI_INT, MPI_SUM, WORLD));
    REFUSED(MPI_Reduce_local(v, v, 1, MPI_INT, MPI_SUM));
    CHECK(HOLDS(v, 1, 2, 3));

    CHECK(MPI_Allreduce(v, v, 0, MPI_INT, MPI_SUM, WORLD) == MPI_SUCCESS);
    CHECK(MPI_Reduce(rank == 0 ? MPI_IN_PLACE : v, v, 1, MPI_INT, MPI_SUM, 0, WORLD) == MPI_SUCCESS);
    CHECK(v[0] == (rank == 0 ? 3 : 1));
    int halves[6] = {rank, rank, rank}, later[] = {3, 4, 5};
    CHECK(MPI_Alltoallv(halves, ones, places, MPI_INT, halves, ones, later, MPI_INT, WORLD) == MPI_SUCCESS);
    CHECK(HOLDS(halves + 3, 0, 1, 2));
}

static void allowed_aliases(void)
{
    int v[] = {rank, rank, rank};
    CHECK(MPI_Allgather(v + rank, 1, MPI_INT, v, 1, MPI_INT, WORLD) == MPI_SUCCESS && HOLDS(v, 0, 1, 2));
    CHECK(MPI_Allreduce(v, v, 3, MPI_INT, MPI_SUM, WORLD) == MPI_SUCCESS && HOLDS(v, 0, 3, 6));
}

/* Receives n bytes as two scattered ints, in every form. */
static void signatures(int n, int class)
{
    char out[8] = {0};
    int in[3];
    MPI_Datatype ends;
    MPI_Request r;
    MPI_Message message;
    MPI_Status s;
    MPI_Type_vector(2, 1, 2, MPI_INT, &ends);
    MPI_Type_commit(&ends);
    for (int i = 0; i < 6; i++)
        MPI_Send(out, n, MPI_BYTE, next, 0, WORLD);
    CHECK(class_of(MPI_Recv(in, 1, ends, previous, 0, WORLD, MPI_STATUS_IGNORE)) == class);
    CHECK(class_of(MPI_Sendrecv(NULL, 0, MPI_INT, MPI_PROC_NULL, 0, in, 1, ends, previous, 0, WORLD, &s)) == class);
    MPI_Mprobe(previous, 0, WORLD, &message, &s);
    CHECK(class_of(MPI_Mrecv(in, 1, ends, &message, &s)) == class);
    MPI_Irecv(in, 1, ends, previous, 0, WORLD, &r);
    CHECK(MPI_Waitall(1, &r, MPI_STATUSES_IGNORE) == (class ? MPI_ERR_IN_STATUS : MPI_SUCCESS));
    MPI_Recv_init(in, 1, ends, previous, 0, WORLD, &r);
    MPI_Type_free(&ends);
    MPI_Start(&r);
    CHECK(class_of(MPI_Wait(&r, MPI_STATUS_IGNORE)) == class);
    MPI_Start(&r);
    s.MPI_ERROR = MPI_ERR_NAME;
    MPI_Waitall(1, &r, &s);
    CHECK(class_of(s.MPI_ERROR) == class);
    MPI_Request_free(&r);
}

static void swaps(void)
{
    int *memory, a = 0, b = 0, old;
    MPI_Datatype word;
    MPI_Win win;
    MPI_Type_contiguous(4, MPI_BYTE, &word);
    MPI_Type_commit(&word);
    MPI_Win_allocate(4, 4, MPI_INFO_NULL, WORLD, &memory, &win);
    MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
    MPI_Win_fence(0, win);
    CHECK(class_of(MPI_Compare_and_swap(&a, &b, &old, word, next, 0, win)) == MPI_ERR_TYPE);
    CHECK(class_of(MPI_Compare_and_swap(&a, &b, &old, MPI_FLOAT, next, 0, win)) == MPI_ERR_TYPE);
    MPI_Win_fence(0, win);
    MPI_Win_free(&win);
    MPI_Type_free(&word);
}

int main(void)
{
    begin(MPI_THREAD_SINGLE);
    CHECK(size == 3);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    if (getenv("MPIR_CVAR_COLL_ALIAS_CHECK"))
        allowed_aliases();
    else
        aliases();
    signatures(4, MPI_SUCCESS);
    signatures(6, MPI_ERR_TYPE);
    swaps();
    return end();
}
