#define _GNU_SOURCE
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

#include "shim.h"

typedef int call_function(int, const long *, struct handler *);

struct world world;
static call_function *_Atomic call;
static void (*add_thread)(void);
static pthread_key_t thread_key;
static atomic_int spare_places = 1; /* in Go's scheduler, for threads that have yet to call */
static char path[PATH_MAX + sizeof "libxmpi.so"];

/* The shim's own name may be relative, so it is resolved before the program can change directory. */
__attribute__((constructor)) static void find_go_part(void)
{
    Dl_info self;
    if (!path[0] && dladdr(&call, &self) && realpath(self.dli_fname, path))
        strcpy(strrchr(path, '/') + 1, "libxmpi.so");
}

/* Go's monitor thread polls every 20 µs for a while each time that it finds a caller back in C, and
 * takes the program's core to do so. Go's threads inherit this slack, which slows that down. */
static void *load_with_slack(void)
{
    enum { SLACK_NS = 10 * 1000 * 1000 };
    int before = prctl(PR_GET_TIMERSLACK);
    prctl(PR_SET_TIMERSLACK, SLACK_NS);
    void *library = load_beside_signals(path);
    prctl(PR_SET_TIMERSLACK, before);
    return library;
}

static void leave_place(void *unused)
{
    (void)unused;
    spare_places++;
}

static void take_place(void)
{
    pthread_setspecific(thread_key, &thread_key);
    if (spare_places-- <= 0) {
        add_thread();
        spare_places++;
    }
}

static void load(void)
{
    int standard = uses_standard_abi();
    find_go_part(); /* another library's constructor may call before ours has run */
    void *library = load_with_slack();
    if (!library) {
        fprintf(stderr, "xmpi: %s; libxmpi.so belongs beside libmpi.so.12\n", dlerror());
        exit(1);
    }
    /* A launcher reads ranks through pipes, and one that crashes should not lose its last lines. */
    if (getenv("PMI_RANK") && __fbufsize(stdout) != 1 /* unbuffered */) {
        fflush(stdout);
        setvbuf(stdout, NULL, _IOLBF, 0);
    }
    ((void (*)(int, struct world *))dlsym(library, "xmpi_open"))(standard, &world);
    pthread_key_create(&thread_key, leave_place);
    add_thread = (void (*)(void))dlsym(library, "xmpi_add_thread");
    call = (call_function *)dlsym(library, "xmpi_call");
}

/* Go adopts a thread on its first call: it keeps the signal stack that it finds there, and unblocks
 * some signals. */
static int call_first(int number, const long *args, struct handler *h)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    sigset_t mask;
    pthread_sigmask(SIG_SETMASK, NULL, &mask);
    provide_signal_stack();
    pthread_once(&once, load);
    take_place();
    int code = call(number, args, h);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    return code;
}

int enter(int number, const long *args)
{
    static _Thread_local __attribute__((tls_model("initial-exec"))) char adopted;
    struct handler h;
    h.function = NULL;
    int code = adopted ? call(number, args, &h) : (adopted = 1, call_first(number, args, &h));
    if (h.function)
        h.function(h.args[0], h.args[1], h.args[2], h.args[3]);
    return code;
}
