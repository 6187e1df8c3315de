#include <string.h>

#include "bench.h"

enum { MAX_WINDOW = 64, BACKLOG = 4096, UNEXPECTED = 200000, BLOCK = 64 };
enum { DATA_TAG = 2, DONE_TAG, READY_TAG, INCAST_TAG = 6 };

static MPI_Request requests[UNEXPECTED];

static int window_for(int bytes) {
    int window = MAX_WINDOW;
    while (window > 2 && (long)window * bytes > 8 << 20) window--;
    return window;
}

/* The start functions start a window of requests, and return how many those are. */
typedef int start_function(int window, int bytes);

static void post_sends(MPI_Request *r, int window, int bytes) {
    for (int w = 0; w < window; w++) MPI_Isend(out, bytes, MPI_BYTE, last - rank, DATA_TAG, WORLD, &r[w]);
}

static void post_receives(int window, int bytes) {
    for (int w = 0; w < window; w++) MPI_Irecv(in + w * bytes, bytes, MPI_BYTE, last - rank, DATA_TAG, WORLD, &requests[w]);
}

static int start_one_way(int window, int bytes) {
    if (rank == 0) post_sends(requests, window, bytes);
    else post_receives(window, bytes);
    return window;
}

static int start_both_ways(int window, int bytes) {
    post_receives(window, bytes);
    post_sends(requests + window, window, bytes);
    return 2 * window;
}

static int start_sends_first(int window, int bytes) {
    if (rank == last) await(0, READY_TAG);
    start_one_way(window, bytes);
    if (rank == 0) signal_to(last, READY_TAG);
    return window;
}

static int start_prepared(int window, int bytes) {
    (void)bytes;
    MPI_Startall(window, requests);
    return window;
}

static double windows(start_function *start, int window, int bytes, int iterations) {
    memset(in, 0, window * bytes);
    MPI_Barrier(WORLD);
    double began = now();
    while (party() && iterations--) {
        MPI_Waitall(start(window, bytes), requests, MPI_STATUSES_IGNORE);
        if (rank == 0) await(last, DONE_TAG);
        else signal_to(0, DONE_TAG);
    }
    return (now() - began) / window;
}

static double checked(start_function *start, int bytes, int iterations) {
    double each = windows(start, window_for(bytes), bytes, iterations);
    require_patterns(last, window_for(bytes), bytes);
    if (start == start_both_ways) require_patterns(0, window_for(bytes), bytes);
    return each;
}

static double stream(int bytes, int iterations) { return checked(start_one_way, bytes, iterations); }
static double bistream(int bytes, int iterations) { return checked(start_both_ways, bytes, iterations); }
static double unposted(int bytes, int iterations) { return checked(start_sends_first, bytes, iterations); }

/* prepared is stream with persistent requests, each for count of a type in a slot of its own. */
static double prepared(int window, int slot, int count, MPI_Datatype type, int iterations) {
    for (int w = 0; w < window; w++) {
        if (rank == 0) MPI_Send_init(out, count, type, last, DATA_TAG, WORLD, &requests[w]);
        else MPI_Recv_init(in + w * slot, count, type, 0, DATA_TAG, WORLD, &requests[w]);
    }
    double each = windows(start_prepared, window, slot, iterations);
    for (int w = 0; w < window; w++) MPI_Request_free(&requests[w]);
    return each;
}

static double persistent(int bytes, int iterations) {
    double each = prepared(window_for(bytes), bytes, bytes, MPI_BYTE, iterations);
    require_patterns(last, window_for(bytes), bytes);
    return each;
}

static double vector(int bytes, int iterations) {
    static const char gap[BLOCK];
    int window = window_for(bytes), slot = bytes / BLOCK * 2 * BLOCK;
    MPI_Datatype type;
    MPI_Type_vector(bytes / BLOCK, BLOCK, 2 * BLOCK, MPI_BYTE, &type);
    MPI_Type_commit(&type);
    double each = prepared(window, slot, 1, type, iterations);
    MPI_Type_free(&type);
    for (int at = 0; at < window * slot && rank == last; at += 2 * BLOCK)
        require(memcmp(in + at, out + at % slot, BLOCK) == 0 && memcmp(in + at + BLOCK, gap, BLOCK) == 0);
    return each;
}

static double incast(int bytes, int iterations) {
    limit(bytes, ARENA / last);
    memset(in, 0, last * bytes);
    MPI_Barrier(WORLD);
    double start = now();
    while (iterations--) {
        if (rank != 0) {
            MPI_Send(out, bytes, MPI_BYTE, 0, INCAST_TAG, WORLD);
            continue;
        }
        for (int i = 0; i < last; i++) MPI_Irecv(in + i * bytes, bytes, MPI_BYTE, i + 1, INCAST_TAG, WORLD, &requests[i]);
        MPI_Waitall(last, requests, MPI_STATUSES_IGNORE);
    }
    double elapsed = now() - start;
    require_patterns(0, last, bytes);
    return elapsed / last;
}

static void send_backlog(int bytes) {
    await(last, READY_TAG);
    for (int k = BACKLOG; k--;) MPI_Isend(out + k * bytes, bytes, MPI_BYTE, last, FIRST_TAG + k, WORLD, &requests[k]);
    MPI_Waitall(BACKLOG, requests, MPI_STATUSES_IGNORE);
}

static void receive_backlog(int bytes) {
    for (int k = 0; k < BACKLOG; k++) MPI_Irecv(in + k * bytes, bytes, MPI_BYTE, 0, FIRST_TAG + k, WORLD, &requests[k]);
    signal_to(0, READY_TAG);
    MPI_Waitall(BACKLOG, requests, MPI_STATUSES_IGNORE);
}

static void send_unexpected(int bytes) {
    for (int k = 0; k < UNEXPECTED; k++) MPI_Isend(out + k * bytes, bytes, MPI_BYTE, last, FIRST_TAG + k, WORLD, &requests[k]);
    MPI_Waitall(UNEXPECTED, requests, MPI_STATUSES_IGNORE);
}

static void receive_unexpected(int bytes) {
    for (int k = UNEXPECTED; k--;) MPI_Recv(in + k * bytes, bytes, MPI_BYTE, 0, FIRST_TAG + k, WORLD, MPI_STATUS_IGNORE);
}

/* deep times batches of depth messages with a tag each. */
static double deep(int depth, void send(int), void receive(int), int bytes, int iterations) {
    limit(bytes, ARENA / depth);
    memset(in, 0, depth * bytes);
    double start = now();
    while (iterations--) {
        if (rank == 0) send(bytes), await(last, READY_TAG);
        if (rank == last) receive(bytes), signal_to(0, READY_TAG);
    }
    double elapsed = now() - start;
    require_patterns(last, 1, depth * bytes);
    return elapsed;
}

static double backlog(int bytes, int iterations) { return deep(BACKLOG, send_backlog, receive_backlog, bytes, iterations) / BACKLOG; }
static double unexpected(int bytes, int iterations) { return deep(UNEXPECTED, send_unexpected, receive_unexpected, bytes, iterations); }

const struct bench_case stream_cases[] = {
    {"stream", stream}, {"bistream", bistream}, {"unposted", unposted}, {"persistent", persistent}, {"vector", vector},
    {"incast", incast}, {"backlog", backlog}, {"unexpected", unexpected}, {NULL, NULL},
};
