/* Runs on three ranks. */
#include <stdint.h>

#include "check.h"

/* These types have no arithmetic, but are one element each all the same. */
static void opaque_elements(void)
{
    struct { MPI_Datatype type; int size, alignment; } opaque[] = {
        {MPI_REAL2, 2, 2}, {MPI_COMPLEX4, 4, 2}, {MPI_INTEGER16, 16, 16}, {MPI_LOGICAL16, 16, 16},
    };
    for (int i = 0; i < 4; i++) {
        int elements, bytes, each = opaque[i].size;
        MPI_Aint lb, extent;
        MPI_Count large;
        MPI_Datatype mixed;
        MPI_Status s = {0};
        MPI_Type_create_struct(2, (int[]){3, 1}, (MPI_Aint[]){0, 3 * each}, (MPI_Datatype[]){opaque[i].type, MPI_CHAR}, &mixed);
        MPI_Type_commit(&mixed);
        MPI_Type_get_extent(mixed, &lb, &extent);
        CHECK(extent == 3 * each + opaque[i].alignment);

        MPI_Status_set_elements(&s, mixed, 6);
        MPI_Get_count(&s, MPI_BYTE, &bytes);
        MPI_Get_elements_x(&s, mixed, &large);
        CHECK(bytes == 5 * each + 1 && large == 6);
        MPI_Status_set_elements_x(&s, MPI_BYTE, each + 1);
        MPI_Get_elements(&s, mixed, &elements);
        CHECK(elements == MPI_UNDEFINED);
    }
}

static int too_large(int code) { return class_of(code) == MPI_ERR_COUNT || class_of(code) == MPI_ERR_VALUE_TOO_LARGE; }

static void overflows(void)
{
    const MPI_Count huge = 1LL << 62;
    int in[4], out[4] = {0};
    MPI_Count bytes;
    MPI_Datatype t;
    MPI_Status s = {0};
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    CHECK(too_large(MPI_Send_c(out, huge, MPI_INT, next, 0, WORLD)));
    CHECK(too_large(MPI_Recv_c(in, huge, MPI_INT, previous, 0, WORLD, &s)));
    CHECK(too_large(MPI_Allreduce_c(out, in, huge, MPI_INT, MPI_SUM, WORLD)));
    CHECK(too_large(MPI_Alltoall_c(out, huge, MPI_BYTE, in, huge, MPI_BYTE, WORLD)));
    CHECK(too_large(MPI_Allgatherv_c(out, 1, MPI_INT, in, (MPI_Count[]){1, 1, 1}, (MPI_Aint[]){0, 1, huge}, MPI_INT, WORLD)));
    CHECK(too_large(MPI_Reduce_scatter_block_c(out, in, huge, MPI_INT8_T, MPI_SUM, WORLD)));
    CHECK(too_large(MPI_Reduce_scatter_c(MPI_IN_PLACE, in, (MPI_Count[]){INT64_MAX, INT64_MAX, 3}, MPI_INT8_T, MPI_SUM, WORLD)));
    CHECK(too_large(MPI_Pack_size_c(huge, MPI_INT, WORLD, &bytes)));
    CHECK(too_large(MPI_Status_set_elements_c(&s, MPI_INT, huge + 1)));
    CHECK(too_large(MPI_Type_contiguous_c(huge, MPI_INT, &t)));
    CHECK(MPI_Barrier(WORLD) == MPI_SUCCESS);
}

int main(void)
{
    begin(MPI_THREAD_SINGLE);
    opaque_elements();
    overflows();
    return end();
}
