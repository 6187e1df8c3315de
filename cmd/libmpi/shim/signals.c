/* A signal may arrive while a thread runs Go code, on a stack too small for a C handler. So once Go
 * is loaded every handler runs on the alternate stack: Go sees to those that are there already, and
 * the functions below to later ones. Until then they only pass calls on. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <sys/mman.h>

#include "shim.h"

static atomic_bool go_is_loaded;

static __typeof__(sigaction) *next_sigaction;
static __typeof__(signal) *next_signal, *next_sysv_signal; /* the latter is signal in strict ISO C */

/* This runs early, since a signal handler may call these and may not call dlsym. Other libraries'
 * constructors may be earlier still. */
__attribute__((constructor)) static void find_wrapped(void)
{
    if (next_sigaction)
        return;
    next_signal = dlsym(RTLD_NEXT, "signal");
    next_sysv_signal = dlsym(RTLD_NEXT, "__sysv_signal");
    next_sigaction = dlsym(RTLD_NEXT, "sigaction");
}

EXPORT int sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    struct sigaction on_stack;
    if (action && go_is_loaded) {
        on_stack = *action;
        on_stack.sa_flags |= SA_ONSTACK;
        action = &on_stack;
    }
    find_wrapped();
    return next_sigaction(number, action, old);
}

static sighandler_t move_to_stack(int number, sighandler_t old)
{
    struct sigaction action;
    if (old != SIG_ERR && go_is_loaded && !sigaction(number, NULL, &action))
        sigaction(number, &action, NULL);
    return old;
}

EXPORT sighandler_t signal(int number, sighandler_t handler)
{
    find_wrapped();
    return move_to_stack(number, next_signal(number, handler));
}

EXPORT sighandler_t __sysv_signal(int number, sighandler_t handler)
{
    find_wrapped();
    return move_to_stack(number, next_sysv_signal(number, handler));
}

enum { GUARD_BYTES = 64 << 10, STACK_BYTES = 8 << 20 };

static pthread_key_t stack_key;

static void drop_stack(void *mapping)
{
    if (!sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL))
        munmap(mapping, GUARD_BYTES + STACK_BYTES);
}

static void make_stack_key(void)
{
    pthread_key_create(&stack_key, drop_stack);
}

/* Go would give the thread 32 KiB with no guard, and the program's handlers were written for the
 * thread's own stack. */
void provide_signal_stack(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    stack_t stack;
    if (sigaltstack(NULL, &stack) || !(stack.ss_flags & SS_DISABLE))
        return;
    char *mapping = mmap(NULL, GUARD_BYTES + STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (mapping == MAP_FAILED)
        return;
    mprotect(mapping, GUARD_BYTES, PROT_NONE);
    sigaltstack(&(stack_t){.ss_sp = mapping + GUARD_BYTES, .ss_size = STACK_BYTES}, NULL);
    pthread_once(&once, make_stack_key);
    pthread_setspecific(stack_key, mapping);
}

void *load_beside_signals(const char *path)
{
    /* Go's threads inherit this mask, so signals for the process go to the program's threads. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    go_is_loaded = 1;
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return library;
}
