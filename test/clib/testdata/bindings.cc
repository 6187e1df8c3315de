// MPI 2's C++ bindings, through MPICH's own libmpicxx.
#include "check.h"

static void add(const void *in, void *inout, int count, const MPI::Datatype &type)
{
    CHECK(count == 1 && type == MPI::INT);
    *static_cast<int *>(inout) += *static_cast<const int *>(in);
}

static void throw_code(MPI::Comm &, int *code, ...) { throw *code; }

static int errors;

static void count_error(MPI::Comm &, int *, ...) { errors++; }

int main()
{
    begin(MPI_THREAD_SINGLE);
    MPI::Op op;
    op.Init(add, true);
    int total = 0;
    MPI::COMM_WORLD.Allreduce(&rank, &total, 1, MPI::INT, op);
    CHECK(total == size * (size - 1) / 2);
    op.Free();

    MPI::COMM_WORLD.Set_errhandler(MPI::Comm::Create_errhandler(throw_code));
    try {
        MPI::COMM_WORLD.Send(&rank, 1, MPI::INT, size, 0);
        CHECK(!"thrown");
    } catch (int code) {
        CHECK(class_of(code) == MPI_ERR_RANK);
    }
    MPI::COMM_WORLD.Set_errhandler(MPI::Comm::Create_errhandler(count_error));
    MPI::COMM_WORLD.Send(&rank, 1, MPI::INT, size, 0);
    CHECK(errors == 1);
    return end();
}
