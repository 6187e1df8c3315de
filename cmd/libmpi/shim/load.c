#define _GNU_SOURCE
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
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
    if (getenv("PMI_RANK")) {
        fflush(stdout);
        setvbuf(stdout, NULL, _IOLBF, 0);
    }
    ((void (*)(int, struct world *))dlsym(library, "xmpi_open"))(standard, &world);
    call = (call_function *)dlsym(library, "xmpi_call");
}

int enter(int number, const long *args)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!call)
        pthread_once(&once, load);
    struct handler h;
    h.function = NULL;
    int code = call(number, args, &h);
    if (h.function)
        h.function(h.args[0], h.args[1], h.args[2], h.args[3]);
    return code;
}
