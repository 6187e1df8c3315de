/* What a program does with its own process must work as if MPI were plain C. */
#include <signal.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

static volatile sig_atomic_t alarms;

static void deep_handler(int number)
{
    volatile char frame[256 << 10]; /* far more than a goroutine's stack */
    for (size_t i = 0; i < sizeof frame; i += 512)
        frame[i] = number;
    alarms++;
}

/* Among the blocked signals are some that Go's runtime unblocks for its own threads. */
static void begin_with_signals_blocked(void)
{
    sigset_t original, before, after;
    sigemptyset(&before);
    for (const int *number = (int[]){SIGUSR2, SIGINT, SIGTERM, SIGCHLD, SIGURG, SIGPROF, 0}; *number; number++)
        sigaddset(&before, *number);
    sigprocmask(SIG_SETMASK, &before, &original);
    begin(MPI_THREAD_MULTIPLE);
    MPI_Barrier(WORLD);
    sigprocmask(SIG_SETMASK, &original, &after);
    for (int number = 1; number <= SIGRTMAX; number++)
        CHECK(sigismember(&before, number) == sigismember(&after, number));
}

static void signals_during_calls(void)
{
    signal(SIGALRM, deep_handler);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
    for (int least = 0; least < 50;) {
        least = alarms;
        MPI_Allreduce(MPI_IN_PLACE, &least, 1, MPI_INT, MPI_MIN, WORLD);
    }
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
}

/* A thread of the library that took this signal would end the process. */
static void waited_for_signal(void)
{
    sigset_t set;
    int number;
    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    sigprocmask(SIG_BLOCK, &set, NULL);
    kill(getpid(), SIGUSR1);
    CHECK(usleep(30000) == 0 && sigwait(&set, &number) == 0 && number == SIGUSR1);
}

static void children(void)
{
    int status = system("exit 3");
    CHECK(WIFEXITED(status) && WEXITSTATUS(status) == 3);
    pid_t child = fork();
    if (child == 0)
        execlp("sh", "sh", "-c", "! grep -q libxmpi.so /proc/$$/maps", NULL);
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static void openmp(void)
{
    int total = 0;
#pragma omp parallel for num_threads(4) reduction(+ : total)
    for (int tag = 0; tag < 4; tag++) {
        int value = tag + 1;
        MPI_Sendrecv_replace(&value, 1, MPI_INT, next, tag, previous, tag, WORLD, MPI_STATUS_IGNORE);
        total += value;
        stack_t stack;
        CHECK(!sigaltstack(NULL, &stack) && stack.ss_size > 256 << 10); /* room for deep_handler */
    }
    CHECK(total == 10);
}

int main(void)
{
    begin_with_signals_blocked();
    signals_during_calls();
    waited_for_signal();
    children();
    openmp();
    return end();
}
