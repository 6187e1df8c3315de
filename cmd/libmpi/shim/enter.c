/* The way into Go, from any thread at any moment. */
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <time.h>

#include "shim.h"

#define NAME(name) #name,
static const char names[][48] = {FUNCTION_NAMES(NAME)};

/* The number of the function that the thread is running in Go, or else one of these. */
enum { IN_C = -1, NEVER_ENTERED = -2 };
static _Thread_local __attribute__((tls_model("initial-exec"))) volatile sig_atomic_t running = NEVER_ENTERED;

static bool in_child;

bool forked(void) { return in_child; }

static void after_fork(void)
{
    in_child = true;
    running = NEVER_ENTERED;
}

const char *activity(void)
{
    if (running >= 0)
        return names[running];
    if (running == NEVER_ENTERED && go.call && go.owns_thread())
        return "the background progress of a nonblocking or one-sided operation";
    return NULL;
}

long call_back(long function, const long *a)
{
    int before = running;
    running = IN_C;
    long result = ((long (*)(long, long, long, long, long, long, long, long))function)(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
    running = before;
    return result;
}

static pthread_key_t thread_key;
static atomic_int spare_places = 1; /* in Go's scheduler, for threads that have yet to call */

static void leave_place(void *unused)
{
    (void)unused;
    spare_places++;
}

static void take_place(void)
{
    pthread_setspecific(thread_key, &thread_key);
    if (spare_places-- <= 0) {
        go.add_thread();
        spare_places++;
    }
}

static void begin(void)
{
    pthread_atfork(NULL, NULL, after_fork);
    pthread_key_create(&thread_key, leave_place);
    load_go();
}

/* Go adopts a thread on its first call: it keeps the signal stack that it finds there, and unblocks
 * some signals. */
static int call_first(int number, const long *args, struct handler *h)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    sigset_t mask;
    running = number;
    pthread_sigmask(SIG_SETMASK, NULL, &mask);
    provide_signal_stack();
    pthread_once(&once, begin);
    take_place();
    int code = go.call(number, args, h);
    running = IN_C;
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    return code;
}

/* Ends the process for a call that Go cannot serve. For MPI_Abort that is what was asked. */
static _Noreturn void give_up(int number, const long *args, const char *where, const char *what)
{
    if (number == NUMBER_MPI_Abort)
        DIE(args[1] & 0xff ?: 1, "called MPI_Abort with code %ld", args[1]);
    DIE(1, "%s cannot be called %s%s", names[number], where, what);
}

/* Has a thread of the library make a call. That cannot end if it needs what the caller held when a
 * signal interrupted it, so the wait is bounded. */
static int delegate(int number, const long *args, struct handler *h)
{
    enum { PATIENCE_S = 3, PAUSE_NS = 20 * 1000 };
    struct delegated call = {.number = number, .args = args, .handler = h}, *address = &call;
    int saved_errno = errno;
    struct timespec start, now;
    clock_gettime(CLOCK_MONOTONIC, &start);
    bool hopeful = go.call && write(go.delegate_pipe, &address, sizeof address) > 0;
    while (hopeful && !call.done) {
        nanosleep(&(struct timespec){.tv_nsec = PAUSE_NS}, NULL);
        clock_gettime(CLOCK_MONOTONIC, &now);
        hopeful = now.tv_sec - start.tv_sec <= PATIENCE_S;
    }
    if (!call.done)
        give_up(number, args, "by a signal handler that has interrupted ", activity());
    errno = saved_errno;
    return call.code;
}

static __attribute__((noinline)) int call_with_care(int number, const long *args, struct handler *h)
{
    if (in_child)
        give_up(number, args, "in a child of fork: ", "the library's threads stayed with the parent");
    /* Adopting a thread allocates, which a handler on its way to MPI_Abort may have interrupted. */
    if (activity() || (number == NUMBER_MPI_Abort && go.call))
        return delegate(number, args, h);
    return call_first(number, args, h);
}

int enter(int number, const long *args)
{
    struct handler h;
    h.function = NULL;
    int code;
    if (__builtin_expect(running == IN_C, true)) {
        running = number;
        code = go.call(number, args, &h);
        running = IN_C;
    } else {
        code = call_with_care(number, args, &h);
    }
    if (!h.function)
        return code;
    h.function(h.args[0], h.args[1], h.args[2], h.args[3]);
    return code ? (int)h.code : code; /* what the handler was given is the code to return, and it may change that */
}

TWINS(int, MPI_Finalize, (void))
{
    if (!forked())
        return enter(NUMBER_MPI_Finalize, (long[]){0});
    status.finalized = true; /* for an exit hook: the parent is still the rank */
    return 0;
}

/* The streams are flushed here because a signal may have found this thread holding their locks. */
TWINS(int, MPI_Abort, (int comm, int code))
{
    fflush(NULL);
    return enter(NUMBER_MPI_Abort, (long[]){comm, code});
}
