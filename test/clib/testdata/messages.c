#include <pthread.h>

#include "check.h"

static void statuses(void)
{
    int out[3] = {rank, 7, 8}, in[4], count;
    MPI_Status s = {.MPI_ERROR = 99};
    MPI_Sendrecv(out, 3, MPI_INT, next, 5, in, 4, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &s);
    CHECK(in[0] == previous && s.MPI_SOURCE == previous && s.MPI_TAG == 5 && s.MPI_ERROR == 99);
    MPI_Get_count(&s, MPI_INT, &count);
    CHECK(count == 3);
    MPI_Get_count(&s, MPI_DOUBLE, &count);
    CHECK(count == MPI_UNDEFINED);

    MPI_Recv(NULL, 0, MPI_DATATYPE_NULL, MPI_PROC_NULL, 0, WORLD, &s);
    CHECK(s.MPI_SOURCE == MPI_PROC_NULL && s.MPI_TAG == MPI_ANY_TAG);

    MPI_Count large;
    MPI_Status_set_elements_c(&s, MPI_SHORT, 5LL << 32);
    MPI_Status_set_cancelled(&s, 1);
    MPI_Get_count_c(&s, MPI_SHORT, &large);
    MPI_Get_count(&s, MPI_SHORT, &count);
    CHECK(large == 5LL << 32 && count == MPI_UNDEFINED);
    MPI_Barrier(WORLD);
}

static void errors_in_statuses(void)
{
    int out[2] = {1, 2}, in;
    MPI_Request r[3] = {MPI_REQUEST_NULL};
    MPI_Status s[3];
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    MPI_Isend(out, 2, MPI_INT, next, 1, WORLD, &r[1]);
    MPI_Irecv(&in, 1, MPI_INT, previous, 1, WORLD, &r[2]);
    MPI_Request stale = r[1];
    CHECK(MPI_Waitall(3, r, s) == MPI_ERR_IN_STATUS);
    CHECK(s[0].MPI_SOURCE == MPI_ANY_SOURCE && s[1].MPI_ERROR == MPI_SUCCESS && class_of(s[2].MPI_ERROR) == MPI_ERR_TRUNCATE);
    CHECK(r[1] == MPI_REQUEST_NULL && r[2] == MPI_REQUEST_NULL);
    CHECK(class_of(MPI_Wait(&stale, s)) == MPI_ERR_REQUEST);
    CHECK(class_of(MPI_Send(NULL, 1, MPI_INT, 0, 0, WORLD)) == MPI_ERR_BUFFER);
    CHECK(class_of(MPI_Send(out, -1, MPI_INT, 0, 0, WORLD)) == MPI_ERR_COUNT);
    CHECK(class_of(MPI_Send(out, 1, MPI_DATATYPE_NULL, 0, 0, WORLD)) == MPI_ERR_TYPE);
    CHECK(class_of(MPI_Send(out, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD)) == MPI_ERR_RANK);
    CHECK(class_of(MPI_Send(out, 1, MPI_INT, 0, MPI_ANY_TAG, WORLD)) == MPI_ERR_TAG);
    CHECK(class_of(MPI_Send(out, 1, MPI_INT, 0, 0, MPI_COMM_NULL)) == MPI_ERR_COMM);
    CHECK(class_of(MPI_Isend(out, 1, MPI_INT, 0, 0, WORLD, NULL)) == MPI_ERR_ARG);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
}

static void persistent(void)
{
    int in, index, flag;
    MPI_Request r;
    MPI_Status s;
    MPI_Recv_init(&in, 1, MPI_INT, previous, 2, WORLD, &r);
    for (int round = 0; round < 3; round++) {
        MPI_Start(&r);
        MPI_Ssend(&round, 1, MPI_INT, next, 2, WORLD);
        do
            MPI_Request_get_status(r, &flag, &s);
        while (!flag);
        MPI_Waitany(1, &r, &index, &s); /* having been looked at, it must still be reported */
        CHECK(index == 0 && in == round && s.MPI_TAG == 2);
        MPI_Waitany(1, &r, &index, &s);
        CHECK(index == MPI_UNDEFINED);
    }
    MPI_Start(&r);
    MPI_Cancel(&r);
    MPI_Wait(&r, &s);
    MPI_Test_cancelled(&s, &flag);
    CHECK(flag);
    MPI_Request_free(&r);
}

static void buffered_and_probed(void)
{
    char space[sizeof(int) + MPI_BSEND_OVERHEAD], *returned;
    int in, length;
    MPI_Message m;
    MPI_Buffer_attach(space, sizeof space);
    MPI_Bsend(&rank, 1, MPI_INT, next, 3, WORLD);
    MPI_Mprobe(previous, 3, WORLD, &m, MPI_STATUS_IGNORE);
    MPI_Mrecv(&in, 1, MPI_INT, &m, MPI_STATUS_IGNORE);
    MPI_Buffer_detach(&returned, &length);
    CHECK(in == previous && m == MPI_MESSAGE_NULL && returned == space && length == sizeof space);
}

static int query(void *calls, MPI_Status *s) { return s->MPI_TAG = 42, strcat(calls, "q"), 0; }
static int release(void *calls) { return strcat(calls, "f"), 0; }

static void generalized(void)
{
    char calls[8] = "";
    MPI_Request r, copy;
    MPI_Status s;
    MPI_Grequest_start(query, release, NULL, calls, &r);
    MPI_Grequest_complete(r);
    MPI_Wait(&r, &s);
    CHECK(s.MPI_TAG == 42 && !strcmp(calls, "qf"));

    MPI_Grequest_start(query, release, NULL, calls, &r);
    copy = r;
    MPI_Request_free(&r);
    CHECK(!strcmp(calls, "qf"));
    MPI_Grequest_complete(copy);
    CHECK(!strcmp(calls, "qff"));
}

static void *exchange(void *tag)
{
    int is_main;
    MPI_Is_thread_main(&is_main);
    CHECK(!is_main);
    for (int i = 0, in; i < 200; i++) {
        MPI_Request r[2];
        MPI_Irecv(&in, 1, MPI_INT, previous, (long)tag, WORLD, &r[0]);
        MPI_Isend(&i, 1, MPI_INT, next, (long)tag, WORLD, &r[1]);
        MPI_Waitall(2, r, MPI_STATUSES_IGNORE);
        CHECK(in == i);
    }
    return NULL;
}

static void threads(void)
{
    pthread_t thread[4];
    for (long i = 0; i < 4; i++)
        pthread_create(&thread[i], NULL, exchange, (void *)(100 + i));
    for (int i = 0; i < 4; i++)
        pthread_join(thread[i], NULL);
}

int main(void)
{
    begin(MPI_THREAD_MULTIPLE);
    statuses();
    errors_in_statuses();
    persistent();
    buffered_and_probed();
    generalized();
    threads();
    return end();
}
