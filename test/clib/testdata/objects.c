/* What datatypes, windows and sessions carry: attributes, names, hints and error handlers. */
#include "check.h"

static int deleted, handled;

static int type_deleted(MPI_Datatype t, int key, void *value, void *state) { return deleted += *(int *)value, 0; }
static int win_deleted(MPI_Win w, int key, void *value, void *state) { return deleted += *(int *)value, 0; }
static void win_failed(MPI_Win *w, int *code, ...) { handled = class_of(*code); }
static void session_failed(MPI_Session *s, int *code, ...) { handled = class_of(*code); }

static int says(MPI_Info info, const char *key, const char *want)
{
    char value[32];
    int flag;
    MPI_Info_get(info, key, sizeof value - 1, value, &flag);
    return flag && !strcmp(value, want);
}

static void infos(void)
{
    char key[MPI_MAX_INFO_KEY];
    int n, length, flag;
    MPI_Info info, copy;
    MPI_Info_create(&info);
    MPI_Info_set(info, "first", "1");
    MPI_Info_set(info, "second", "two");
    MPI_Info_dup(info, &copy);
    MPI_Info_delete(copy, "first");
    MPI_Info_get_nkeys(copy, &n);
    MPI_Info_get_nthkey(copy, 0, key);
    MPI_Info_get_valuelen(copy, key, &length, &flag);
    CHECK(n == 1 && !strcmp(key, "second") && flag && length == 3 && says(info, "first", "1"));
}

static void datatype(void)
{
    char name[MPI_MAX_OBJECT_NAME];
    int key, one = 1, *value, flag, length;
    MPI_Datatype t, copy;
    MPI_Type_contiguous(2, MPI_INT, &t);
    MPI_Type_set_name(t, "pair");
    MPI_Type_get_name(t, name, &length);
    CHECK(length == 4 && !strcmp(name, "pair"));
    MPI_Type_create_keyval(MPI_TYPE_DUP_FN, type_deleted, &key, NULL);
    MPI_Type_set_attr(t, key, &one);
    MPI_Type_dup(t, &copy);
    MPI_Type_delete_attr(t, key);
    MPI_Type_get_attr(copy, key, &value, &flag);
    CHECK(flag && value == &one && deleted == 1);
    MPI_Type_free_keyval(&key);
    MPI_Type_free(&copy);
    CHECK(key == MPI_KEYVAL_INVALID && deleted == 2);
}

static void window(void)
{
    char name[MPI_MAX_OBJECT_NAME];
    int key, ten = 10, *value, flag, length;
    void *memory;
    MPI_Errhandler handler, found;
    MPI_Info info;
    MPI_Win w;
    MPI_Alloc_mem(64, MPI_INFO_NULL, &memory);
    MPI_Win_create(memory, 64, 1, MPI_INFO_NULL, WORLD, &w);
    MPI_Win_set_name(w, "halo");
    MPI_Win_get_name(w, name, &length);
    CHECK(length == 4 && !strcmp(name, "halo"));

    MPI_Info_create(&info);
    MPI_Info_set(info, "accumulate_ordering", "none");
    MPI_Win_set_info(w, info);
    MPI_Win_get_info(w, &info);
    CHECK(says(info, "accumulate_ordering", "none"));

    MPI_Win_create_errhandler(win_failed, &handler);
    MPI_Win_set_errhandler(w, handler);
    MPI_Win_get_errhandler(w, &found);
    MPI_Win_call_errhandler(w, MPI_ERR_OTHER);
    CHECK(found == handler && handled == MPI_ERR_OTHER);

    deleted = 0;
    MPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, win_deleted, &key, NULL);
    MPI_Win_set_attr(w, key, &ten);
    MPI_Win_delete_attr(w, key);
    MPI_Win_get_attr(w, key, &value, &flag);
    CHECK(!flag && deleted == 10);
    MPI_Win_free_keyval(&key);
    MPI_Win_free(&w);
    MPI_Free_mem(memory);
}

static void session(void)
{
    char name[MPI_MAX_PSET_NAME_LEN];
    int n, length = sizeof name;
    MPI_Errhandler handler, found;
    MPI_Info info;
    MPI_Session s;
    MPI_Session_create_errhandler(session_failed, &handler);
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &s);
    MPI_Session_set_errhandler(s, handler);
    MPI_Session_get_errhandler(s, &found);
    MPI_Session_call_errhandler(s, MPI_ERR_ARG);
    CHECK(found == handler && handled == MPI_ERR_ARG);
    MPI_Session_get_num_psets(s, MPI_INFO_NULL, &n);
    MPI_Session_get_nth_pset(s, MPI_INFO_NULL, 0, &length, name);
    MPI_Session_get_pset_info(s, name, &info);
    CHECK(n == 2 && !strcmp(name, "mpi://WORLD") && says(info, "mpi_size", "3"));
    MPI_Session_get_info(s, &info);
    CHECK(says(info, "thread_level", "MPI_THREAD_MULTIPLE"));
    MPI_Session_finalize(&s);
}

int main(void)
{
    begin(MPI_THREAD_SINGLE);
    infos();
    datatype();
    window();
    session();
    return end();
}
