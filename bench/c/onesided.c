#include <stdint.h>
#include <string.h>

#include "bench.h"

enum { STOP_TAG = 5 };

static MPI_Win window; /* allocated by the first case that needs it */
static char *part;

void free_window(void) {
    if (part) MPI_Win_free(&window);
}

/* fill_window sets the start of every rank's part to the contents, or to zeros. */
static void fill_window(const char *contents, int bytes) {
    if (!part) MPI_Win_allocate(MAX_BYTES, 1, MPI_INFO_NULL, WORLD, &part, &window);
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, window);
    contents ? memcpy(part, contents, bytes) : memset(part, 0, bytes);
    MPI_Win_unlock(rank, window);
    MPI_Barrier(WORLD);
}

static void check_target(int bytes) {
    MPI_Barrier(WORLD);
    if (rank == last) {
        MPI_Win_lock(MPI_LOCK_SHARED, last, 0, window);
        require(memcmp(part, out, bytes) == 0);
        MPI_Win_unlock(last, window);
    }
}

static void put_once(int bytes, int i) {
    (void)i;
    MPI_Put(out, bytes, MPI_BYTE, last, 0, bytes, MPI_BYTE, window);
    MPI_Win_flush(last, window);
}

static void get_once(int bytes, int i) {
    (void)i;
    MPI_Get(in, bytes, MPI_BYTE, last, 0, bytes, MPI_BYTE, window);
    MPI_Win_flush(last, window);
}

static void add_once(int bytes, int i) {
    (void)bytes;
    int64_t former = -1;
    MPI_Fetch_and_op(&(int64_t){1}, &former, MPI_INT64_T, last, 0, MPI_SUM, window);
    MPI_Win_flush(last, window);
    require(former == i);
}

/* locked times what rank 0 does under a lock on the last rank. */
static double locked(void once(int bytes, int i), int bytes, int iterations) {
    if (rank != 0) return 0;
    MPI_Win_lock(MPI_LOCK_SHARED, last, 0, window);
    double start = now();
    for (int i = 0; i < iterations; i++) once(bytes, i);
    double elapsed = now() - start;
    MPI_Win_unlock(last, window);
    return elapsed;
}

static double put(int bytes, int iterations) {
    fill_window(NULL, bytes);
    double elapsed = locked(put_once, bytes, iterations);
    check_target(bytes);
    return elapsed;
}

static double get(int bytes, int iterations) {
    fill_window(out, bytes);
    memset(in, 0, bytes);
    double elapsed = locked(get_once, bytes, iterations);
    require_patterns(0, 1, bytes);
    MPI_Barrier(WORLD);
    return elapsed;
}

static double fence(int bytes, int iterations) {
    fill_window(NULL, bytes);
    MPI_Win_fence(MPI_MODE_NOPRECEDE, window);
    double start = now();
    while (iterations--) {
        if (rank == 0) MPI_Put(out, bytes, MPI_BYTE, last, 0, bytes, MPI_BYTE, window);
        MPI_Win_fence(iterations ? 0 : MPI_MODE_NOSUCCEED, window);
    }
    double elapsed = now() - start;
    check_target(bytes);
    return elapsed;
}

/* ACCUMULATE defines a case that adds ones to the last rank's part. */
#define ACCUMULATE(name, type, datatype)                                                          \
    static void name##_once(int bytes, int i) {                                                   \
        (void)i;                                                                                  \
        MPI_Accumulate(in, bytes / 8, datatype, last, 0, bytes / 8, datatype, MPI_SUM, window);   \
        MPI_Win_flush(last, window);                                                              \
    }                                                                                             \
    static double name(int bytes, int iterations) {                                               \
        for (int k = 0; k < bytes / 8; k++) ((type *)in)[k] = 1;                                  \
        fill_window(NULL, bytes);                                                                 \
        double elapsed = locked(name##_once, bytes, iterations);                                  \
        MPI_Barrier(WORLD);                                                                       \
        MPI_Win_lock(MPI_LOCK_SHARED, rank, 0, window);                                           \
        for (int k = 0; k < bytes / 8 && rank == last; k++) require(((type *)part)[k] == iterations); \
        MPI_Win_unlock(rank, window);                                                             \
        return elapsed;                                                                           \
    }

ACCUMULATE(accumulate, double, MPI_DOUBLE)
ACCUMULATE(accumulate_int, int64_t, MPI_INT64_T)

static void compute_until_stopped(void) {
    MPI_Request stop;
    int stopped;
    MPI_Irecv(NULL, 0, MPI_BYTE, 0, STOP_TAG, WORLD, &stop);
    do {
        double start = now();
        while (now() - start < 1e-3) continue;
        MPI_Test(&stop, &stopped, MPI_STATUS_IGNORE);
    } while (!stopped);
}

static double add(int busy, int bytes, int iterations) {
    fill_window(NULL, sizeof(int64_t));
    double elapsed = locked(add_once, bytes, iterations);
    if (busy && rank == 0) signal_to(last, STOP_TAG);
    if (busy && rank == last) compute_until_stopped();
    MPI_Barrier(WORLD);
    return elapsed;
}

static double fetch_add(int bytes, int iterations) { return add(0, bytes, iterations); }
static double fetch_add_busy(int bytes, int iterations) { return add(1, bytes, iterations); }

const struct bench_case onesided_cases[] = {
    {"put", put}, {"get", get}, {"fence", fence}, {"fetch_add", fetch_add}, {"fetch_add_busy", fetch_add_busy},
    {"accumulate", accumulate}, {"accumulate_int", accumulate_int}, {NULL, NULL},
};
