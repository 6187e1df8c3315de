/* A Fortran binding on top of C, for a compiler with wide default types and a .TRUE. of -1. */
#include "check.h"

#ifdef MPI_ABI_VERSION
enum { CAN_CHANGE = 1 };
#else
enum { CAN_CHANGE = 0 };
#endif

static int set(const char *integer, const char *real)
{
    MPI_Info info;
    MPI_Abi_get_fortran_info(&info);
    MPI_Info_set(info, "mpi_integer_size", integer);
    MPI_Info_set(info, "mpi_real_size", real);
    MPI_Info_set(info, "mpi_real2_supported", "false");
    int code = MPI_Abi_set_fortran_info(info);
    MPI_Info_free(&info);
    return class_of(code);
}

static int says(const char *key, const char *wanted)
{
    MPI_Info info;
    char value[8];
    int flag;
    MPI_Abi_get_fortran_info(&info);
    MPI_Info_get(info, key, 7, value, &flag);
    MPI_Info_free(&info);
    return flag && !strcmp(value, wanted);
}

static void sizes(void)
{
    CHECK(set("8", "3") == MPI_ERR_ABI && says("mpi_integer_size", "4") && says("mpi_real2_supported", "true"));
    CHECK(set("8", "8") == (CAN_CHANGE ? MPI_SUCCESS : MPI_ERR_ABI));
    CHECK(set("4", "4") == (CAN_CHANGE ? MPI_ERR_ABI : MPI_SUCCESS));
    CHECK(says("mpi_real_size", CAN_CHANGE ? "8" : "4") && says("mpi_real2_supported", "false"));
    if (!CAN_CHANGE)
        return;
    long sum = 1L << 40, least[2] = {(1L << 40) - rank, rank};
    double complex[2] = {0.1, rank};
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INTEGER, MPI_SUM, WORLD);
    MPI_Allreduce(MPI_IN_PLACE, least, 1, MPI_2INTEGER, MPI_MINLOC, WORLD);
    MPI_Allreduce(MPI_IN_PLACE, complex, 1, MPI_COMPLEX, MPI_SUM, WORLD);
    CHECK(sum == (long)size << 40 && least[1] == size - 1 && complex[1] == size * (size - 1) / 2);
}

static void booleans(void)
{
    int truth = CAN_CHANGE ? -1 : 1, set;
    long wide[2];
    CHECK(class_of(MPI_Abi_set_fortran_booleans(3, &truth, &(int){0})) == MPI_ERR_ARG);
    CHECK(class_of(MPI_Abi_set_fortran_booleans(4, &(int){0}, &truth)) == MPI_ERR_ABI);
    CHECK(CAN_CHANGE || class_of(MPI_Abi_set_fortran_booleans(4, &(int){-1}, &(int){0})) == MPI_ERR_ABI);
    CHECK(!MPI_Abi_set_fortran_booleans(4, &truth, &(int){0}));
    CHECK(class_of(MPI_Abi_set_fortran_booleans(4, &truth, &(int){0})) == MPI_ERR_ABI);
    CHECK(!MPI_Abi_get_fortran_booleans(8, &wide[0], &wide[1], &set) && set && wide[0] == truth && wide[1] == 0);

    int mine[2] = {truth, rank == 0 ? truth : 0}, all[2];
    MPI_Allreduce(mine, all, 2, MPI_LOGICAL, MPI_LAND, WORLD);
    CHECK(HOLDS(all, truth, 0));
    MPI_Scan(mine, all, 2, MPI_LOGICAL, MPI_LXOR, WORLD);
    CHECK(HOLDS(all, rank % 2 ? 0 : truth, truth));
    MPI_Allreduce(mine, all, 2, MPI_INT, MPI_LOR, WORLD);
    CHECK(HOLDS(all, 1, 1));

    MPI_Win win;
    MPI_Datatype two;
    MPI_Type_contiguous(2, MPI_LOGICAL, &two);
    MPI_Type_commit(&two);
    all[0] = all[1] = 0;
    MPI_Win_create(all, sizeof all, 1, MPI_INFO_NULL, WORLD, &win);
    MPI_Win_fence(0, win);
    MPI_Accumulate(mine, 1, two, next, 0, 1, two, MPI_LOR, win);
    MPI_Win_fence(0, win);
    CHECK(HOLDS(all, truth, previous == 0 ? truth : 0));
    MPI_Win_free(&win);
    MPI_Type_free(&two);
}

int main(void)
{
    begin(MPI_THREAD_SINGLE);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    sizes();
    booleans();
    return end();
}
