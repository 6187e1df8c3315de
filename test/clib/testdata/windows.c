#include "check.h"

static void allocated(void)
{
    long *memory, one = 1, old;
    void *base;
    MPI_Aint *bytes;
    int *flavor, flag;
    MPI_Win w;
    MPI_Win_allocate(2 * sizeof(long), sizeof(long), MPI_INFO_NULL, WORLD, &memory, &w);
    MPI_Win_get_attr(w, MPI_WIN_BASE, &base, &flag);
    MPI_Win_get_attr(w, MPI_WIN_SIZE, &bytes, &flag);
    MPI_Win_get_attr(w, MPI_WIN_CREATE_FLAVOR, &flavor, &flag);
    CHECK(base == memory && *bytes == 2 * sizeof(long) && *flavor == MPI_WIN_FLAVOR_ALLOCATE);

    memory[1] = 0;
    MPI_Barrier(WORLD);
    MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, w);
    MPI_Fetch_and_op(&one, &old, MPI_LONG, 0, 1, MPI_SUM, w);
    MPI_Win_flush(0, w);
    MPI_Allreduce(MPI_IN_PLACE, &old, 1, MPI_LONG, MPI_SUM, WORLD);
    CHECK(old == size * (size - 1) / 2);
    MPI_Get_accumulate(NULL, 0, MPI_DATATYPE_NULL, &old, 1, MPI_LONG, 0, 1, 1, MPI_LONG, MPI_NO_OP, w);
    MPI_Win_unlock(0, w);
    CHECK(old == size);

    MPI_Win_set_errhandler(w, MPI_ERRORS_RETURN);
    CHECK(class_of(MPI_Win_unlock(0, w)) == MPI_ERR_RMA_SYNC);
    CHECK(class_of(MPI_Win_lock(-1, 0, 0, w)) == MPI_ERR_LOCKTYPE);
    MPI_Win_free(&w);
    CHECK(w == MPI_WIN_NULL);
}

static void dynamic(void)
{
    int cell = -1;
    MPI_Aint address;
    MPI_Group all, source, target;
    MPI_Win w;
    MPI_Win_create_dynamic(MPI_INFO_NULL, WORLD, &w);
    MPI_Win_attach(w, &cell, sizeof cell);
    MPI_Get_address(&cell, &address);
    MPI_Sendrecv_replace(&address, 1, MPI_AINT, previous, 0, next, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Win_get_group(w, &all);
    MPI_Group_incl(all, 1, &previous, &source);
    MPI_Group_incl(all, 1, &next, &target);
    MPI_Win_post(source, MPI_MODE_NOSTORE, w);
    MPI_Win_start(target, 0, w);
    MPI_Put(&rank, 1, MPI_INT, next, address, 1, MPI_INT, w);
    MPI_Win_complete(w);
    MPI_Win_wait(w);
    CHECK(cell == previous);
    MPI_Win_detach(w, &cell);
    MPI_Win_free(&w);
}

static void empty_part(void)
{
    void *base;
    MPI_Aint bytes;
    int unit;
    MPI_Win w;
    MPI_Win_allocate_shared(0, 1, MPI_INFO_NULL, MPI_COMM_SELF, &base, &w);
    MPI_Win_shared_query(w, 0, &bytes, &unit, &base);
    CHECK(bytes == 0 && base == NULL);
    MPI_Win_free(&w);
}

int main(void)
{
    begin(MPI_THREAD_SINGLE);
    allocated();
    dynamic();
    empty_part();
    return end();
}
