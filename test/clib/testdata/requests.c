#include "check.h"

/* Starts two receives, of which only the second can complete until send_first. */
static void start_two(int in[2], MPI_Request r[2])
{
    in[0] = in[1] = -1;
    MPI_Startall(2, r);
    MPI_Barrier(WORLD);
    MPI_Rsend(&rank, 1, MPI_INT, next, 1, WORLD);
}

static void send_first(void)
{
    MPI_Barrier(WORLD);
    MPI_Send(&rank, 1, MPI_INT, next, 0, WORLD);
}

static void completions(int in[2], MPI_Request r[2])
{
    int flag, index, n, indices[2];
    MPI_Status s[2];
    start_two(in, r);
    do
        MPI_Testany(2, r, &index, &flag, s);
    while (!flag);
    CHECK(index == 1 && s[0].MPI_TAG == 1 && HOLDS(in, -1, previous));
    MPI_Testall(2, r, &flag, s);
    MPI_Testsome(2, r, &n, indices, s);
    CHECK(!flag && n == 0);
    send_first();
    MPI_Waitsome(2, r, &n, indices, s);
    CHECK(n == 1 && indices[0] == 0 && s[0].MPI_TAG == 0 && in[0] == previous);
    MPI_Waitsome(2, r, &n, indices, s);
    MPI_Testany(2, r, &index, &flag, s);
    CHECK(n == MPI_UNDEFINED && flag && index == MPI_UNDEFINED);
}

/* However often a request has been looked at, it must still be reported. */
static void looking(int in[2], MPI_Request r[2])
{
    int flag, index, n, indices[2];
    MPI_Status s[2];
    start_two(in, r);
    do
        MPI_Request_get_status_any(2, r, &index, &flag, s);
    while (!flag);
    CHECK(index == 1 && s[0].MPI_TAG == 1);
    MPI_Request_get_status_some(2, r, &n, indices, s);
    CHECK(n == 1 && indices[0] == 1 && s[0].MPI_SOURCE == previous);
    MPI_Request_get_status_all(2, r, &flag, s);
    CHECK(!flag);
    send_first();
    do
        MPI_Request_get_status_all(2, r, &flag, MPI_STATUSES_IGNORE);
    while (!flag);
    MPI_Request_get_status_all(2, r, &flag, s);
    CHECK(flag && s[0].MPI_TAG == 0 && s[1].MPI_TAG == 1);
    MPI_Testsome(2, r, &n, indices, s);
    CHECK(n == 2 && HOLDS(indices, 0, 1) && s[1].MPI_TAG == 1 && HOLDS(in, previous, previous));
    MPI_Request_get_status_some(2, r, &n, indices, s);
    CHECK(n == MPI_UNDEFINED);
}

static void persistent(void)
{
    int in[2];
    MPI_Request r[2];
    for (int tag = 0; tag < 2; tag++)
        MPI_Recv_init(&in[tag], 1, MPI_INT, previous, tag, WORLD, &r[tag]);
    looking(in, r);
    completions(in, r);
    looking(in, r);
    MPI_Request_free(&r[0]);
    MPI_Request_free(&r[1]);
}

static void exchanges(void)
{
    int in, value = rank, flag;
    MPI_Request r[2];
    MPI_Status s[2];
    MPI_Isendrecv(&rank, 1, MPI_INT, next, 2, &in, 1, MPI_INT, previous, 2, WORLD, &r[0]);
    MPI_Isendrecv_replace(&value, 1, MPI_INT, previous, 3, next, 3, WORLD, &r[1]);
    do
        MPI_Testall(2, r, &flag, s);
    while (!flag);
    CHECK(in == previous && value == next && s[1].MPI_SOURCE == next && r[0] == MPI_REQUEST_NULL);
}

static void probes(void)
{
    int in[2], flag, count;
    MPI_Message m;
    MPI_Request send, receive;
    MPI_Status s;
    MPI_Issend((int[]){rank, 7}, 2, MPI_INT, next, 4, WORLD, &send);
    MPI_Probe(previous, MPI_ANY_TAG, WORLD, &s);
    MPI_Get_count(&s, MPI_INT, &count);
    CHECK(s.MPI_TAG == 4 && count == 2);
    MPI_Iprobe(MPI_ANY_SOURCE, 4, WORLD, &flag, &s);
    CHECK(flag && s.MPI_SOURCE == previous);
    MPI_Test(&send, &flag, &s);
    CHECK(!flag);
    MPI_Barrier(WORLD);
    MPI_Improbe(previous, 4, WORLD, &flag, &m, &s);
    CHECK(flag);
    MPI_Iprobe(previous, 4, WORLD, &flag, &s);
    CHECK(!flag);
    MPI_Imrecv(in, 2, MPI_INT, &m, &receive);
    MPI_Wait(&receive, &s);
    MPI_Wait(&send, &s);
    CHECK(HOLDS(in, previous, 7));
}

/* Arrays of every length hold plain, null and persistent requests, whose memory is used again and again.
 * The type is contiguous, but starts past its address. */
static void mixed_arrays(void)
{
    enum { MOST = 40 };
    int in[MOST + 1], out[MOST], last, one = 1;
    MPI_Datatype shifted;
    MPI_Type_indexed(1, &one, &one, MPI_INT, &shifted);
    MPI_Type_commit(&shifted);
    MPI_Request r[2 * MOST + 2], kept;
    MPI_Recv_init(&last, 1, MPI_INT, previous, MOST, WORLD, &kept);
    for (int n = 1; n <= MOST; n++) {
        r[2 * n] = r[2 * n + 1] = MPI_REQUEST_NULL;
        for (int i = 0; i < n; i++) {
            out[i] = n * i + rank;
            MPI_Irecv(&in[i], 1, shifted, previous, i, WORLD, &r[i]);
            MPI_Isend(&out[i], 1, MPI_INT, next, i, WORLD, &r[n + 1 + i]);
        }
        r[n] = n % 2 ? kept : MPI_REQUEST_NULL;
        if (n % 2) {
            MPI_Start(&kept);
            MPI_Send(&n, 1, MPI_INT, next, MOST, WORLD);
        }
        MPI_Waitall(2 * n + 2, r, MPI_STATUSES_IGNORE);
        CHECK(last == n - 1 + n % 2 && r[n] == (n % 2 ? kept : MPI_REQUEST_NULL));
        for (int i = 0; i < n; i++)
            CHECK(in[i + 1] == n * i + previous && r[i] == MPI_REQUEST_NULL && r[n + 1 + i] == MPI_REQUEST_NULL);
    }
    MPI_Request_free(&kept);
    MPI_Type_free(&shifted);
}

static void status_fields(void)
{
    int fields[3];
    MPI_Status s;
    MPI_Status_set_source(&s, 1);
    MPI_Status_set_tag(&s, 2);
    MPI_Status_set_error(&s, 3);
    MPI_Status_get_source(&s, &fields[0]);
    MPI_Status_get_tag(&s, &fields[1]);
    MPI_Status_get_error(&s, &fields[2]);
    CHECK(HOLDS(fields, 1, 2, 3) && HOLDS(fields, s.MPI_SOURCE, s.MPI_TAG, s.MPI_ERROR));
}

int main(void)
{
    begin(MPI_THREAD_SINGLE);
    persistent();
    exchanges();
    probes();
    mixed_arrays();
    status_fields();
    return end();
}
