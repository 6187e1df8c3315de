/* What a shim and the Go part share. internal/capi/entry.go has the same structures. */
#pragma once

/* MPI_COMM_WORLD, so that asking for a rank need not enter Go. size is zero outside Init and Finalize. */
struct world {
    int handle, rank, size;
};

/* The program's error handler. The shim calls it once Go has returned, so it may throw or longjmp. */
struct handler {
    void (*function)(long, long, ...);
    long args[4];
    long object, code; /* for args to point at */
};
