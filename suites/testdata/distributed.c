// A profiling library. It has the one fault that the variable MUTANT names.
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

static int is(const char *name, MPI_Comm comm) {
    const char *mutant = getenv("MUTANT");
    int rank, size;
    PMPI_Comm_rank(comm, &rank);
    PMPI_Comm_size(comm, &size);
    return mutant && strcmp(mutant, name) == 0 && rank > 0 && rank == size - 1;
}

// idles reports whether a function does nothing on any rank, as it does in nine
// calls of ten once it is warm.
static int idles(const char *function) {
    static int calls;
    const char *mutant = getenv("MUTANT");
    return mutant && strcmp(mutant, function) == 0 && ++calls > 8 && calls % 10 != 0;
}

int MPI_Scatterv(const void *out, const int outs[], const int outs_at[], MPI_Datatype out_type,
                 void *in, int count, MPI_Datatype in_type, int root, MPI_Comm comm) {
    int size; // a rank may be alone in its row or its column
    PMPI_Comm_size(comm, &size);
    return size > 1 && idles(__func__) ? MPI_SUCCESS : PMPI_Scatterv(out, outs, outs_at, out_type, in, count, in_type, root, comm);
}

int MPI_Alltoallv(const void *out, const int outs[], const int outs_at[], MPI_Datatype out_type,
                  void *in, const int ins[], const int ins_at[], MPI_Datatype in_type, MPI_Comm comm) {
    if (idles(__func__)) return MPI_SUCCESS;
    int code = PMPI_Alltoallv(out, outs, outs_at, out_type, in, ins, ins_at, in_type, comm), size;
    PMPI_Type_size(in_type, &size);
    if (is("repeated-key", comm) && ins[0] > 1000) memcpy(in, (char *)in + size, size);
    if (is("lost-element", comm) && ins[0] > 100) memset((char *)in + ins_at[0] * size, 0, size);
    return code;
}

int MPI_Exscan(const void *out, void *in, int count, MPI_Datatype t, MPI_Op op, MPI_Comm comm) {
    if (idles(__func__)) return MPI_SUCCESS;
    int code = PMPI_Exscan(out, in, count, t, op, comm);
    if (is("flipped-carry", comm)) *(char *)in ^= 1;
    return code;
}

int MPI_Allreduce(const void *out, void *in, int count, MPI_Datatype t, MPI_Op op, MPI_Comm comm) {
    if (idles(__func__)) return MPI_SUCCESS;
    int code = PMPI_Allreduce(out, in, count, t, op, comm);
    if (is("flipped-fold", comm)) *(char *)in ^= 1;
    return code;
}
