#include <mpi.h>
#include <stdio.h>

int MPI_Finalize(void)
{
    puts("profiled MPI_Finalize");
    return PMPI_Finalize();
}
