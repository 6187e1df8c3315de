#include <setjmp.h>

#include "check.h"

static char deleted[8];

static int note(MPI_Comm comm, int key, void *value, void *state)
{
    int finalized;
    MPI_Finalized(&finalized);
    CHECK(!finalized);
    strcat(deleted, value);
    return MPI_SUCCESS;
}

static int refuse(MPI_Comm comm, int key, void *state, void *in, void *out, int *flag) { return MPI_ERR_NAME; }

static void attributes(void)
{
    int first, second, refusing, flag, *limit;
    char *value;
    MPI_Comm dup;
    MPI_Comm_get_attr(WORLD, MPI_TAG_UB, &limit, &flag);
    CHECK(flag && *limit == 2147483647);

    MPI_Comm_create_keyval(MPI_COMM_DUP_FN, note, &first, NULL);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, note, &second, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, first, "a");
    MPI_Comm_set_attr(MPI_COMM_SELF, second, "b");
    MPI_Comm_dup(MPI_COMM_SELF, &dup);
    MPI_Comm_get_attr(dup, second, &value, &flag);
    CHECK(!flag);
    int again = first;
    MPI_Comm_free_keyval(&first);
    MPI_Comm_free_keyval(&again); /* harmless while attributes use it */
    MPI_Comm_free(&dup);
    CHECK(first == MPI_KEYVAL_INVALID && !strcmp(deleted, "a"));

    MPI_Comm_create_keyval(refuse, MPI_COMM_NULL_DELETE_FN, &refusing, NULL);
    MPI_Comm_set_attr(WORLD, refusing, (void *)1);
    dup = WORLD;
    CHECK(MPI_Comm_dup(WORLD, &dup) == MPI_ERR_NAME && dup == MPI_COMM_NULL);
    MPI_Comm_delete_attr(WORLD, refusing);
    CHECK(class_of(MPI_Type_set_attr(MPI_INT, refusing, NULL)) == MPI_ERR_KEYVAL);
}

static jmp_buf recovery;

static void jump(MPI_Comm *comm, int *code, ...)
{
    CHECK(*comm == WORLD);
    longjmp(recovery, *code);
}

static void errors(void)
{
    char text[MPI_MAX_ERROR_STRING];
    int class, code, length, flag, *last;
    code = MPI_Send(NULL, 0, MPI_INT, 99, 0, WORLD);
    MPI_Error_string(code, text, &length);
    CHECK(class_of(code) == MPI_ERR_RANK && strstr(text, "MPI_Send"));

    MPI_Add_error_class(&class);
    MPI_Add_error_code(class, &code);
    MPI_Add_error_string(code, "mine");
    MPI_Error_string(code, text, &length);
    MPI_Comm_get_attr(WORLD, MPI_LASTUSEDCODE, &last, &flag);
    CHECK(class_of(code) == class && !strcmp(text, "mine") && length == 4 && *last == class);

    CHECK(class_of(MPI_Remove_error_class(class)) == MPI_ERR_ARG);
    MPI_Remove_error_string(code);
    MPI_Remove_error_code(code);
    CHECK(MPI_Remove_error_class(class) == MPI_SUCCESS && *last == MPI_ERR_LASTCODE);

    MPI_Comm_get_name(MPI_COMM_NULL, text, &length);
    CHECK(!strcmp(text, "MPI_COMM_NULL"));
    MPI_Type_get_name(MPI_C_FLOAT_COMPLEX, text, &length);
    CHECK(!strcmp(text, "MPI_C_COMPLEX"));

    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(jump, &handler);
    MPI_Comm_set_errhandler(WORLD, handler);
    MPI_Errhandler_free(&handler);
    if (!(code = setjmp(recovery)))
        MPI_Send(NULL, 0, MPI_INT, size, 0, WORLD);
    CHECK(class_of(code) == MPI_ERR_RANK);
}

static void info_before_init(void)
{
    MPI_Info info;
    char value[4];
    int length = sizeof value, flag;
    MPI_Info_create(&info);
    MPI_Info_set(info, "key", "a long value");
    MPI_Info_get_string(info, "key", &length, value, &flag);
    CHECK(flag && length == 13 && !strcmp(value, "a l"));
    CHECK(MPI_Info_fromint(MPI_Info_toint(info)) == info);
    MPI_Info_free(&info);
}

int main(void)
{
    info_before_init();
    begin(MPI_THREAD_FUNNELED);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    attributes();
    errors();
    end();
    CHECK(!strcmp(deleted, "aba"));
}
