#include <complex.h>
#include <wchar.h>

#include "check.h"

static void sizes(void)
{
    struct { MPI_Datatype type; size_t extent; } known[] = {
        {MPI_LONG, sizeof(long)}, {MPI_WCHAR, sizeof(wchar_t)}, {MPI_C_BOOL, sizeof(_Bool)},
        {MPI_LONG_DOUBLE, sizeof(long double)}, {MPI_C_LONG_DOUBLE_COMPLEX, sizeof(long double complex)},
        {MPI_SHORT_INT, sizeof(struct { short a; int b; })}, {MPI_LONG_DOUBLE_INT, sizeof(struct { long double a; int b; })},
        {MPI_INTEGER16, 16},
    };
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        MPI_Aint lb, extent;
        MPI_Type_get_extent(known[i].type, &lb, &extent);
        CHECK(lb == 0 && extent == known[i].extent);
    }
}

static void decoding(void)
{
    MPI_Datatype column, pair, part;
    int ints[3], n[3], combiner, bytes;
    MPI_Type_vector(3, 1, 4, MPI_INT, &column);
    MPI_Type_contiguous_c(2, column, &pair);
    MPI_Type_free(&column);

    MPI_Count large[4], count;
    MPI_Type_get_envelope_c(pair, &large[0], &large[1], &large[2], &large[3], &combiner);
    CHECK(combiner == MPI_COMBINER_CONTIGUOUS && large[0] == 0 && large[2] == 1 && large[3] == 1);
    MPI_Type_get_contents_c(pair, 0, 0, 1, 1, NULL, NULL, &count, &part);
    MPI_Type_free(&pair);
    MPI_Type_get_envelope(part, &n[0], &n[1], &n[2], &combiner);
    CHECK(count == 2 && combiner == MPI_COMBINER_VECTOR && n[0] == 3 && n[1] == 0 && n[2] == 1);
    MPI_Type_get_contents(part, 3, 0, 1, ints, NULL, &column);
    CHECK(ints[0] == 3 && ints[1] == 1 && ints[2] == 4 && column == MPI_INT);
    MPI_Type_size(part, &bytes);
    CHECK(bytes == 12);
    MPI_Type_free(&part);
}

static void absolute_addresses(void)
{
    int a = rank, position = 0;
    double b = rank + 0.5;
    char packed[12];
    MPI_Aint at[2];
    MPI_Datatype both;
    MPI_Get_address(&a, &at[0]);
    MPI_Get_address(&b, &at[1]);
    MPI_Type_create_struct(2, (int[]){1, 1}, at, (MPI_Datatype[]){MPI_INT, MPI_DOUBLE}, &both);
    MPI_Type_commit(&both);
    MPI_Pack(MPI_BOTTOM, 1, both, packed, sizeof packed, &position, WORLD);
    MPI_Sendrecv(packed, position, MPI_PACKED, next, 0, MPI_BOTTOM, 1, both, previous, 0, WORLD, MPI_STATUS_IGNORE);
    CHECK(position == 12 && a == previous && b == previous + 0.5);

    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    CHECK(class_of(MPI_Pack(&a, 1, MPI_INT, packed, sizeof packed, &position, WORLD)) == MPI_ERR_TRUNCATE);
    MPI_Type_free(&both);
}

static void external32(void)
{
    struct { long double x; long n; float complex z; } out = {-1.5L, -2, 1 + 2 * I}, in = {0};
    unsigned char want[28] = {0xbf, 0xff, 0x80, [16] = 0xff, 0xff, 0xff, 0xfe, 0x3f, 0x80, 0, 0, 0x40}, got[28];
    MPI_Aint position = 0, bytes;
    MPI_Datatype type;
    MPI_Type_create_struct(3, (int[]){1, 1, 1}, (MPI_Aint[]){0, 16, 24}, (MPI_Datatype[]){MPI_LONG_DOUBLE, MPI_LONG, MPI_C_COMPLEX}, &type);
    MPI_Type_commit(&type);
    MPI_Pack_external_size("external32", 1, type, &bytes);
    MPI_Pack_external("external32", &out, 1, type, got, sizeof got, &position);
    CHECK(bytes == 28 && position == 28 && !memcmp(got, want, 28));
    position = 0;
    MPI_Unpack_external("external32", got, sizeof got, &position, &in, 1, type);
    CHECK(in.x == out.x && in.n == out.n && in.z == out.z);
}

int main(void)
{
    begin(MPI_THREAD_SINGLE);
    sizes();
    decoding();
    absolute_addresses();
    external32();
    return end();
}
