#include <stdlib.h>
#include <string.h>

#include "bench.h"

/* The memory of a collective on blocks of n numbers. Element k of a rank's data is k plus that rank. */
static double data[ARENA / sizeof(double)], result[ARENA / sizeof(double)];
static int n;
static int *counts, *offsets; /* of the blocks, for the v forms */
static MPI_Comm line; /* a one-dimensional grid, not periodic */

static double summed(int k, int over) { return (double)k * over + over * (over - 1) / 2; }

static double begin(int bytes, int blocks) {
    limit(bytes, ARENA / blocks);
    n = bytes < 8 ? 1 : bytes / 8;
    if (!counts) {
        counts = malloc(ranks * sizeof *counts), offsets = malloc(ranks * sizeof *offsets);
        if (!counts || !offsets) abort();
        MPI_Cart_create(WORLD, 1, &ranks, &(int){0}, 0, &line);
    }
    for (int i = 0; i < ranks; i++) counts[i] = n, offsets[i] = i * n;
    for (int k = 0; k < n * blocks; k++) data[k] = k + rank, result[k] = -1;
    MPI_Barrier(WORLD);
    return now();
}

/* COLLECTIVE defines a case in which this rank gets count elements, the k-th of that value. The
 * barrier is there because rank 0 may be done long before the others. */
#define COLLECTIVE(name, call, count, value)                             \
    static double name(int bytes, int iterations) {                      \
        double start = begin(bytes, ranks);                              \
        while (iterations--) call;                                       \
        MPI_Barrier(WORLD);                                              \
        double elapsed = now() - start;                                  \
        for (int k = 0; k < (count); k++) require(result[k] == (value)); \
        return elapsed;                                                  \
    }

COLLECTIVE(bcast, MPI_Bcast(rank ? result : data, n, MPI_DOUBLE, 0, WORLD), rank ? n : 0, k)
COLLECTIVE(gather, MPI_Gather(data, n, MPI_DOUBLE, result, n, MPI_DOUBLE, 0, WORLD), rank ? 0 : n * ranks, k % n + k / n)
COLLECTIVE(scatter, MPI_Scatter(data, n, MPI_DOUBLE, result, n, MPI_DOUBLE, 0, WORLD), n, rank * n + k)
COLLECTIVE(allgather, MPI_Allgather(data, n, MPI_DOUBLE, result, n, MPI_DOUBLE, WORLD), n * ranks, k % n + k / n)
COLLECTIVE(gatherv, MPI_Gatherv(data, n, MPI_DOUBLE, result, counts, offsets, MPI_DOUBLE, 0, WORLD), rank ? 0 : n * ranks, k % n + k / n)
COLLECTIVE(scatterv, MPI_Scatterv(data, counts, offsets, MPI_DOUBLE, result, n, MPI_DOUBLE, 0, WORLD), n, rank * n + k)
COLLECTIVE(allgatherv, MPI_Allgatherv(data, n, MPI_DOUBLE, result, counts, offsets, MPI_DOUBLE, WORLD), n * ranks, k % n + k / n)
COLLECTIVE(alltoallv, MPI_Alltoallv(data, counts, offsets, MPI_DOUBLE, result, counts, offsets, MPI_DOUBLE, WORLD), n * ranks, rank * n + k % n + k / n)
COLLECTIVE(neighbor_alltoall, MPI_Neighbor_alltoall(data, n, MPI_DOUBLE, result, n, MPI_DOUBLE, line), rank ? n : 0, n + k + rank - 1)
COLLECTIVE(reduce, MPI_Reduce(data, result, n, MPI_DOUBLE, MPI_SUM, 0, WORLD), rank ? 0 : n, summed(k, ranks))
COLLECTIVE(reduce_scatter, MPI_Reduce_scatter_block(data, result, n, MPI_DOUBLE, MPI_SUM, WORLD), n, summed(rank * n + k, ranks))
COLLECTIVE(scan, MPI_Scan(data, result, n, MPI_DOUBLE, MPI_SUM, WORLD), n, summed(k, rank + 1))
COLLECTIVE(exscan, MPI_Exscan(data, result, n, MPI_DOUBLE, MPI_SUM, WORLD), rank ? n : 0, summed(k, rank))

static double allreduce(int bytes, int iterations) {
    double start = begin(bytes, 1);
    while (iterations--) MPI_Allreduce(data, result, bytes / 8, MPI_DOUBLE, MPI_SUM, WORLD);
    double elapsed = now() - start;
    for (int k = 0; k < bytes / 8; k++) require(result[k] == summed(k, ranks));
    return elapsed;
}

static double alltoall(int bytes, int iterations) {
    limit(bytes, ARENA / ranks);
    memset(in, 0, ranks * bytes);
    MPI_Barrier(WORLD);
    double start = now();
    while (iterations--) MPI_Alltoall(out, bytes, MPI_BYTE, in, bytes, MPI_BYTE, WORLD);
    double elapsed = now() - start;
    for (char *block = in; block < in + ranks * bytes; block += bytes) require(memcmp(block, out + rank * bytes, bytes) == 0);
    return elapsed;
}

static double barrier(int bytes, int iterations) {
    (void)bytes;
    double start = now();
    while (iterations--) MPI_Barrier(WORLD);
    return now() - start;
}

const struct bench_case collective_cases[] = {
    {"barrier", barrier}, {"bcast", bcast}, {"gather", gather}, {"scatter", scatter}, {"allgather", allgather},
    {"alltoall", alltoall}, {"reduce", reduce}, {"allreduce", allreduce}, {"reduce_scatter", reduce_scatter},
    {"scan", scan}, {"exscan", exscan}, {"gatherv", gatherv}, {"scatterv", scatterv}, {"allgatherv", allgatherv},
    {"alltoallv", alltoallv}, {"neighbor_alltoall", neighbor_alltoall}, {NULL, NULL},
};
