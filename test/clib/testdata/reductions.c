/* Runs on three ranks. */
#include "check.h"

int main(void)
{
    begin(MPI_THREAD_SINGLE);
    int out[3] = {rank + 2, 1 << rank, -rank}, in[3] = {0}, commutes;
    MPI_Reduce(out, in, 3, MPI_INT, MPI_MAX, 2, WORLD);
    CHECK(rank == 2 ? HOLDS(in, 4, 4, 0) : HOLDS(in, 0, 0, 0));
    MPI_Reduce_scatter_block(out, in, 1, MPI_INT, MPI_SUM, WORLD);
    CHECK(in[0] == ((int[]){9, 7, -3})[rank]);
    MPI_Scan(out, in, 1, MPI_INT, MPI_PROD, WORLD);
    CHECK(in[0] == ((int[]){2, 6, 24})[rank]);
    MPI_Exscan(out + 1, rank ? in : NULL, 1, MPI_INT, MPI_BOR, WORLD);
    CHECK(rank == 0 || in[0] == (1 << rank) - 1);
    MPI_Exscan(MPI_IN_PLACE, out, 1, MPI_INT, MPI_SUM, WORLD);
    CHECK(out[0] == ((int[]){2, 2, 5})[rank]);

    int inout[2] = {5, 6};
    MPI_Reduce_local((int[]){3, 3}, inout, 2, MPI_INT, MPI_BXOR);
    MPI_Op_commutative(MPI_BXOR, &commutes);
    CHECK(HOLDS(inout, 6, 5) && commutes);
    return end();
}
