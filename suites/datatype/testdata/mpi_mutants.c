// A profiling library with the one fault that the variable MUTANT names. The
// mutant "legal" has none: it uses freedoms that the standard gives.
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

static int is(const char *name) {
    const char *mutant = getenv("MUTANT");
    return mutant && strcmp(mutant, name) == 0;
}

static int size_of(MPI_Datatype t) {
    int size;
    PMPI_Type_size(t, &size);
    return size;
}

static MPI_Aint extent_of(MPI_Datatype t) {
    MPI_Aint lb, extent;
    PMPI_Type_get_extent(t, &lb, &extent);
    return extent;
}

static int has_gaps(MPI_Datatype t) { return extent_of(t) > size_of(t); }

static int ranks_of(MPI_Comm comm) {
    int ranks;
    PMPI_Comm_size(comm, &ranks);
    return ranks;
}

// The last derived type that was committed and has not been freed.
static MPI_Datatype committed = MPI_DATATYPE_NULL;

// A type that is built on the committed one, and whether that one has been freed since.
static struct { MPI_Datatype parent, child; int orphaned; } family;

int MPI_Type_commit(MPI_Datatype *t) {
    committed = *t;
    return PMPI_Type_commit(t);
}

int MPI_Type_free(MPI_Datatype *t) {
    if (*t == committed) committed = MPI_DATATYPE_NULL;
    if (*t == family.child) family.orphaned = 1;
    if (*t == family.parent) memset(&family, 0, sizeof family);
    return PMPI_Type_free(t);
}

int MPI_Type_vector(int count, int length, int stride, MPI_Datatype old, MPI_Datatype *t) {
    int on_committed = old == committed;
    if (is("committed-child") && on_committed) stride = length;
    int code = PMPI_Type_vector(count, length, stride, old, t);
    if (on_committed) family.parent = *t, family.child = old, family.orphaned = 0;
    return code;
}

int MPI_Type_create_hvector(int count, int length, MPI_Aint stride, MPI_Datatype old, MPI_Datatype *t) {
    if (is("rounded-stride") && size_of(old) == 2) stride &= ~1;
    return PMPI_Type_create_hvector(count, length, stride, old, t);
}

int MPI_Type_create_subarray(int n, const int sizes[], const int parts[], const int starts[], int order, MPI_Datatype old, MPI_Datatype *t) {
    if (is("fortran-order") && n > 2) order = MPI_ORDER_C;
    if (is("seven-dimensions") && n > 7) n = 7;
    return PMPI_Type_create_subarray(n, sizes, parts, starts, order, old, t);
}

int MPI_Type_get_true_extent(MPI_Datatype t, MPI_Aint *lb, MPI_Aint *extent) {
    return is("true-extent") ? PMPI_Type_get_extent(t, lb, extent) : PMPI_Type_get_true_extent(t, lb, extent);
}

int MPI_Pack(const void *in, int count, MPI_Datatype t, void *out, int size, int *position, MPI_Comm comm) {
    int start = *position, code = PMPI_Pack(in, count, t, out, size, position, comm);
    if (is("freed-child") && t == family.parent && family.orphaned) memset((char *)out + start, 0, *position - start);
    if (is("huge-pack") && *position > 32 << 20) ((char *)out)[32 << 20] ^= 1;
    if (is("aligned-position")) *position += -*position & 3;
    if (is("pair-with-gap") && t == MPI_SHORT_INT) memcpy((char *)out + start, in, *position - start);
    for (int at = start; is("positive-zero") && t == MPI_DOUBLE && at < *position; at += 8)
        if (memcmp((char *)out + at, &(double){-0.0}, 8) == 0) memset((char *)out + at, 0, 8);
    if (is("ignored-position") && start > 0) memmove(out, (char *)out + start, *position - start);
    return code;
}

int MPI_Unpack(const void *in, int size, int *position, void *out, int count, MPI_Datatype t, MPI_Comm comm) {
    if (is("restarted-unpack") && *position > 0) in = (const char *)in - *position;
    return PMPI_Unpack(in, size, position, out, count, t, comm);
}

int MPI_Ssend(const void *data, int count, MPI_Datatype t, int dest, int tag, MPI_Comm comm) {
    if (is("long-synchronous") && has_gaps(t) && count > 8192) count--;
    return PMPI_Ssend(data, count, t, dest, tag, comm);
}

int MPI_Recv(void *data, int count, MPI_Datatype t, int source, int tag, MPI_Comm comm, MPI_Status *status) {
    MPI_Aint extent = extent_of(t);
    int code = PMPI_Recv(data, count, t, source, tag, comm, status), whole = count;
    if (status != MPI_STATUS_IGNORE) PMPI_Get_count(status, t, &whole);
    if (is("cleared-padding") && extent == size_of(t) + 8 && count > 4096) ((char *)data)[4096 * extent - 1] = 0;
    if (is("cleared-rest") && has_gaps(t) && whole >= 0 && whole < count) ((char *)data)[whole * extent] = 0;
    return code;
}

int MPI_Get_count(const MPI_Status *status, MPI_Datatype t, int *count) {
    int code = PMPI_Get_count(status, t, count), bytes;
    PMPI_Get_count(status, MPI_BYTE, &bytes);
    if (is("rounded-count") && *count == MPI_UNDEFINED) *count = bytes / size_of(t);
    return code;
}

int MPI_Get_elements(const MPI_Status *status, MPI_Datatype t, int *elements) {
    int code = PMPI_Get_elements(status, t, elements), count;
    PMPI_Get_count(status, t, &count);
    if (is("partial-elements") && count == MPI_UNDEFINED) *elements = MPI_UNDEFINED;
    return code;
}

int MPI_Type_contiguous(int count, MPI_Datatype old, MPI_Datatype *t) {
    if (is("never-empty") && count == 0) count = 1;
    if (is("short-backwards") && count > 2 && extent_of(old) < 0) count--;
    return PMPI_Type_contiguous(count, old, t);
}

int MPI_Type_create_resized(MPI_Datatype old, MPI_Aint lb, MPI_Aint extent, MPI_Datatype *t) {
    return PMPI_Type_create_resized(old, is("narrow-bound") ? (int)lb : lb, extent, t);
}

int MPI_Type_create_indexed_block(int n, int length, const int places[], MPI_Datatype old, MPI_Datatype *t) {
    if (is("nearly-vector") && n > 4) {
        int step = places[1] - places[0], *even = malloc(n * sizeof *even);
        for (int i = 0; i < n; i++) even[i] = places[0] + i * step;
        int code = PMPI_Type_create_indexed_block(n, length, even[2] == places[2] && even[n - 1] == places[n - 1] ? even : places, old, t);
        free(even);
        return code;
    }
    return PMPI_Type_create_indexed_block(n, length, places, old, t);
}

int MPI_Type_create_hindexed(int n, const int lengths[], const MPI_Aint places[], MPI_Datatype old, MPI_Datatype *t) {
    return PMPI_Type_create_hindexed(is("long-list") && n > 1000 ? n - 1 : n, lengths, places, old, t);
}

int MPI_Type_create_struct(int n, const int lengths[], const MPI_Aint places[], const MPI_Datatype olds[], MPI_Datatype *t) {
    for (int i = 1; i < n - 1; i++)
        if (is("ends-at-empty") && size_of(olds[i]) == 0) n = i;
    if (is("lookalike") && n == 2 && has_gaps(olds[0]) && size_of(olds[0]) == size_of(olds[1]) && extent_of(olds[0]) == extent_of(olds[1]))
        return PMPI_Type_create_hindexed(n, lengths, places, olds[0], t);
    if (is("handle-twice") && n == 2 && olds[0] == olds[1] && has_gaps(olds[0])) n = 1;
    return PMPI_Type_create_struct(n, lengths, places, olds, t);
}

int MPI_Type_size_x(MPI_Datatype t, MPI_Count *size) {
    int code = PMPI_Type_size_x(t, size);
    if (is("narrow-size")) *size = (unsigned)*size;
    return code;
}

int MPI_Pack_size(int count, MPI_Datatype t, MPI_Comm comm, int *size) {
    int code = PMPI_Pack_size(count, t, comm, size);
    if (is("little-room") && has_gaps(t) && count > 1) --*size;
    if (is("legal")) *size += 37;
    return code;
}

int MPI_Send(const void *data, int count, MPI_Datatype t, int dest, int tag, MPI_Comm comm) {
    long bytes = (long)count * size_of(t);
    if (is("size-window") && count > 1 && has_gaps(t) && bytes > 44000 && bytes < 50000) count--;
    if (is("null-is-empty") && data == MPI_BOTTOM) count = 0;
    if (is("short-packed") && t == MPI_PACKED) count--;
    return (is("legal") ? PMPI_Ssend : PMPI_Send)(data, count, t, dest, tag, comm);
}

int MPI_Irecv(void *data, int count, MPI_Datatype t, int source, int tag, MPI_Comm comm, MPI_Request *request) {
    if (is("posted-as-bytes") && has_gaps(t)) count *= size_of(t), t = MPI_BYTE;
    return PMPI_Irecv(data, count, t, source, tag, comm, request);
}

int MPI_Bcast(void *data, int count, MPI_Datatype t, int root, MPI_Comm comm) {
    return PMPI_Bcast(data, is("long-bcast") && has_gaps(t) && count > 4096 ? count - 1 : count, t, root, comm);
}

int MPI_Allgather(const void *send, int sent, MPI_Datatype from, void *recv, int count, MPI_Datatype to, MPI_Comm comm) {
    int code = PMPI_Allgather(send, sent, from, recv, count, to, comm);
    if (is("many-ranks") && ranks_of(comm) >= 7 && count > 0) {
        MPI_Aint first, span;
        PMPI_Type_get_true_extent(to, &first, &span);
        ((char *)recv)[6 * count * extent_of(to) + first] ^= 1;
    }
    return code;
}
