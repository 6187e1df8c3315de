/* What the test programs share. A failed check ends the job. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD

#define CHECK(condition)                                                                   \
    do {                                                                                   \
        if (!(condition)) {                                                                \
            fprintf(stderr, "rank %d, %s:%d: %s\n", rank, __FILE__, __LINE__, #condition); \
            exit(1);                                                                       \
        }                                                                                  \
    } while (0)

/* Whether an array starts with these ints. */
#define HOLDS(array, ...) (!memcmp(array, (int[]){__VA_ARGS__}, sizeof((int[]){__VA_ARGS__})))

static int rank, size, next, previous;

static inline int class_of(int code)
{
    int result;
    MPI_Error_class(code, &result);
    return result;
}

static inline void begin(int threads)
{
    int provided;
    MPI_Init_thread(NULL, NULL, threads, &provided);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    CHECK(provided == threads);
    next = (rank + 1) % size;
    previous = (rank + size - 1) % size;
}

static inline int end(void)
{
    char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;
    MPI_Finalize();
    MPI_Get_library_version(version, &length);
    if (rank == 0)
        printf("passed on %.4s\n", version);
    return 0;
}
