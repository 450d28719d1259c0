// MPI_Reduce with a commutative user operator gives wrong sums, at some sizes,
// on a double that is resized to 32 bytes.
// mpicc intelmpi-padded-sum.c && mpiexec -n 2 ./a.out
//
// The sizes are above 4 KiB of data: 1 sum of 513 is wrong, and 513 of 1025. Only some seeds of
// hpcbench check draw such a case.
//
// MPI 4.1, "Reduce": user-defined operators may operate on general, derived datatypes, one element at
// a time.
#include <mpi.h>
#include <stdio.h>

enum { MOST = 4097 };

typedef struct { double value, padding[3]; } padded;

static padded send[MOST], recv[MOST];

static void add(void *in, void *inout, int *n, MPI_Datatype *type) {
    for (int i = 0; i < *n; i++) ((padded *)inout)[i].value += ((padded *)in)[i].value;
}

int main(void) {
    int rank, ranks, failed = 0;
    MPI_Datatype type;
    MPI_Op op;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Type_create_resized(MPI_DOUBLE, 0, sizeof(padded), &type);
    MPI_Type_commit(&type);
    MPI_Op_create(add, 1, &op);
    // The library picks its algorithm by the size.
    for (int n = 2; n <= MOST; n = 2 * n - 1) {
        int wrong = 0;
        for (int i = 0; i < n; i++) send[i].value = n + i;
        MPI_Reduce(send, recv, n, type, op, 0, MPI_COMM_WORLD);
        for (int i = 0; i < n && rank == 0; i++) wrong += recv[i].value != ranks * (n + i);
        if (rank == 0) printf("got %d wrong sums of %d, want 0\n", wrong, n);
        failed |= wrong != 0;
    }
    MPI_Op_free(&op);
    MPI_Type_free(&type);
    MPI_Finalize();
    return failed;
}
