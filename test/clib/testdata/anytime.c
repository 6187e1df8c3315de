/* The functions that MPI allows at any time work without Go: before MPI_Init, and in a child of fork. */
#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

static int heard;

static void hear(MPI_Session *session, int *code, ...) { heard = *code; }

static void use_all(int initialized, int finalized)
{
    char text[MPI_MAX_LIBRARY_VERSION_STRING];
    int a, b, class, code;
    CHECK(!MPI_Initialized(&a) && a == initialized && !MPI_Finalized(&b) && b == finalized);
    CHECK(!MPI_Get_version(&a, &b) && a == MPI_VERSION && b == MPI_SUBVERSION);
    CHECK(!MPI_Get_library_version(text, &a) && !strncmp(text, "xmpi ", 5) && a == strlen(text));
    MPI_Abi_get_version(&a, &b);
#ifdef MPI_ABI
    CHECK(a == MPI_ABI_VERSION && b == MPI_ABI_SUBVERSION);
#else
    CHECK(a == -1 && b == -1);
#endif

    MPI_Info info, dup;
    MPI_Abi_get_info(&info);
    CHECK(!MPI_Info_get(info, "mpi_count_size", 9, text, &a) && a && !strcmp(text, "8"));
    MPI_Info_free(&info);
    MPI_Info_create_env(3, (char *[]){"solver", "-n", "2"}, &info);
    CHECK(!MPI_Info_get(info, "argv", 9, text, &a) && a && !strcmp(text, "-n 2"));
    MPI_Info_free(&info);
    MPI_Info_create(&info);
    MPI_Info_set(info, "first", "1");
    MPI_Info_set(info, "second", "2");
    MPI_Info_set(info, "third", "3");
    MPI_Info_set(info, "second", "two");
    MPI_Info_delete(info, "first");
    MPI_Info_dup(info, &dup);
    CHECK(!MPI_Info_free(&info) && info == MPI_INFO_NULL);
    CHECK(!MPI_Info_get_nkeys(dup, &a) && a == 2 && !MPI_Info_get_nthkey(dup, 0, text) && !strcmp(text, "second"));
    CHECK(!MPI_Info_get_valuelen(dup, "second", &a, &b) && b && a == 3);
    CHECK(!MPI_Info_get_string(dup, "first", &a, text, &b) && !b && a == 3);
    MPI_Info_free(&dup);

    MPI_Errhandler handler;
    MPI_Session_create_errhandler(hear, &handler);
    CHECK(!MPI_Errhandler_free(&handler) && handler == MPI_ERRHANDLER_NULL);

    MPI_Add_error_class(&class);
    MPI_Add_error_code(class, &code);
    MPI_Add_error_string(code, "mine");
    CHECK(class_of(code) == class && !MPI_Error_string(code, text, &a) && !strcmp(text, "mine"));
    CHECK(!MPI_Remove_error_string(code) && !MPI_Remove_error_code(code) && !MPI_Remove_error_class(class));
}

static int status_of(pid_t child)
{
    int status;
    CHECK(waitpid(child, &status, 0) == child && WIFEXITED(status));
    return WEXITSTATUS(status);
}

static void use_all_in_child(int finalized)
{
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        use_all(1, finalized);
        exit(finalized ? 0 : MPI_Finalize());
    }
    CHECK(status_of(child) == 0);
}

static atomic_bool forking = 1;

static void *use_meanwhile(void *unused)
{
    while (forking)
        use_all(1, 0);
    return NULL;
}

/* What was made without Go means the same to it. */
static void use_in_go(MPI_Info hints, MPI_Errhandler handler, int class)
{
    MPI_Session session;
    MPI_Session_init(MPI_INFO_NULL, handler, &session);
    MPI_Errhandler_free(&handler);
    MPI_Session_call_errhandler(session, class);
    CHECK(heard == class);
    MPI_Session_finalize(&session);

    MPI_Comm dup;
    char value[8];
    int flag, *last;
    MPI_Comm_dup_with_info(WORLD, hints, &dup);
    MPI_Comm_get_info(dup, &hints);
    CHECK(!MPI_Info_get(hints, "mpi_assert_no_any_tag", 7, value, &flag) && flag && !strcmp(value, "true"));
    MPI_Comm_get_attr(WORLD, MPI_LASTUSEDCODE, &last, &flag);
    CHECK(flag && *last == class);

    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    CHECK(class_of(MPI_Info_delete(hints, "absent")) == MPI_ERR_INFO_NOKEY);
    CHECK(class_of(MPI_Info_set(hints, "", "")) == MPI_ERR_INFO_KEY);
    CHECK(class_of(MPI_Initialized(NULL)) == MPI_ERR_ARG);
    MPI_Info stale_info = hints;
    MPI_Comm stale_comm = dup;
    MPI_Info_free(&hints);
    MPI_Comm_free(&dup);
    CHECK(class_of(MPI_Info_get_nkeys(stale_info, &flag)) == MPI_ERR_INFO);
    CHECK(class_of(MPI_Comm_set_info(WORLD, stale_info)) == MPI_ERR_INFO);
    CHECK(class_of(MPI_Comm_rank(stale_comm, &flag)) == MPI_ERR_COMM);
}

int main(void)
{
    MPI_Info hints;
    MPI_Errhandler handler;
    int class;
    use_all(0, 0);
    MPI_Info_create(&hints);
    MPI_Info_set(hints, "mpi_assert_no_any_tag", "true");
    MPI_Session_create_errhandler(hear, &handler);
    MPI_Add_error_class(&class);
    CHECK(system("grep -q libxmpi.so /proc/$PPID/maps") != 0);
    pid_t child = fork();
    if (child) /* a supervisor, whose child is the rank */
        return status_of(child);

    begin(MPI_THREAD_MULTIPLE);
    CHECK(system("grep -q libxmpi.so /proc/$PPID/maps") == 0);
    use_in_go(hints, handler, class);
    pthread_t thread;
    pthread_create(&thread, NULL, use_meanwhile, NULL);
    for (int i = 0; i < 100; i++)
        use_all_in_child(0);
    forking = 0;
    pthread_join(thread, NULL);

    child = fork();
    if (child == 0)
        exit(MPI_Barrier(WORLD));
    CHECK(status_of(child) == 1);
    MPI_Barrier(WORLD);
    end();
    fflush(stdout);
    use_all_in_child(1);
}
