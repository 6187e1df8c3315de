/* The collectives that move blocks. Runs on three ranks. */
#include "check.h"

static const int rising[] = {0, 1, 2}, ones[] = {1, 1, 1}, backward[] = {2, 1, 0};

static void rooted(void)
{
    int all[3] = {0}, mine[2] = {0};
    MPI_Gather(&next, 1, MPI_INT, all, 1, MPI_INT, 1, WORLD);
    CHECK(rank == 1 ? HOLDS(all, 1, 2, 0) : HOLDS(all, 0, 0, 0));
    MPI_Scatter(all, 1, MPI_INT, mine, 1, MPI_INT, 1, WORLD);
    CHECK(mine[0] == next);
    MPI_Scatterv((int[]){7, 8, 9}, rising, backward, MPI_INT, mine, rank, MPI_INT, 2, WORLD);
    CHECK(HOLDS(mine, (int[]){1, 8, 7}[rank], rank == 2 ? 8 : 0));
}

static void everyone(void)
{
    int out[3] = {rank, 10 + rank, 20 + rank}, in[3];
    MPI_Request r;
    MPI_Allgather(&next, 1, MPI_INT, in, 1, MPI_INT, WORLD);
    CHECK(HOLDS(in, 1, 2, 0));
    MPI_Allgatherv(out, rank, MPI_INT, in, rising, (int[]){0, 2, 0}, MPI_INT, WORLD);
    CHECK(HOLDS(in, 2, 12, 1));
    MPI_Ialltoall(out, 1, MPI_INT, in, 1, MPI_INT, WORLD, &r);
    MPI_Wait(&r, MPI_STATUS_IGNORE);
    CHECK(HOLDS(in, 10 * rank, 10 * rank + 1, 10 * rank + 2));
    MPI_Alltoallv(out, ones, backward, MPI_INT, in, ones, rising, MPI_INT, WORLD);
    CHECK(HOLDS(in, 20 - 10 * rank, 21 - 10 * rank, 22 - 10 * rank));
    MPI_Alltoallv(MPI_IN_PLACE, NULL, NULL, MPI_DATATYPE_NULL, out, ones, rising, MPI_INT, WORLD);
    CHECK(HOLDS(out, 10 * rank, 10 * rank + 1, 10 * rank + 2));
}

static void neighbors(void)
{
    int out[2] = {rank, 10 + rank}, in[2];
    MPI_Datatype types[] = {MPI_INT, MPI_INT};
    MPI_Comm ring;
    MPI_Cart_create(WORLD, 1, &size, ones, 0, &ring);
    MPI_Neighbor_allgatherv(&rank, 1, MPI_INT, in, ones, backward + 1, MPI_INT, ring);
    CHECK(HOLDS(in, next, previous));
    MPI_Neighbor_alltoall(out, 1, MPI_INT, in, 1, MPI_INT, ring);
    CHECK(HOLDS(in, 10 + previous, next));
    MPI_Neighbor_alltoallv(out, ones, backward + 1, MPI_INT, in, ones, rising, MPI_INT, ring);
    CHECK(HOLDS(in, previous, 10 + next));
    MPI_Neighbor_alltoallw(out, ones, (MPI_Aint[]){0, 4}, types, in, ones, (MPI_Aint[]){4, 0}, types, ring);
    CHECK(HOLDS(in, next, 10 + previous));
}

int main(void)
{
    begin(MPI_THREAD_SINGLE);
    rooted();
    everyone();
    neighbors();
    return end();
}
