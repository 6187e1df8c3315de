/* The error handlers that the program makes. Go decides which one hears of an error. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "shim.h"

struct entry {
    struct errhandler handler;
    void (*destructor)(long state);
    int users;
};

struct table errhandlers SHARED(errhandlers);

/* Takes the lock, and returns the entry of a handle or NULL. */
static struct entry *lock_entry(int handle)
{
    lock();
    return table_find(&errhandlers, (long)handle - FIRST_ERRHANDLER);
}

int errhandler_get(int handle, struct errhandler *copy)
{
    struct entry *entry = lock_entry(handle);
    if (entry)
        *copy = entry->handler;
    unlock();
    return entry != NULL;
}

void errhandler_hold(int handle)
{
    struct entry *entry = lock_entry(handle);
    if (entry)
        entry->users++;
    unlock();
}

int errhandler_release(int handle)
{
    struct entry *entry = lock_entry(handle);
    bool last = entry && --entry->users == 0;
    if (last)
        table_remove(&errhandlers, handle - FIRST_ERRHANDLER);
    unlock();
    if (!last)
        return entry != NULL;
    if (entry->destructor)
        entry->destructor(entry->handler.state);
    free(entry);
    return true;
}

static int create(const char *function, struct errhandler handler, void (*destructor)(long), void *errhandler)
{
    if (!IS_ADDRESS(errhandler))
        return fail(function, MPI_ERR_ARG, "errhandler is NULL");
    store_handle(errhandler, MPI_ERRHANDLER_NULL);
    if (!IS_ADDRESS(handler.function))
        return fail(function, MPI_ERR_ARG, "the function is NULL");
    struct entry *entry = resize(NULL, sizeof *entry);
    *entry = (struct entry){handler, destructor, 1};
    lock();
    int handle = FIRST_ERRHANDLER + table_add(&errhandlers, entry);
    unlock();
    store_handle(errhandler, handle);
    return 0;
}

/* MPICH's C++ and Fortran libraries make their handlers by the same call. */
static bool is_cxx(long function)
{
    Dl_info where;
    return dladdr((void *)function, &where) && strstr(where.dli_fname, "cxx.so");
}

#define CREATE(name)                                                                               \
    TWINS(int, name, (long callback, void *errhandler))                                            \
    {                                                                                              \
        return create(FUNCTION, (struct errhandler){.function = callback}, NULL, errhandler);      \
    }
#define CREATE_WITH_STATE(name)                                                                    \
    TWINS(int, name, (long callback, void (*destructor)(long), long state, void *errhandler))      \
    {                                                                                              \
        struct errhandler handler = {.function = callback, .by_value = true, .state = state};      \
        handler.cxx = is_cxx(callback);                                                            \
        return create(FUNCTION, handler, destructor, errhandler);                                  \
    }

CREATE(MPI_Comm_create_errhandler)
CREATE(MPI_File_create_errhandler)
CREATE(MPI_Session_create_errhandler)
CREATE(MPI_Win_create_errhandler)
CREATE_WITH_STATE(MPIX_Comm_create_errhandler_x)
CREATE_WITH_STATE(MPIX_File_create_errhandler_x)
CREATE_WITH_STATE(MPIX_Session_create_errhandler_x)
CREATE_WITH_STATE(MPIX_Win_create_errhandler_x)

TWINS(int, MPI_Errhandler_free, (int *errhandler))
{
    enum { THROW_EXCEPTIONS = 0x54000002 }; /* of MPICH's C++ library */
    REQUIRE(errhandler);
    int handle = *errhandler;
    bool predefined = handle == MPI_ERRORS_ARE_FATAL || handle == MPI_ERRORS_ABORT || handle == MPI_ERRORS_RETURN ||
                      handle == THROW_EXCEPTIONS;
    if (!predefined && !errhandler_release(handle))
        return FAIL(MPI_ERR_ERRHANDLER, "%#x is no error handler, or was freed", handle);
    store_handle(errhandler, MPI_ERRHANDLER_NULL);
    return 0;
}

#if !STANDARD_ABI
CREATE(MPI_Errhandler_create)

TWINS(int, MPII_Errhandler_set_cxx, (int handle, long proxy))
{
    struct entry *entry = lock_entry(handle);
    if (entry) {
        entry->handler.proxy = proxy;
        entry->handler.cxx = true;
    }
    unlock();
    return 0;
}

TWINS(int, MPIR_Errhandler_set_cxx, (int handle, long proxy)) { return PMPII_Errhandler_set_cxx(handle, proxy); }
#endif
