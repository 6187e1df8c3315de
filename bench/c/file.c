#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench.h"

/* Each view returns a filetype of about n numbers, and sets n to how many. */

static MPI_Datatype array(int *n) {
    int grid[3] = {0}, sizes[3], block[3] = {1, 1, 1}, starts[3];
    MPI_Dims_create(ranks, 3, grid);
    for (int i = 0; 2 * block[0] * block[1] * block[2] <= *n; i++) block[i % 3] *= 2;
    for (int i = 0, rest = rank; i < 3; rest /= grid[i++]) sizes[i] = grid[i] * block[i], starts[i] = rest % grid[i] * block[i];
    *n = block[0] * block[1] * block[2];
    MPI_Datatype type;
    MPI_Type_create_subarray(3, sizes, block, starts, MPI_ORDER_FORTRAN, MPI_DOUBLE, &type);
    return type;
}

static MPI_Datatype records(int *n) {
    MPI_Datatype type;
    MPI_Type_create_subarray(2, (int[]){*n, ranks}, (int[]){*n, 1}, (int[]){0, rank}, MPI_ORDER_C, MPI_DOUBLE, &type);
    return type;
}

static MPI_File create(void) {
    char path[4096];
    if (rank == 0) {
        snprintf(path, sizeof path, "%s/xmpi-bench-XXXXXX", getenv("TMPDIR") ?: "/tmp");
        close(mkstemp(path));
    }
    MPI_Bcast(path, sizeof path, MPI_CHAR, 0, WORLD);
    MPI_File file;
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(WORLD, path, MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
    return file;
}

static double access_file(MPI_Datatype (*view)(int *), int write, int bytes, int iterations) {
    int n = bytes < 8 ? 1 : bytes / 8;
    MPI_Datatype type = view(&n);
    MPI_Type_commit(&type);
    MPI_File file = create();
    MPI_File_set_view(file, 0, MPI_DOUBLE, type, "native", MPI_INFO_NULL);
    const char *own = out + rank * CACHE_LINE;
    MPI_File_write_at_all(file, 0, write ? own + 8 : own, n, MPI_DOUBLE, MPI_STATUS_IGNORE);
    memset(in, 0, 8 * n);
    MPI_Barrier(WORLD);
    double start = now();
    while (iterations--)
        if (write) MPI_File_write_at_all(file, 0, own, n, MPI_DOUBLE, MPI_STATUS_IGNORE);
        else MPI_File_read_at_all(file, 0, in, n, MPI_DOUBLE, MPI_STATUS_IGNORE);
    MPI_Barrier(WORLD);
    double elapsed = now() - start;
    if (write) MPI_File_read_at_all(file, 0, in, n, MPI_DOUBLE, MPI_STATUS_IGNORE);
    require(memcmp(in, own, 8 * n) == 0);
    MPI_File_close(&file);
    MPI_Type_free(&type);
    return elapsed;
}

static double array_write(int bytes, int iterations) { return access_file(array, 1, bytes, iterations); }
static double array_read(int bytes, int iterations) { return access_file(array, 0, bytes, iterations); }
static double records_write(int bytes, int iterations) { return access_file(records, 1, bytes, iterations); }
static double records_read(int bytes, int iterations) { return access_file(records, 0, bytes, iterations); }

const struct bench_case file_cases[] = {
    {"array_write", array_write}, {"array_read", array_read}, {"records_write", records_write}, {"records_read", records_read}, {NULL, NULL},
};
