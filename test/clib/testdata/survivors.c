/* Runs on four ranks, of which the last is killed. */
#include <signal.h>

#include "check.h"

static int only_member(MPI_Group g)
{
    int n, member;
    MPI_Group all;
    MPI_Comm_group(WORLD, &all);
    MPI_Group_size(g, &n);
    CHECK(n == 1);
    MPI_Group_translate_ranks(g, 1, (int[]){0}, all, &member);
    return member;
}

int main(void)
{
    int flag, n;
    MPI_Comm shrunk;
    MPI_Group failed;
    begin(MPI_THREAD_SINGLE);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    MPI_Barrier(WORLD); /* it may fail where the death overtakes it */
    if (rank == 3)
        raise(SIGKILL);

    CHECK(class_of(MPI_Recv(NULL, 0, MPI_INT, 3, 0, WORLD, MPI_STATUS_IGNORE)) == MPIX_ERR_PROC_FAILED);
    CHECK(MPIX_Comm_get_failed(WORLD, &failed) == MPI_SUCCESS && only_member(failed) == 3);
    flag = ~(1 << rank);
    CHECK(class_of(MPIX_Comm_agree(WORLD, &flag)) == MPIX_ERR_PROC_FAILED && flag == ~7);
    if (rank == 0)
        CHECK(MPIX_Comm_ack_failed(WORLD, size, &n) == MPI_SUCCESS && n == 1);
    else
        MPIX_Comm_failure_ack(WORLD);
    CHECK(MPIX_Comm_failure_get_acked(WORLD, &failed) == MPI_SUCCESS && only_member(failed) == 3);
    CHECK(MPIX_Comm_agree(WORLD, &flag) == MPI_SUCCESS);

    if (rank == 0)
        MPIX_Comm_revoke(WORLD);
    CHECK(class_of(MPI_Recv(NULL, 0, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE)) == MPIX_ERR_REVOKED);
    CHECK(MPIX_Comm_is_revoked(WORLD, &flag) == MPI_SUCCESS && flag);
    CHECK(MPIX_Comm_shrink(WORLD, &shrunk) == MPI_SUCCESS);
    CHECK(MPI_Allreduce(&next, &n, 1, MPI_INT, MPI_SUM, shrunk) == MPI_SUCCESS && n == 6);
    CHECK(MPI_Finalize() == MPI_SUCCESS);
    puts("survived");
}
