// MPI_Gather writes outside a buffer of its own if the data of the datatype does
// not start at its origin. Here it lies 64 MiB further on, so that the write faults.
// mpicc intelmpi-displaced-gather.c && mpiexec -n 2 ./a.out
//
// Input: MPI_Gather on 2 ranks, at some sizes, of a type whose data does not start at its origin.
// Observed: SIGSEGV, or a corrupt heap. Right: the data.
// A gather into MPI_BOTTOM, whose data lies at an address, crashes too.
//
// MPI 4.1, "Gather": it acts as a send and a receive with those types would.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { SKIPPED = 1 << 24, N = 1024 }; // ints

int main(void) {
    int rank, ranks, wrong = 0;
    MPI_Datatype type;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int *mine = calloc(SKIPPED + N, sizeof(int)), *all = calloc(SKIPPED + ranks * N, sizeof(int));
    MPI_Type_create_indexed_block(1, 1, (int[]){SKIPPED}, MPI_INT, &type);
    MPI_Type_commit(&type);
    // The library picks its algorithm by the size.
    for (int n = 1; n <= N; n *= 2) {
        for (int i = 0; i < n; i++) mine[SKIPPED + i] = rank * n + i;
        for (int root = 0; root < ranks; root++) MPI_Gather(mine, n, type, all, n, type, root, MPI_COMM_WORLD);
        for (int i = 0; i < ranks * n; i++) wrong += all[SKIPPED + i] != i;
    }
    printf("rank %d: got %d wrong ints, want 0\n", rank, wrong);
    MPI_Type_free(&type);
    MPI_Finalize();
    return wrong != 0;
}
