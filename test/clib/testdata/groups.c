/* Groups, and the communicators that are made of them. Runs on three ranks. */
#include "check.h"

static MPI_Group all;

/* Frees a group, and returns its ranks in the world as digits, each one more than the rank. */
static int digits(MPI_Group g)
{
    int n, ranks[3], number = 0;
    MPI_Group_size(g, &n);
    MPI_Group_translate_ranks(g, n, (int[]){0, 1, 2}, all, ranks);
    MPI_Group_free(&g);
    for (int i = 0; i < n; i++)
        number = 10 * number + ranks[i] + 1;
    return number;
}

static int members(MPI_Comm comm)
{
    MPI_Group g;
    if (comm == MPI_COMM_NULL)
        return 0;
    MPI_Comm_group(comm, &g);
    return digits(g);
}

static void sets(MPI_Group ends)
{
    MPI_Group g;
    int result;
    MPI_Group_rank(ends, &result);
    CHECK(result == ((int[]){1, MPI_UNDEFINED, 0})[rank]);
    MPI_Group_union(ends, all, &g);
    MPI_Group_compare(g, all, &result);
    CHECK(digits(g) == 312 && result == MPI_SIMILAR);
    MPI_Group_intersection(all, ends, &g);
    CHECK(digits(g) == 13);
    MPI_Group_excl(all, 1, (int[]){0}, &g);
    CHECK(digits(g) == 23);
    MPI_Group_range_excl(all, 1, (int[][3]){{0, 2, 2}}, &g);
    CHECK(digits(g) == 2);
}

static void communicators(MPI_Group ends)
{
    MPI_Comm comm;
    MPI_Request r;
    int result;
    MPI_Comm_create(WORLD, ends, &comm);
    CHECK(members(comm) == (rank == 1 ? 0 : 31));
    if (rank != 1) {
        MPI_Comm_create_group(WORLD, ends, 5, &comm);
        CHECK(members(comm) == 31);
    }
    MPI_Comm_idup(WORLD, &comm, &r);
    MPI_Wait(&r, MPI_STATUS_IGNORE);
    MPI_Comm_compare(comm, WORLD, &result);
    CHECK(result == MPI_CONGRUENT);
    MPI_Comm_get_parent(&comm);
    CHECK(comm == MPI_COMM_NULL);
}

static void two_sides(MPI_Group ends)
{
    MPI_Group middle, remote;
    MPI_Comm both, merged;
    int inter, n;
    MPI_Group_difference(all, ends, &middle);
    MPI_Intercomm_create_from_groups(rank == 1 ? middle : ends, 0, rank == 1 ? ends : middle, 0, "test", MPI_INFO_NULL,
                                     MPI_ERRORS_ARE_FATAL, &both);
    MPI_Comm_test_inter(both, &inter);
    MPI_Comm_remote_size(both, &n);
    MPI_Comm_remote_group(both, &remote);
    CHECK(inter && n == 1 + (rank == 1) && digits(remote) == (rank == 1 ? 31 : 2));
    MPI_Intercomm_merge(both, rank != 1, &merged);
    CHECK(members(merged) == 231);
}

int main(void)
{
    MPI_Group ends;
    begin(MPI_THREAD_SINGLE);
    MPI_Comm_group(WORLD, &all);
    MPI_Group_incl(all, 2, (int[]){2, 0}, &ends);
    sets(ends);
    communicators(ends);
    two_sides(ends);
    return end();
}
