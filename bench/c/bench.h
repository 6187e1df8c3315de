/* xmpi-bench for any MPI library: the same cases, arguments and output. The Go files in
 * cmd/xmpi-bench say what each case measures. */
#include <mpi.h>
#include <stddef.h>

#define WORLD MPI_COMM_WORLD

enum { ARENA = 64 << 20, MAX_BYTES = 16 << 20, FIRST_TAG = 10, CACHE_LINE = 64 };

/* A case runs so many iterations on every rank, and returns the seconds that they took on rank 0. */
struct bench_case {
    const char *name;
    double (*run)(int bytes, int iterations);
};

/* Each list ends with a null name. */
extern const struct bench_case latency_cases[], stream_cases[], collective_cases[], onesided_cases[], file_cases[];

extern int rank, ranks, last;
extern char *out; /* holds the pattern, and is never written */
extern char *in;

/* party reports whether this rank takes part in two-party cases. */
static inline int party(void) { return rank == 0 || rank == last; }
static inline void signal_to(int to, int tag) { MPI_Send(NULL, 0, MPI_BYTE, to, tag, WORLD); }
static inline void await(int from, int tag) { MPI_Recv(NULL, 0, MPI_BYTE, from, tag, WORLD, MPI_STATUS_IGNORE); }

double now(void);
void sort(double *values, int count);
void require(int ok);
/* require_patterns checks so many slots of in, if this rank is the receiver. */
void require_patterns(int receiver, int slots, size_t bytes);
/* require_filled reads every cache line of data, which memset has given that value. */
void require_filled(const char *data, int bytes, int value);
void limit(int bytes, int most);
void free_window(void);
