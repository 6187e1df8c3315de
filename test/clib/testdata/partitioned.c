/* Partitioned messages around a ring, from threads. */
#include <pthread.h>
#include <sched.h>

#include "check.h"

enum { THREADS = 4, OUT = 12, TOTAL = OUT * 5000 };
static int sent[TOTAL], received[2 * TOTAL], step;
static MPI_Request requests[2];

/* Fills every fourth partition of the send, and then reads one of the receive's four. */
static void *work(void *number)
{
    int thread = (long)number, arrived = 0;
    for (int p = thread; p < OUT; p += THREADS) {
        for (int i = p * (TOTAL / OUT); i < (p + 1) * (TOTAL / OUT); i++)
            sent[i] = i + step + 1000 * rank;
        MPI_Pready(p, requests[0]);
    }
    while (MPI_Parrived(requests[1], thread, &arrived), !arrived)
        sched_yield();
    for (int i = thread * (TOTAL / THREADS); i < (thread + 1) * (TOTAL / THREADS); i++)
        CHECK(received[2 * i] == i + step + 1000 * previous && received[2 * i + 1] == 0);
    return NULL;
}

static void ring(void)
{
    MPI_Datatype spaced;
    MPI_Comm comm;
    MPI_Comm_dup(WORLD, &comm);
    MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &spaced);
    MPI_Type_commit(&spaced);
    MPI_Psend_init(sent, OUT, TOTAL / OUT, MPI_INT, next, 7, comm, MPI_INFO_NULL, &requests[0]);
    MPI_Precv_init(received, THREADS, TOTAL / THREADS, spaced, previous, 7, comm, MPI_INFO_NULL, &requests[1]);
    MPI_Type_free(&spaced);
    MPI_Comm_free(&comm);
    for (step = 0; step < 5; step++) {
        pthread_t threads[THREADS];
        MPI_Status statuses[2];
        int count;
        MPI_Startall(2, requests);
        for (long i = 0; i < THREADS; i++)
            pthread_create(&threads[i], NULL, work, (void *)i);
        MPI_Waitall(2, requests, statuses);
        for (int i = 0; i < THREADS; i++)
            pthread_join(threads[i], NULL);
        MPI_Get_count(&statuses[1], MPI_INT, &count);
        CHECK(statuses[1].MPI_SOURCE == previous && statuses[1].MPI_TAG == 7 && count == TOTAL);
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

static void misuse(void)
{
    int data[] = {1, 2, 3, 4}, into[4] = {0}, flag = 0;
    MPI_Request send, receive, plain;
    MPI_Comm self = MPI_COMM_SELF;
    MPI_Comm_set_errhandler(self, MPI_ERRORS_RETURN);
    CHECK(class_of(MPI_Psend_init(data, 0, 1, MPI_INT, 0, 0, self, MPI_INFO_NULL, &send)) == MPI_ERR_ARG);
    CHECK(class_of(MPI_Psend_init(data, 2, -1, MPI_INT, 0, 0, self, MPI_INFO_NULL, &send)) == MPI_ERR_COUNT);
    CHECK(class_of(MPI_Psend_init(data, 4, 1LL << 62, MPI_INT, 0, 0, self, MPI_INFO_NULL, &send)) == MPI_ERR_COUNT);
    CHECK(class_of(MPI_Precv_init(into, 1, 1, MPI_INT, MPI_ANY_SOURCE, 0, self, MPI_INFO_NULL, &receive)) == MPI_ERR_RANK);
    CHECK(class_of(MPI_Precv_init(into, 1, 1, MPI_INT, 0, MPI_ANY_TAG, self, MPI_INFO_NULL, &receive)) == MPI_ERR_TAG);
    CHECK(!MPI_Parrived(MPI_REQUEST_NULL, 0, &flag) && flag);

    MPI_Psend_init(data, 4, 1, MPI_INT, 0, 0, self, MPI_INFO_NULL, &send);
    MPI_Precv_init(into, 2, 2, MPI_INT, 0, 0, self, MPI_INFO_NULL, &receive);
    MPI_Send_init(data, 1, MPI_INT, 0, 0, self, &plain);
    CHECK(class_of(MPI_Pready(0, send)) == MPI_ERR_REQUEST);
    MPI_Start(&send);
    MPI_Start(&receive);
    CHECK(class_of(MPI_Pready(0, plain)) == MPI_ERR_REQUEST && class_of(MPI_Pready(0, receive)) == MPI_ERR_REQUEST);
    CHECK(class_of(MPI_Parrived(send, 0, &flag)) == MPI_ERR_REQUEST && class_of(MPI_Pready(4, send)) == MPI_ERR_ARG);
    CHECK(!MPI_Pready_list(2, (int[]){3, 2}, send) && class_of(MPI_Pready_range(0, 2, send)) == MPI_ERR_ARG);
    CHECK(!MPI_Parrived(receive, 0, &flag) && !flag && !MPI_Parrived(receive, 1, &flag) && flag && HOLDS(into, 0, 0, 3, 4));
    CHECK(!MPI_Pready_range(0, 1, send) && !MPI_Request_get_status(receive, &flag, MPI_STATUS_IGNORE) && flag);
    CHECK(!MPI_Wait(&send, MPI_STATUS_IGNORE) && !MPI_Wait(&receive, MPI_STATUS_IGNORE) && HOLDS(into, 1, 2, 3, 4));
    CHECK(!MPI_Request_free(&send) && !MPI_Request_free(&receive) && !MPI_Request_free(&plain));
}

int main(void)
{
    begin(MPI_THREAD_MULTIPLE);
    ring();
    misuse();
    return end();
}
