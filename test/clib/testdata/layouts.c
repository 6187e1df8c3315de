/* Each constructor must pick the right elements of an array that counts from zero. */
#include "check.h"

static MPI_Datatype t;
static int picked[24];

/* Packs count elements of t into picked, frees t, and returns how many ints that gave. */
static int pick(int count)
{
    int numbers[24], packed[24], position = 0, bytes;
    for (int i = 0; i < 24; i++)
        numbers[i] = i;
    MPI_Type_commit(&t);
    MPI_Pack_size(count, t, WORLD, &bytes);
    MPI_Pack(numbers, count, t, packed, bytes, &position, WORLD);
    MPI_Type_free(&t);
    MPI_Unpack(packed, position, &(int){0}, picked, position / 4, MPI_INT, WORLD);
    return position / 4;
}

static void lists(void)
{
    MPI_Type_create_hvector(2, 2, 12, MPI_INT, &t);
    CHECK(pick(1) == 4 && HOLDS(picked, 0, 1, 3, 4));
    MPI_Type_indexed(2, (int[]){1, 2}, (int[]){5, 1}, MPI_INT, &t);
    CHECK(pick(2) == 6 && HOLDS(picked, 5, 1, 2, 10, 6, 7));
    MPI_Type_create_hindexed(2, (int[]){1, 2}, (MPI_Aint[]){20, 4}, MPI_INT, &t);
    CHECK(pick(1) == 3 && HOLDS(picked, 5, 1, 2));
    MPI_Type_create_indexed_block(2, 2, (int[]){5, 1}, MPI_INT, &t);
    CHECK(pick(1) == 4 && HOLDS(picked, 5, 6, 1, 2));
    MPI_Type_create_hindexed_block(2, 2, (MPI_Aint[]){20, 4}, MPI_INT, &t);
    CHECK(pick(1) == 4 && HOLDS(picked, 5, 6, 1, 2));
}

static void arrays(void)
{
    int sizes[] = {4, 6};
    MPI_Type_create_subarray(2, sizes, (int[]){2, 2}, (int[]){1, 3}, MPI_ORDER_C, MPI_INT, &t);
    CHECK(pick(1) == 4 && HOLDS(picked, 9, 10, 15, 16));
    MPI_Type_create_subarray(2, sizes, (int[]){2, 2}, (int[]){1, 3}, MPI_ORDER_FORTRAN, MPI_INT, &t);
    CHECK(pick(1) == 4 && HOLDS(picked, 13, 14, 17, 18));
    MPI_Type_create_darray(4, 2, 2, sizes, (int[]){MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC},
                           (int[]){MPI_DISTRIBUTE_DFLT_DARG, 2}, (int[]){2, 2}, MPI_ORDER_C, MPI_INT, &t);
    CHECK(pick(1) == 8 && HOLDS(picked, 12, 13, 16, 17, 18, 19, 22, 23));
}

static void bounds(void)
{
    MPI_Datatype resized;
    MPI_Count lb, extent, true_lb, true_extent;
    MPI_Type_create_resized(MPI_INT, -4, 12, &resized);
    MPI_Type_dup(resized, &t);
    MPI_Type_get_extent_x(t, &lb, &extent);
    MPI_Type_get_true_extent_x(t, &true_lb, &true_extent);
    CHECK(lb == -4 && extent == 12 && true_lb == 0 && true_extent == 4);
    CHECK(pick(3) == 3 && HOLDS(picked, 0, 3, 6));
    CHECK(MPI_Aint_diff(MPI_Aint_add(8, 4), 2) == 10);
}

static void matching(void)
{
    int bytes[3];
    MPI_Type_create_f90_integer(10, &t);
    MPI_Type_size(t, &bytes[0]);
    MPI_Type_create_f90_real(6, MPI_UNDEFINED, &t);
    MPI_Type_size(t, &bytes[1]);
    MPI_Type_create_f90_complex(7, 30, &t);
    MPI_Type_size(t, &bytes[2]);
    CHECK(HOLDS(bytes, 8, 4, 16));
    MPI_Type_match_size(MPI_TYPECLASS_REAL, 8, &t);
    CHECK(t == MPI_REAL8);
    MPI_Type_get_value_index(MPI_DOUBLE, MPI_INT, &t);
    CHECK(t == MPI_DOUBLE_INT);
}

int main(void)
{
    begin(MPI_THREAD_SINGLE);
    lists();
    arrays();
    bounds();
    matching();
    return end();
}
