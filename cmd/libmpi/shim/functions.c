/* The MPI functions that enter Go, and those that need no state at all. */
#include <time.h>

#include "shim.h"

#define FORWARD(number, name, parameters, ...) \
    TWINS(int, name, parameters) { return enter(number, (long[]){__VA_ARGS__}); }
#define IDENTITY(name) \
    TWINS(long, name, (int handle)) { return handle; }

#include "functions.inc"

static double seconds(int (*read)(clockid_t, struct timespec *))
{
    struct timespec t;
    read(CLOCK_MONOTONIC, &t);
    return t.tv_sec + t.tv_nsec * 1e-9;
}

TWINS(double, MPI_Wtime, (void)) { return seconds(clock_gettime); }
TWINS(double, MPI_Wtick, (void)) { return seconds(clock_getres); }
TWINS(int, MPI_Pcontrol, (void)) { return 0; }
TWINS(long, MPI_Aint_add, (unsigned long base, unsigned long displacement)) { return base + displacement; }
TWINS(long, MPI_Aint_diff, (unsigned long a, unsigned long b)) { return a - b; }
TWINS(int, MPI_Get_address, (long location, long *address)) { return *address = location, 0; }

#if !STANDARD_ABI
TWINS(int, MPI_Address, (long location, long *address)) { return *address = location, 0; }
TWINS(int, MPIX_GPU_query_support, (int type, int *supported)) { return (void)type, *supported = 0; }
TWINS(int, MPIX_Query_cuda_support, (void)) { return 0; }
TWINS(int, MPIX_Query_hip_support, (void)) { return 0; }
TWINS(int, MPIX_Query_ze_support, (void)) { return 0; }

EXPORT int MPIR_Dup_fn(int object, int keyval, void *extra_state, void *value, void **copy, int *flag)
{
    (void)object, (void)keyval, (void)extra_state;
    *copy = value, *flag = 1;
    return 0;
}

/* Variables in MPICH's ABI, with the values that the standard ABI gives its constants. */
EXPORT const long MPI_UNWEIGHTED = 10, MPI_WEIGHTS_EMPTY = 11, MPI_T_PVAR_ALL_HANDLES = 1;
#endif
