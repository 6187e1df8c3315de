/* The tool interface, from before MPI_Init to after MPI_Finalize. */
#include <pthread.h>

#include "check.h"

#define SELF MPI_COMM_SELF

static MPI_T_pvar_session session;

static MPI_T_cvar_handle control(const char *name)
{
    int index, count;
    MPI_T_cvar_handle handle;
    CHECK(!MPI_T_cvar_get_index(name, &index) && !MPI_T_cvar_handle_alloc(index, NULL, &handle, &count) && count == 1);
    return handle;
}

static MPI_T_pvar_handle performance(const char *name, int class)
{
    int index, count;
    MPI_T_pvar_handle handle;
    CHECK(!MPI_T_pvar_get_index(name, class, &index) && !MPI_T_pvar_handle_alloc(session, index, NULL, &handle, &count) && count == 1);
    return handle;
}

static unsigned long long value_of(MPI_T_pvar_handle handle)
{
    unsigned long long value;
    CHECK(!MPI_T_pvar_read(session, handle, &value));
    return value;
}

/* Every variable and event is in one category, and is found by its name. */
static void lists(void)
{
    int categories, total[3], sum[3] = {0}, members[256], index, class, length;
    char name[64];
    MPI_T_category_get_num(&categories);
    for (int c = 0; c < categories; c++) {
        int n[3];
        CHECK(!MPI_T_category_get_info(c, NULL, NULL, NULL, NULL, &n[0], &n[1], NULL) && !MPI_T_category_get_num_events(c, &n[2]));
        CHECK(!MPI_T_category_get_pvars(c, 256, members));
        for (int i = 0; i < n[1]; i++) {
            length = sizeof name;
            CHECK(!MPI_T_pvar_get_info(members[i], name, &length, NULL, &class, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL));
            CHECK(!MPI_T_pvar_get_index(name, class, &index) && index == members[i]);
        }
        for (int i = 0; i < 3; i++)
            sum[i] += n[i];
    }
    CHECK(!MPI_T_cvar_get_num(&total[0]) && !MPI_T_pvar_get_num(&total[1]) && !MPI_T_event_get_num(&total[2]));
    CHECK(sum[0] && sum[1] && sum[2] && !memcmp(sum, total, sizeof sum));

    MPI_Datatype type;
    int scope;
    length = 4;
    MPI_T_cvar_get_index("eager", &index);
    CHECK(!MPI_T_cvar_get_info(index, name, &length, NULL, &type, NULL, NULL, NULL, NULL, &scope));
    CHECK(!strcmp(name, "eag") && length == 6 && type == MPI_INT && scope == MPI_T_SCOPE_LOCAL);
    CHECK(MPI_T_cvar_get_info(total[0], NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL) == MPI_T_ERR_INVALID_INDEX);
    CHECK(MPI_T_pvar_get_index("bytes_sent", MPI_T_PVAR_CLASS_LEVEL, &index) == MPI_T_ERR_INVALID_NAME);
    CHECK(MPI_T_cvar_get_num(NULL) == MPI_T_ERR_INVALID);
}

/* Reports whether a short send completes with no receive, and checks the queues meanwhile. */
static int is_eager(void)
{
    MPI_T_pvar_handle unexpected = performance("unexpected_messages", MPI_T_PVAR_CLASS_LEVEL);
    MPI_Request request;
    int data = 0, into, done;
    MPI_Isend(&data, 1, MPI_INT, 0, 0, SELF, &request);
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    CHECK(value_of(unexpected) >= 1 && value_of(performance("rendezvous_sends", MPI_T_PVAR_CLASS_LEVEL)) >= !done);
    MPI_Recv(&into, 1, MPI_INT, 0, 0, SELF, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(MPI_T_pvar_start(session, unexpected) == MPI_T_ERR_PVAR_NO_STARTSTOP && MPI_T_pvar_reset(session, unexpected) == MPI_T_ERR_PVAR_NO_WRITE);
    MPI_T_pvar_handle stale = unexpected;
    CHECK(!MPI_T_pvar_handle_free(session, &unexpected) && unexpected == MPI_T_PVAR_HANDLE_NULL);
    CHECK(MPI_T_pvar_start(session, stale) == MPI_T_ERR_INVALID_HANDLE);
    return done;
}

enum { BYTES = 1000 }; /* too few to be read from the sender's memory, which sends nothing */

static void shift(void)
{
    static char out[BYTES], in[BYTES];
    MPI_Sendrecv(out, BYTES, MPI_CHAR, next, 0, in, BYTES, MPI_CHAR, previous, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Barrier(WORLD);
}

static void counters(void)
{
    unsigned long long counted, seven = 7;
    MPI_T_pvar_handle bytes = performance("bytes_sent", MPI_T_PVAR_CLASS_AGGREGATE);
    shift();
    CHECK(value_of(bytes) == 0 && !MPI_T_pvar_start(session, MPI_T_PVAR_ALL_HANDLES));
    shift();
    CHECK(!MPI_T_pvar_stop(session, bytes) && (counted = value_of(bytes)) >= BYTES);
    shift();
    CHECK(value_of(bytes) == counted && !MPI_T_pvar_write(session, bytes, &seven));
    CHECK(!MPI_T_pvar_readreset(session, bytes, &counted) && counted == 7 && value_of(bytes) == 0);
}

static struct {
    pthread_t thread;
    MPI_T_pvar_handle posted;
    MPI_T_event_instance last;
    MPI_Count time, tagged, seen, dropped;
    int freed;
} heard;

static void on_event(MPI_T_event_instance event, MPI_T_event_registration registration, MPI_T_cb_safety safety, void *data)
{
    MPI_Count elements[6], tag, time;
    CHECK(data == &heard && safety == MPI_T_CB_REQUIRE_NONE && pthread_equal(pthread_self(), heard.thread));
    CHECK(!MPI_T_event_copy(event, elements) && !MPI_T_event_read(event, 3, &tag) && tag == elements[3]);
    CHECK(MPI_T_event_read(event, 6, &tag) == MPI_T_ERR_INVALID_INDEX);
    CHECK(!MPI_T_event_get_timestamp(event, &time) && time >= heard.time && time < 1e9 * MPI_Wtime() + 1e6);
    if (tag == 42)
        CHECK(elements[2] == rank && elements[4] == 12 && value_of(heard.posted) >= !heard.tagged++);
    heard.time = time, heard.last = event, heard.seen++;
}

static void not_the_least_safe(MPI_T_event_instance event, MPI_T_event_registration registration, MPI_T_cb_safety safety, void *data)
{
    CHECK(0);
}

static void on_free(MPI_T_event_registration registration, MPI_T_cb_safety safety, void *data) { ++*(int *)data; }

static void free_itself(MPI_T_event_instance event, MPI_T_event_registration registration, MPI_T_cb_safety safety, void *data)
{
    CHECK(!MPI_T_event_handle_free(registration, &heard.freed, on_free) && heard.freed == 1);
}

static void on_drop(MPI_Count count, MPI_T_event_registration registration, int source, MPI_T_cb_safety safety, void *data)
{
    CHECK(source == 0 && data == &heard);
    heard.dropped += count;
}

static void events(void)
{
    int index, elements = 8, length = 16, data[3] = {0}, into[3];
    char name[16];
    MPI_Datatype types[8];
    MPI_Aint displacements[8];
    MPI_T_enum names;
    MPI_T_event_registration registration;
    MPI_Request request;
    CHECK(!MPI_T_event_get_index("request_posted", &index));
    CHECK(!MPI_T_event_get_info(index, NULL, NULL, NULL, types, displacements, &elements, &names, NULL, NULL, NULL, NULL));
    CHECK(elements == 6 && types[5] == MPI_COUNT && displacements[5] == 40);
    CHECK(!MPI_T_enum_get_item(names, 3, &elements, name, &length) && !strcmp(name, "tag"));

    heard.thread = pthread_self(), heard.posted = performance("posted_receives", MPI_T_PVAR_CLASS_LEVEL);
    CHECK(!MPI_T_source_get_timestamp(0, &heard.time) && heard.time > 1e9 * MPI_Wtime() - 60e9);
    CHECK(!MPI_T_event_handle_alloc(index, NULL, MPI_INFO_NULL, &registration) && !MPI_T_event_set_dropped_handler(registration, on_drop));
    CHECK(!MPI_T_event_register_callback(registration, MPI_T_CB_REQUIRE_ASYNC_SIGNAL_SAFE, MPI_INFO_NULL, NULL, not_the_least_safe));
    CHECK(!MPI_T_event_register_callback(registration, MPI_T_CB_REQUIRE_MPI_RESTRICTED, MPI_INFO_NULL, &heard, on_event));
    MPI_Irecv(into, 3, MPI_INT, 0, 42, SELF, &request);
    CHECK(heard.tagged == 1 && MPI_T_event_get_source(heard.last, &index) == MPI_T_ERR_INVALID_HANDLE);
    MPI_Send(data, 3, MPI_INT, 0, 42, SELF);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(heard.tagged == 2 && heard.dropped == 0);

    /* One call with more events than the queue holds: each partition is a message of its own. */
    enum { MANY = 40000 };
    static char out[MANY], in[MANY];
    static int backwards[MANY];
    MPI_Request pair[2];
    MPI_Psend_init(out, MANY, 1, MPI_CHAR, 0, 0, SELF, MPI_INFO_NULL, &pair[0]);
    MPI_Precv_init(in, 1, MANY, MPI_CHAR, 0, 0, SELF, MPI_INFO_NULL, &pair[1]);
    MPI_Startall(2, pair);
    for (int i = 0; i < MANY; i++)
        backwards[i] = MANY - 1 - i;
    heard.seen = 0;
    MPI_Pready_list(MANY, backwards, pair[0]);
    MPI_Waitall(2, pair, MPI_STATUSES_IGNORE);
    CHECK(heard.dropped > 0 && heard.seen + heard.dropped == 2 * MANY);
    MPI_Request_free(&pair[0]);
    MPI_Request_free(&pair[1]);

    heard.seen = 0;
    CHECK(!MPI_T_event_handle_free(registration, &heard.freed, on_free) && heard.freed == 1);
    CHECK(!MPI_T_event_handle_alloc(0, NULL, MPI_INFO_NULL, &registration));
    CHECK(!MPI_T_event_register_callback(registration, MPI_T_CB_REQUIRE_NONE, MPI_INFO_NULL, NULL, free_itself));
    shift();
    CHECK(heard.seen == 0 && heard.freed == 2);
}

int main(void)
{
    int provided, value, length;
    char text[MPI_MAX_ERROR_STRING];
    CHECK(MPI_T_cvar_get_num(&value) == MPI_T_ERR_NOT_INITIALIZED);
    CHECK(!MPI_Error_string(MPI_T_ERR_NOT_INITIALIZED, text, &length) && strstr(text, "MPI_T_init_thread"));
    CHECK(!MPI_T_init_thread(MPI_THREAD_MULTIPLE, &provided) && provided == MPI_THREAD_MULTIPLE);
    CHECK(!MPI_T_init_thread(MPI_THREAD_SINGLE, &provided) && !MPI_T_finalize() && !MPI_T_pvar_session_create(&session));
    lists();
    MPI_T_cvar_handle eager = control("eager");
    CHECK(!MPI_T_cvar_read(eager, &value) && value == -1 && !MPI_T_cvar_write(eager, &(int){0}));
    CHECK(MPI_T_cvar_write(eager, &(int){2 << 20}) == MPI_T_ERR_INVALID && !MPI_T_cvar_read(eager, &value) && value == 0);
    CHECK(MPI_T_cvar_write(control("unexpected"), &value) == MPI_T_ERR_CVAR_SET_NEVER);
    MPI_T_pvar_handle frames = performance("frames_sent", MPI_T_PVAR_CLASS_COUNTER);
    CHECK(!MPI_T_pvar_start(session, frames) && value_of(frames) == 0);

    begin(MPI_THREAD_SINGLE);
    CHECK(!is_eager() && !MPI_T_cvar_write(eager, &(int){-1}) && is_eager());
    counters();
    events();
    unsigned long long before = value_of(frames);
    end();

    CHECK(before > 0 && value_of(frames) >= before);
    CHECK(!MPI_T_cvar_handle_free(&eager) && MPI_T_cvar_read(eager, &value) == MPI_T_ERR_INVALID_HANDLE);
    CHECK(!MPI_T_pvar_session_free(&session) && MPI_T_pvar_start(session, frames) == MPI_T_ERR_INVALID_SESSION);
    CHECK(!MPI_T_finalize() && MPI_T_finalize() == MPI_T_ERR_NOT_INITIALIZED);
}
