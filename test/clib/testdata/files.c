/* MPI-IO, on three ranks. */
#include <signal.h>
#include <sys/fsuid.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "check.h"

#define IGNORE MPI_STATUS_IGNORE

static char dir[] = "/tmp/xmpi-files-XXXXXX", path[64];

static MPI_File create(int mode)
{
    MPI_File file;
    CHECK(MPI_File_open(WORLD, path, mode | MPI_MODE_CREATE | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file) == MPI_SUCCESS);
    return file;
}

static int count_of(MPI_Status *status, MPI_Datatype type)
{
    int count;
    MPI_Get_count(status, type, &count);
    return count;
}

/* Whether the file is these bytes, once all ranks have written. */
static int stored(const void *bytes, size_t n)
{
    char found[256];
    MPI_Barrier(WORLD);
    FILE *stream = fopen(path, "r");
    int same = fread(found, 1, sizeof found, stream) == n && !memcmp(found, bytes, n);
    fclose(stream);
    MPI_Barrier(WORLD);
    return same;
}

/* The ranks take elements in turn. The file must keep the type that is freed here. */
static void interleave(MPI_File file, MPI_Datatype etype, const char *datarep)
{
    MPI_Datatype filetype;
    MPI_Type_create_subarray(1, &size, (int[]){1}, &rank, MPI_ORDER_C, etype, &filetype);
    MPI_Type_commit(&filetype);
    CHECK(MPI_File_set_view(file, 0, etype, filetype, datarep, MPI_INFO_NULL) == MPI_SUCCESS);
    MPI_Type_free(&filetype);
}

/* Each form moves one int, and the n-th has the value 10n plus the rank. */
#define EVERY_FORM(verb, v)                                                          \
    do {                                                                             \
        MPI_Request requests[4];                                                     \
        MPI_Status statuses[10];                                                     \
        MPI_File_##verb(file, v, 1, MPI_INT, statuses + 4);                          \
        MPI_File_##verb##_all(file, v + 1, 1, MPI_INT, statuses + 5);                \
        MPI_File_##verb##_all_begin(file, v + 2, 1, MPI_INT);                        \
        MPI_File_##verb##_all_end(file, v + 2, statuses + 6);                        \
        MPI_File_i##verb(file, v + 3, 1, MPI_INT, requests);                         \
        MPI_File_i##verb##_all(file, v + 4, 1, MPI_INT, requests + 1);               \
        MPI_File_i##verb##_at(file, 9, v + 9, 1, MPI_INT, requests + 2);             \
        MPI_File_i##verb##_at_all(file, 8, v + 8, 1, MPI_INT, requests + 3);         \
        MPI_File_##verb##_at_c(file, 7, v + 7, 1, MPI_INT, statuses + 7);            \
        MPI_File_##verb##_at_all(file, 6, v + 6, 1, MPI_INT, statuses + 8);          \
        MPI_File_##verb##_at_all_begin(file, 5, v + 5, 1, MPI_INT);                  \
        MPI_File_##verb##_at_all_end(file, v + 5, statuses + 9);                     \
        MPI_Waitall(4, requests, statuses);                                          \
        for (int i = 0; i < 10; i++) CHECK(count_of(statuses + i, MPI_INT) == 1);    \
    } while (0)

static void forms(void)
{
    MPI_File file = create(MPI_MODE_RDWR);
    int own[10], back[12] = {0}, all[30];
    for (int i = 0; i < 30; i++) all[i] = i / 3 * 10 + i % 3, own[i / 3] = i / 3 * 10 + rank;
    interleave(file, MPI_INT, "native");
    EVERY_FORM(write, own);
    CHECK(MPI_File_sync(file) == MPI_SUCCESS && stored(all, sizeof all));
    MPI_Offset at;
    MPI_File_get_position(file, &at);
    CHECK(at == 5);
    MPI_File_get_byte_offset(file, at, &at);
    CHECK(at == 4 * (15 + rank));
    MPI_File_seek(file, -10, MPI_SEEK_END);
    EVERY_FORM(read, back);
    CHECK(!memcmp(back, own, sizeof own));

    MPI_Status status;
    CHECK(MPI_File_read_all(file, back, 12, MPI_INT, &status) == MPI_SUCCESS && count_of(&status, MPI_INT) == 5);
    CHECK(class_of(MPI_File_read_all_end(file, back, IGNORE)) == MPI_ERR_IO);

    MPI_Datatype etype, filetype;
    MPI_Aint lb, extent;
    char datarep[MPI_MAX_DATAREP_STRING];
    MPI_File_get_view(file, &at, &etype, &filetype, datarep);
    MPI_Type_get_extent(filetype, &lb, &extent);
    CHECK(at == 0 && etype == MPI_INT && extent == 12 && !strcmp(datarep, "native"));
    MPI_Type_free(&filetype);
    CHECK(MPI_File_fromint(MPI_File_toint(file)) == file);
    CHECK(MPI_File_close(&file) == MPI_SUCCESS && file == MPI_FILE_NULL && access(path, F_OK));
}

static void shared_pointer(void)
{
    MPI_File file = create(MPI_MODE_WRONLY | MPI_MODE_SEQUENTIAL);
    MPI_Request request;
    MPI_File_write_ordered(file, "abc", rank + 1, MPI_CHAR, IGNORE);
    MPI_File_set_view(file, MPI_DISPLACEMENT_CURRENT, MPI_CHAR, MPI_CHAR, "native", MPI_INFO_NULL);
    MPI_File_write_shared(file, "-", 1, MPI_CHAR, IGNORE);
    MPI_File_iwrite_shared(file, "-", 1, MPI_CHAR, &request);
    MPI_Wait(&request, IGNORE);
    MPI_File_write_ordered_begin(file, "xyz" + rank, 1, MPI_CHAR);
    MPI_File_write_ordered_end(file, "xyz" + rank, IGNORE);
    CHECK(stored("aababc------xyz", 15));
    CHECK(class_of(MPI_File_write(file, "a", 1, MPI_CHAR, IGNORE)) == MPI_ERR_UNSUPPORTED_OPERATION);

    MPI_File reader;
    char letter;
    MPI_File_open(WORLD, path, MPI_MODE_RDONLY, MPI_INFO_NULL, &reader);
    MPI_File_seek_shared(reader, -3, MPI_SEEK_END);
    MPI_File_read_ordered(reader, &letter, 1, MPI_CHAR, IGNORE);
    CHECK(letter == 'x' + rank && class_of(MPI_File_write(reader, "a", 1, MPI_CHAR, IGNORE)) == MPI_ERR_READ_ONLY);
    MPI_File_close(&reader);
    MPI_File_close(&file);
}

/* This representation stores an int as one digit. */
static int digit_extent(MPI_Datatype type, MPI_Aint *extent, void *state) { return *extent = 1, type != MPI_INT; }

static int to_digits(void *ints, MPI_Datatype type, int count, void *digits, MPI_Offset position, void *state)
{
    for (int i = 0; i < count; i++) {
        if (((int *)ints)[position + i] > 9)
            return MPI_ERR_OTHER;
        ((char *)digits)[i] = *(char *)state + ((int *)ints)[position + i];
    }
    return MPI_SUCCESS;
}

static int from_digits(void *ints, MPI_Datatype type, int count, void *digits, MPI_Offset position, void *state)
{
    for (int i = 0; i < count; i++) ((int *)ints)[position + i] = ((char *)digits)[i] - *(char *)state;
    return MPI_SUCCESS;
}

static void representations(void)
{
    MPI_File file = create(MPI_MODE_RDWR);
    MPI_Status status;
    MPI_Aint extent;
    long longs[2] = {rank - 1};
    interleave(file, MPI_LONG, "external32");
    MPI_File_get_type_extent(file, MPI_LONG, &extent);
    MPI_File_write_all(file, longs, 1, MPI_LONG, IGNORE);
    CHECK(extent == 4 && stored("\xff\xff\xff\xff\0\0\0\0\0\0\0\1", 12));
    longs[0] = 7;
    MPI_File_read_at(file, 0, longs, 2, MPI_LONG, &status);
    CHECK(longs[0] == rank - 1 && count_of(&status, MPI_LONG) == 1);

    MPI_File_set_size(file, 0);
    CHECK(class_of(MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "digits", MPI_INFO_NULL)) == MPI_ERR_UNSUPPORTED_DATAREP);
    CHECK(MPI_Register_datarep("digits", from_digits, to_digits, digit_extent, "0") == MPI_SUCCESS);
    CHECK(class_of(MPI_Register_datarep("digits", from_digits, to_digits, digit_extent, NULL)) == MPI_ERR_DUP_DATAREP);
    interleave(file, MPI_INT, "digits");
    MPI_File_write_all(file, (int[]){rank, 7 + rank}, 2, MPI_INT, IGNORE);
    CHECK(stored("012789", 6));
    int back[3] = {0};
    MPI_Request request;
    MPI_File_iread_at_all(file, 0, back, 3, MPI_INT, &request);
    MPI_Wait(&request, &status);
    CHECK(HOLDS(back, rank, 7 + rank, 0) && count_of(&status, MPI_INT) == 2);
    CHECK(class_of(MPI_File_write_all(file, (int[]){8 + rank}, 1, MPI_INT, IGNORE)) == MPI_ERR_CONVERSION);
    MPI_File_close(&file);
}

static int says(int code, int class, const char *name)
{
    char text[MPI_MAX_ERROR_STRING];
    int length;
    MPI_Error_string(code, text, &length);
    return class_of(code) == class && strstr(text, name);
}

static void forgive(MPI_File *file, int *code, ...)
{
    CHECK(*file == MPI_FILE_NULL && class_of(*code) == MPI_ERR_NO_SUCH_FILE);
    *code = MPI_SUCCESS;
}

static void errors(void)
{
    MPI_File file;
    MPI_Request request;
    char missing[80], block[1000] = {0};
    sprintf(missing, "%s/missing/file", dir);
    CHECK(says(MPI_File_open(WORLD, missing, MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file), MPI_ERR_NO_SUCH_FILE, missing));
    CHECK(file == MPI_FILE_NULL && class_of(MPI_File_sync(file)) == MPI_ERR_FILE);
    CHECK(class_of(MPI_File_open(WORLD, path, MPI_MODE_RDONLY | MPI_MODE_CREATE, MPI_INFO_NULL, &file)) == MPI_ERR_AMODE);

    /* Only the last rank writes, and all hear of it. */
    CHECK(MPI_File_open(WORLD, "/dev/full", MPI_MODE_WRONLY, MPI_INFO_NULL, &file) == MPI_SUCCESS);
    CHECK(says(MPI_File_write_all(file, block, rank / 2, MPI_CHAR, IGNORE), MPI_ERR_NO_SPACE, "/dev/full"));
    MPI_File_iwrite_all(file, block, rank / 2, MPI_CHAR, &request);
    CHECK(says(MPI_Wait(&request, IGNORE), MPI_ERR_NO_SPACE, "/dev/full"));
    MPI_File_close(&file);

    /* The kernel writes half of the block, and returns no error for that. */
    struct rlimit old;
    file = create(MPI_MODE_RDWR);
    signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &old);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){sizeof block / 2, old.rlim_max});
    CHECK(says(MPI_File_write(file, block, sizeof block, MPI_CHAR, IGNORE), MPI_ERR_IO, path));
    setrlimit(RLIMIT_FSIZE, &old);

    MPI_File again;
    CHECK(says(MPI_File_open(WORLD, path, MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_RDWR, MPI_INFO_NULL, &again), MPI_ERR_FILE_EXISTS, path));
    chmod(path, 0);
    setfsuid(rank == 1 ? 65534 : geteuid()); /* no mode stops root */
    CHECK(says(MPI_File_open(WORLD, path, MPI_MODE_RDONLY, MPI_INFO_NULL, &again), MPI_ERR_ACCESS, path));
    setfsuid(geteuid());
    MPI_File_close(&file);

    MPI_Errhandler handler;
    MPI_File_create_errhandler(forgive, &handler);
    MPI_File_set_errhandler(MPI_FILE_NULL, handler);
    MPI_Errhandler_free(&handler);
    CHECK(MPI_File_delete(missing, MPI_INFO_NULL) == MPI_SUCCESS);
}

/* A rank that left a collective call early would meet the others' with its next one. */
static void mistakes_of_one_rank(void)
{
    MPI_File file = create(MPI_MODE_RDWR);
    MPI_Datatype loose;
    MPI_Request request;
    MPI_Type_contiguous(1, MPI_INT, &loose);
    MPI_Datatype type = rank == 1 ? loose : MPI_INT;
    int count = rank == 1 ? -1 : 1, got[3];
    CHECK(class_of(MPI_File_write_at_all(file, 0, &rank, count, MPI_INT, IGNORE)) == MPI_ERR_COUNT);
    CHECK(class_of(MPI_File_read_ordered(file, got, 1, type, IGNORE)) == MPI_ERR_TYPE);
    int code = MPI_File_iwrite_all(file, &rank, count, MPI_INT, &request);
    CHECK(class_of(rank == 1 ? code : MPI_Wait(&request, IGNORE)) == MPI_ERR_COUNT);
    CHECK(class_of(MPI_File_set_view(file, 0, MPI_INT, type, "native", MPI_INFO_NULL)) == MPI_ERR_TYPE);
    CHECK(class_of(MPI_File_set_view(file, 0, rank ? MPI_INT : MPI_DATATYPE_NULL, MPI_INT, "native", MPI_INFO_NULL)) == MPI_ERR_TYPE);
    CHECK(MPI_File_set_view(file, 0, MPI_INT, MPI_INT, rank ? "native" : "unknown", MPI_INFO_NULL) != MPI_SUCCESS);
    CHECK(MPI_File_write_at_all(file, rank * sizeof rank, &rank, 1, MPI_INT, IGNORE) == MPI_SUCCESS);
    CHECK(MPI_File_read_at_all(file, 0, got, 3, MPI_INT, IGNORE) == MPI_SUCCESS && HOLDS(got, 0, 1, 2));
    CHECK(MPI_File_close(&file) == MPI_SUCCESS);
    MPI_Type_free(&loose);
}

int main(void)
{
    begin(MPI_THREAD_SINGLE);
    CHECK(rank != 0 || mkdtemp(dir));
    MPI_Bcast(dir, sizeof dir, MPI_CHAR, 0, WORLD);
    sprintf(path, "%s/file", dir);
    forms();
    shared_pointer();
    representations();
    mistakes_of_one_rank();
    errors();
    MPI_Barrier(WORLD);
    CHECK(rank != 0 || !rmdir(dir));
    return end();
}
