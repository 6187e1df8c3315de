/* Operations and epochs, on the program's own memory. Runs on three ranks. */
#include "check.h"

static int memory[4];
static MPI_Win w;

static void fences(void)
{
    int got;
    MPI_Win_fence(MPI_MODE_NOPRECEDE, w);
    MPI_Put(&rank, 1, MPI_INT, next, 0, 1, MPI_INT, w);
    MPI_Accumulate(&next, 1, MPI_INT, 0, 1, 1, MPI_INT, MPI_SUM, w);
    MPI_Win_fence(0, w);
    CHECK(HOLDS(memory, previous, rank ? 0 : 3));
    MPI_Get(&got, 1, MPI_INT, previous, 0, 1, MPI_INT, w);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, w);
    CHECK(got == next);
}

static void one_swap_wins(void)
{
    int mine = rank + 1, unset = 0, old, winner;
    MPI_Win_lock_all(0, w);
    MPI_Compare_and_swap(&mine, &unset, &old, MPI_INT, 1, 2, w);
    MPI_Win_flush_all(w);
    MPI_Get_accumulate(NULL, 0, MPI_INT, &winner, 1, MPI_INT, 1, 2, 1, MPI_INT, MPI_NO_OP, w);
    MPI_Win_flush_local_all(w);
    CHECK(winner > 0 && old == (winner == mine ? unset : winner));
    MPI_Win_unlock_all(w);
}

static void requests(void)
{
    int five = 5, three = 3, old, got;
    MPI_Request r[3];
    MPI_Win_lock_all(MPI_MODE_NOCHECK, w);
    MPI_Rput(&five, 1, MPI_INT, next, 3, 1, MPI_INT, w, r);
    MPI_Wait(r, MPI_STATUS_IGNORE);
    MPI_Win_flush(next, w);
    MPI_Raccumulate(&three, 1, MPI_INT, next, 3, 1, MPI_INT, MPI_PROD, w, &r[0]);
    MPI_Rget_accumulate(&rank, 1, MPI_INT, &old, 1, MPI_INT, next, 3, 1, MPI_INT, MPI_REPLACE, w, &r[1]);
    MPI_Rget(&got, 1, MPI_INT, next, 0, 1, MPI_INT, w, &r[2]);
    MPI_Waitall(3, r, MPI_STATUSES_IGNORE);
    CHECK(old == 15 && got == rank);
    MPI_Win_flush_local(next, w);
    MPI_Win_flush(next, w);
    MPI_Barrier(WORLD);
    MPI_Win_sync(w);
    CHECK(memory[3] == previous);
    MPI_Win_unlock_all(w);
}

static void tested_exposure(void)
{
    int value = 10 + rank, flag;
    MPI_Group all;
    MPI_Win_get_group(w, &all);
    MPI_Win_post(all, 0, w);
    MPI_Win_start(all, 0, w);
    MPI_Put(&value, 1, MPI_INT, next, 0, 1, MPI_INT, w);
    MPI_Win_test(w, &flag);
    CHECK(!flag);
    MPI_Win_complete(w);
    while (!flag)
        MPI_Win_test(w, &flag);
    CHECK(memory[0] == 10 + previous);
}

int main(void)
{
    begin(MPI_THREAD_SINGLE);
    MPI_Win_create(memory, sizeof memory, sizeof(int), MPI_INFO_NULL, WORLD, &w);
    fences();
    one_swap_wins();
    requests();
    tested_exposure();
    MPI_Win_free(&w);
    return end();
}
