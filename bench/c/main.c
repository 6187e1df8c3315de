#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "bench.h"

enum { MAX_ROUNDS = 7, STATUS_USAGE = 2, STATUS_WRONG_DATA = 3 };

int rank, ranks, last;
char *out, *in;

static const char *current = ""; /* the argument being measured */
static struct pace {
    int rounds, iterations, trials;
    double round_time;
} pace = {MAX_ROUNDS, 8, 1, 30e-3};

static void fail(int status, const char *why) {
    fprintf(stderr, "bench: rank %d: %s: %s\n", rank, current, why);
    MPI_Abort(WORLD, status);
    exit(status);
}

void require(int ok) {
    if (!ok) fail(STATUS_WRONG_DATA, "wrong data");
}

void require_patterns(int receiver, int slots, size_t bytes) {
    for (int i = 0; i < slots && rank == receiver; i++) require(memcmp(in + i * bytes, out, bytes) == 0);
}

void require_filled(const char *data, int bytes, int value) {
    for (int at = 0; at < bytes; at += CACHE_LINE) require(data[at] == (char)value);
}

void limit(int bytes, int most) {
    if (bytes > most) fail(STATUS_USAGE, "too many bytes");
}

double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec + t.tv_nsec / 1e9;
}

static int compare(const void *a, const void *b) {
    return *(const double *)a < *(const double *)b ? -1 : *(const double *)a > *(const double *)b;
}

void sort(double *values, int count) { qsort(values, count, sizeof *values, compare); }

static const struct bench_case *find(const char *name) {
    const struct bench_case *lists[] = {latency_cases, stream_cases, collective_cases, onesided_cases, file_cases};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        for (const struct bench_case *c = lists[i]; c->name; c++)
            if (strcmp(c->name, name) == 0) return c;
    return NULL;
}

static double run_round(const struct bench_case *c, int bytes, int iterations, double *wall) {
    MPI_Barrier(WORLD);
    double start = now(), timed = c->run(bytes, iterations);
    *wall = now() - start;
    return timed / iterations;
}

static void measure(void) {
    char name[32] = "";
    int bytes = -1, iterations = 0;
    sscanf(current, "%31[a-z_]:%d:%d", name, &bytes, &iterations);
    const struct bench_case *c = find(name);
    if (!c || bytes < 0) fail(STATUS_USAGE, "want CASE:BYTES[:ITERATIONS]");
    limit(bytes, MAX_BYTES);

    double wall, times[MAX_ROUNDS];
    for (int count = 1, long_rounds = 0; iterations <= 0;) {
        run_round(c, bytes, count, &wall);
        int enough = count >= pace.iterations && wall >= pace.round_time;
        MPI_Bcast(&enough, 1, MPI_INT, 0, WORLD);
        if (!enough) count *= 2, long_rounds = 0;
        else if (++long_rounds == pace.trials) iterations = count;
    }
    for (int i = 0; i < pace.rounds; i++) times[i] = run_round(c, bytes, iterations, &wall);
    sort(times, pace.rounds);
    if (rank == 0) {
        printf("%s %d %.4f us\n", name, bytes, times[pace.rounds / 2] * 1e6);
        fflush(stdout);
    }
}

/* Measures each case that this rank's file in a directory names, until the file ends. */
static void follow_cues(const char *dir) {
    char path[4096], line[128];
    snprintf(path, sizeof path, "%s/%d", dir, rank);
    FILE *cues = fopen(path, "r");
    if (!cues) fail(STATUS_USAGE, "cannot open this rank's file");
    for (current = line; fscanf(cues, "%127s", line) == 1;) measure();
    fclose(cues);
    current = "";
}

int main(int argc, char **argv) {
    /* Thread safety slows some libraries down, so it is asked for only when a case needs it. */
    int wanted = MPI_THREAD_SINGLE, provided;
    for (int i = 1; i < argc; i++)
        if (strstr(argv[i], "threads:")) wanted = MPI_THREAD_MULTIPLE;
    MPI_Init_thread(&argc, &argv, wanted, &provided);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &ranks);
    last = ranks - 1;
    if (provided < wanted) fail(STATUS_USAGE, "the library lacks MPI_THREAD_MULTIPLE");
    if (ranks < 2) fail(STATUS_USAGE, "needs at least 2 ranks");

    out = aligned_alloc(4096, ARENA), in = aligned_alloc(4096, ARENA);
    if (!out || !in) fail(EXIT_FAILURE, "out of memory");
    for (size_t i = 0; i < ARENA; i++) out[i] = i * 2654435761 >> 13;
    for (int i = 1; i < argc; i++) {
        current = argv[i];
        if (strcmp(current, "--quick") == 0) pace = (struct pace){5, 2, 2, 4e-3};
        else if (current[0] == '@') follow_cues(current + 1);
        else measure();
    }
    free_window();
    return MPI_Finalize();
}
