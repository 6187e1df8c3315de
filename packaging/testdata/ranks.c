#include <gnu/libc-version.h>
#include <mpi.h>
#include <stdio.h>

int main(void) {
    int one = 1, ranks = 0;
    MPI_Init(NULL, NULL);
    MPI_Allreduce(&one, &ranks, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    printf("%d ranks on glibc %s\n", ranks, gnu_get_libc_version());
    return MPI_Finalize();
}
