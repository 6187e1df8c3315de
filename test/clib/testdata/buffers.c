/* The three owners of a buffer for MPI_Bsend. */
#include "check.h"

static int data[1 << 18]; /* so long that it stays in the buffer until it is received */

static void send(int tag, MPI_Comm comm)
{
    data[0] = tag;
    MPI_Bsend(data, sizeof data, MPI_BYTE, next, tag, comm);
}

static void receive(int tag, MPI_Comm comm)
{
    MPI_Barrier(comm);
    MPI_Recv(data, sizeof data, MPI_BYTE, previous, tag, comm, MPI_STATUS_IGNORE);
    CHECK(data[0] == tag);
}

/* A flush waits for the message before it, and not for the one after. */
static void finish(MPI_Request *flush, MPI_Comm comm)
{
    int flag;
    send(2, comm);
    MPI_Test(flush, &flag, MPI_STATUS_IGNORE);
    CHECK(!flag);
    receive(1, comm);
    MPI_Wait(flush, MPI_STATUS_IGNORE);
    receive(2, comm);
}

int main(void)
{
    void *returned;
    int length;
    MPI_Request flush;
    MPI_Session session;
    MPI_Group everyone;
    MPI_Comm comm;
    begin(MPI_THREAD_SINGLE);

    MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0);
    send(1, WORLD);
    MPI_Buffer_iflush(&flush);
    finish(&flush, WORLD);
    MPI_Buffer_flush();
    MPI_Buffer_detach(&returned, &length);
    CHECK(returned == MPI_BUFFER_AUTOMATIC);

    int room = 2 * (sizeof data + MPI_BSEND_OVERHEAD);
    void *space = malloc(room);
    MPI_Comm_attach_buffer(WORLD, space, room);
    send(1, WORLD);
    MPI_Comm_iflush_buffer(WORLD, &flush);
    finish(&flush, WORLD);
    MPI_Comm_flush_buffer(WORLD);
    MPI_Comm_detach_buffer(WORLD, &returned, &length);
    CHECK(returned == space && length == room);

    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Group_from_session_pset(session, "mpi://WORLD", &everyone);
    MPI_Comm_create_from_group(everyone, "test", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
    MPI_Session_attach_buffer(session, space, room);
    send(1, comm);
    MPI_Session_iflush_buffer(session, &flush);
    finish(&flush, comm);
    MPI_Session_flush_buffer(session);
    MPI_Session_detach_buffer(session, &returned, &length);
    CHECK(returned == space && length == room);
    MPI_Comm_disconnect(&comm);
    MPI_Session_finalize(&session);
    return end();
}
