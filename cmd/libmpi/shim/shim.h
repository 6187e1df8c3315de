/* A shim is plain C, and does nothing until the first MPI call, so it is harmless in any process.
 * It passes arguments on as words, and includes no mpi.h: one shim can then serve either ABI, as it
 * must when both are preloaded and the first gets every call. */
#pragma once

#include "entry.h"

#define EXPORT __attribute__((visibility("default")))

/* Defines the profiling twin of a function, and the function as a weak name for it. */
#define TWINS(type, name, parameters)                                      \
    EXPORT type P##name parameters;                                        \
    EXPORT type name parameters __attribute__((weak, alias("P" #name)));   \
    type P##name parameters

#if STANDARD_ABI
#define MPICH_ONLY(...)
#else
#define MPICH_ONLY(...) __VA_ARGS__
#endif

extern struct world world;

/* Runs the function of that number in Go, and then the program's error handler if it failed. */
int enter(int number, const long *args);

/* Reports whether the program was linked with the standard ABI. It ends one linked with Open MPI. */
int uses_standard_abi(void);

/* Loads the Go part with dlopen, in such a way that the program keeps its signals. */
void *load_beside_signals(const char *path);
/* Gives the calling thread a guarded alternate stack for as long as it lives, unless it has one. */
void provide_signal_stack(void);
