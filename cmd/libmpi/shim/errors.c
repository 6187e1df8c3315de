/* Error codes and their texts.
 *
 * A code is its class, and above that the place of its text among the recent ones. It stays below
 * the smaller MPI_ERR_LASTCODE. The program's own classes and codes come after that. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "shim.h"

enum { CLASS_BITS = 7, RECENT = 126 };

/* A class or code that the program added. */
struct own_code {
    int class;
    int codes; /* of a class */
    char text[ERROR_BYTES];
};

struct {
    struct {
        int code;
        char text[ERROR_BYTES];
    } recent[RECENT + 1];
    int last_place;
    struct table own;
} errors SHARED(errors);

static const char *describe_class(int class)
{
#define DESCRIBE(known, text) \
    if (class == known)       \
        return text;
    ERROR_CLASSES(DESCRIBE)
    return NULL;
}

static struct own_code *find_own(int code) { return table_find(&errors.own, code - (MPI_ERR_LASTCODE + 1L)); }

int encode_error(int class, const char *text)
{
    lock();
    int place = errors.last_place = errors.last_place % RECENT + 1;
    int code = errors.recent[place].code = place << CLASS_BITS | class;
    store_string(errors.recent[place].text, ERROR_BYTES, text);
    unlock();
    return code;
}

int describe_error(int code, char text[ERROR_BYTES])
{
    int class = code & ((1 << CLASS_BITS) - 1), place = code >> CLASS_BITS;
    const char *class_text = describe_class(class);
    lock();
    struct own_code *own = find_own(code);
    if (own) {
        store_string(text, ERROR_BYTES, own->text);
        class = own->class;
    } else if (place > 0 && place <= RECENT && errors.recent[place].code == code) {
        store_string(text, ERROR_BYTES, errors.recent[place].text);
    } else if (place >= 0 && place <= RECENT && class_text) {
        store_string(text, ERROR_BYTES, class_text);
    } else if (describe_class(code)) { /* the standard ABI numbers the tool interface's from 1001 */
        store_string(text, ERROR_BYTES, describe_class(code));
        class = code;
    } else {
        class = code >= 0 && code <= MPI_ERR_LASTCODE ? code : -1;
        snprintf(text, ERROR_BYTES, class < 0 ? "unknown error code %d" : "error %d", code);
    }
    unlock();
    return class;
}

int fail(const char *function, int class, const char *format, ...)
{
    char text[ERROR_BYTES];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    if (forked()) /* only Go knows which handler applies */
        DIE(class, "%s: %s: %s", function, describe_class(class), text);
    return enter(NUMBER_MPIX_Raise, (long[]){(long)function, class, (long)text});
}

TWINS(int, MPI_Error_class, (int code, int *errorclass))
{
    char text[ERROR_BYTES];
    REQUIRE(errorclass);
    int class = describe_error(code, text);
    if (class < 0)
        return FAIL(MPI_ERR_ARG, "%s", text);
    *errorclass = class;
    return 0;
}

TWINS(int, MPI_Error_string, (int code, char *string, int *length))
{
    char text[ERROR_BYTES];
    REQUIRE(string);
    REQUIRE(length);
    describe_error(code, text);
    *length = store_string(string, MPI_MAX_ERROR_STRING, text);
    return 0;
}

/* MPI_LASTUSEDCODE is the largest class. The caller holds the lock. */
static void publish_last_used(void)
{
    int last = MPI_ERR_LASTCODE;
    for (int i = 0; i < errors.own.length; i++) {
        struct own_code *own = errors.own.slots[i];
        if (own && own->class > last)
            last = own->class;
    }
    status.last_used_code = last;
}

/* Returns a new code of a class, or a new class if that is negative. */
static int add(int class)
{
    int first = MPI_ERR_LASTCODE + 1;
    struct own_code *own = resize(NULL, sizeof *own);
    lock();
    struct own_code *own_class = find_own(class);
    if (own_class)
        own_class->codes++;
    int code = first + table_add(&errors.own, own);
    *own = (struct own_code){.class = class < 0 ? code : class};
    if (class < 0)
        publish_last_used();
    unlock();
    return code;
}

TWINS(int, MPI_Add_error_class, (int *errorclass))
{
    REQUIRE(errorclass);
    *errorclass = add(-1);
    return 0;
}

TWINS(int, MPI_Add_error_code, (int class, int *code))
{
    char text[ERROR_BYTES];
    REQUIRE(code);
    if (class < 0 || describe_error(class, text) != class)
        return FAIL(MPI_ERR_ARG, "%d is no error class", class);
    *code = add(class);
    return 0;
}

static int not_added(const char *function, int code)
{
    return fail(function, MPI_ERR_ARG, "the program did not add the error code %d", code);
}

static int set_string(const char *function, int code, const char *text)
{
    lock();
    struct own_code *own = find_own(code);
    if (own)
        store_string(own->text, ERROR_BYTES, text);
    unlock();
    return own ? 0 : not_added(function, code);
}

TWINS(int, MPI_Add_error_string, (int code, const char *string))
{
    REQUIRE(string);
    return set_string(FUNCTION, code, string);
}

TWINS(int, MPI_Remove_error_string, (int code)) { return set_string(FUNCTION, code, ""); }

static int remove_code(const char *function, int code)
{
    lock();
    struct own_code *own = find_own(code);
    bool unused = own && !own->codes && !own->text[0];
    if (unused) {
        table_remove(&errors.own, code - (MPI_ERR_LASTCODE + 1));
        struct own_code *own_class = find_own(own->class);
        if (own_class)
            own_class->codes--;
        if (own->class == code)
            publish_last_used();
    }
    unlock();
    if (!own)
        return not_added(function, code);
    if (!unused)
        return fail(function, MPI_ERR_ARG, "%d still has a string or codes", code);
    free(own);
    return 0;
}

TWINS(int, MPI_Remove_error_class, (int class)) { return remove_code(FUNCTION, class); }
TWINS(int, MPI_Remove_error_code, (int code)) { return remove_code(FUNCTION, code); }
