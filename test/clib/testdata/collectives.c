/* Runs on three ranks. */
#include <complex.h>

#include "check.h"

static void ignored_arguments(void)
{
    int all[5] = {0, -1, -1, -1, -1};
    if (rank == 0) {
        MPI_Gatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, all, (int[]){1, 1, 1}, (int[]){0, 4, 2}, MPI_INT, 0, WORLD);
        CHECK(!memcmp(all, (int[]){0, -1, 2, -1, 1}, sizeof all));
    } else
        MPI_Gatherv(&rank, 1, MPI_INT, (void *)8, (int *)8, NULL, MPI_DATATYPE_NULL, 0, WORLD);
}

static void wide_arguments(void)
{
    int out[3] = {rank, 10 + rank, 20 + rank}, in[3];
    MPI_Count ones[3] = {1, 1, 1};
    MPI_Datatype types[3] = {MPI_INT, MPI_INT, MPI_INT};
    MPI_Alltoallw_c(out, ones, (MPI_Aint[]){0, 4, 8}, types, in, ones, (MPI_Aint[]){8, 4, 0}, types, WORLD);
    CHECK(in[0] == 10 * rank + 2 && in[2] == 10 * rank);
    MPI_Reduce_scatter_c(MPI_IN_PLACE, out, ones, MPI_INT, MPI_SUM, WORLD);
    CHECK(out[0] == 30 * rank + 3);
}

static void wide_numbers(void)
{
    long double complex z = rank + 1 + I;
    MPI_Allreduce(MPI_IN_PLACE, &z, 1, MPI_C_LONG_DOUBLE_COMPLEX, MPI_PROD, WORLD);
    CHECK(z == 10 * I);
    struct { long double value; int index; } best = {rank == 1, rank};
    MPI_Allreduce(MPI_IN_PLACE, &best, 1, MPI_LONG_DOUBLE_INT, MPI_MAXLOC, WORLD);
    CHECK(best.index == 1);
}

/* Appends decimal digits, so the order shows. An element is a number and its scale. */
static void append(void *in, void *inout, int *count, MPI_Datatype *type)
{
    int *a = in, *b = inout, bytes;
    MPI_Type_size(*type, &bytes);
    CHECK(bytes == 8 && *count == 1);
    b[0] += a[0] * b[1];
    b[1] *= a[1];
}

static void own_operation(void)
{
    int digit[2] = {rank + 1, 10}, number[2];
    MPI_Datatype pair;
    MPI_Op op;
    MPI_Request r;
    MPI_Type_contiguous(2, MPI_INT, &pair);
    MPI_Type_commit(&pair);
    MPI_Op_create(append, 0, &op);
    MPI_Allreduce_init(digit, number, 1, pair, op, WORLD, MPI_INFO_NULL, &r);
    MPI_Type_free(&pair);
    MPI_Op_free(&op);
    for (int round = 0; round < 2; round++, digit[0] += 3) {
        MPI_Start(&r);
        MPI_Wait(&r, MPI_STATUS_IGNORE);
        CHECK(number[0] == (round ? 456 : 123));
    }
    MPI_Request_free(&r);
}

int main(void)
{
    begin(MPI_THREAD_SINGLE);
    ignored_arguments();
    wide_arguments();
    wide_numbers();
    own_operation();
    return end();
}
