/* Rank 0 ends in the way that the argument names, while the other waits. It first writes to
 * the file that a second argument names. */
#include <signal.h>
#include <unistd.h>

#include "check.h"

int MPIX_Stream_progress(int stream); /* exported, but in no header */

static void on_crash(int number)
{
    static const char text[] = "the program's own handler\n";
    _exit(write(2, text, sizeof text - 1) > 0 ? 9 : 1);
}

int main(int argc, char **argv)
{
    signal(SIGSEGV, on_crash);
    begin(MPI_THREAD_SINGLE);
    if (rank == 0) {
        printf("last words\n");
        if (argc > 2)
            fputs("no newline", fopen(argv[2], "w"));
        if (!strcmp(argv[1], "exit 0"))
            exit(0);
        if (!strcmp(argv[1], "exit"))
            exit(7);
        if (!strcmp(argv[1], "crash"))
            *(volatile char *)argv[argc] = 0;
        if (!strcmp(argv[1], "abort"))
            MPI_Abort(WORLD, 5);
        if (!strcmp(argv[1], "unsupported"))
            MPIX_Stream_progress(0);
        if (!strcmp(argv[1], "bad rank"))
            MPI_Send(NULL, 0, MPI_INT, 99, 0, WORLD);
    }
    MPI_Barrier(WORLD);
    return end();
}
