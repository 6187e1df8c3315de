/* What a shim and the Go part share. internal/capi has the same structures. */
#pragma once

#include <stdatomic.h>

/* What MPI_Init and MPI_Finalize publish, and MPI_LASTUSEDCODE's value. */
struct status {
    atomic_int initialized, finalized;
    int thread_level, main_thread;
    long last_used_code;
};

/* An error handler that the program made. MPICH's Fortran and C++ libraries make ones that take
 * values and a state, or that are called through a proxy. */
struct errhandler {
    long function, by_value, state, proxy, cxx;
};

/* A call of the program's error handler. The shim makes it once Go has returned, so it may throw or
 * longjmp. */
struct handler {
    void (*function)(long, long, ...);
    long args[4];
    long object, code; /* for args to point at */
};

/* A call that a thread cannot make itself. It writes this structure's address to a pipe. */
struct delegated {
    long number;
    const long *args;
    struct handler *handler;
    int code;
    atomic_int done;
};

/* What the shim keeps for the Go part. shim/shim.h describes the functions. */
struct shim {
    struct status *status;
    long (*call_back)(long function, const long *args);
    void (*remember_comm)(int handle, int rank, int size);
    void (*forget_comm)(int handle);
    int (*info_create)(void);
    int (*info_count)(int handle);
    int (*info_nth)(int handle, int n, char *key, char *value);
    int (*info_set)(int handle, const char *key, const char *value);
    int (*encode_error)(int class, const char *text);
    int (*describe_error)(int code, char *text);
    int (*errhandler_get)(int handle, struct errhandler *copy);
    void (*errhandler_hold)(int handle);
    int (*errhandler_release)(int handle);
};
