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

#include "shim.h"

typedef int call_function(int, const long *, struct handler *);

struct world world;
static call_function *_Atomic call;
static char path[PATH_MAX + sizeof "libxmpi.so"];

/* The shim's own name may be relative, so it is resolved before the program can change directory. */
__attribute__((constructor)) static void find_go_part(void)
{
    Dl_info self;
    if (!path[0] && dladdr(&call, &self) && realpath(self.dli_fname, path))
        strcpy(strrchr(path, '/') + 1, "libxmpi.so");
}

static void load(void)
{
    int standard = uses_standard_abi();
    find_go_part(); /* another library's constructor may call before ours has run */
    void *library = load_beside_signals(path);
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
    int code = call(number, args, h);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    return code;
}

int enter(int number, const long *args)
{
    static _Thread_local __attribute__((tls_model("initial-exec"))) char adopted;
    struct handler h;
    h.function = NULL;
    int code = adopted ? call(number, args, &h) : call_first(number, args, &h);
    adopted = 1;
    if (h.function)
        h.function(h.args[0], h.args[1], h.args[2], h.args[3]);
    return code;
}
