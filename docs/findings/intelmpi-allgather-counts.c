// MPI_Allgather goes wrong, at middling sizes, if the two sides count in
// different datatypes of one signature.
// mpicc intelmpi-allgather-counts.c && mpiexec -n 2 ./a.out
//
// Input: MPI_Allgather on 2 ranks of 300 pairs of ints, received as 600 ints. Observed: 900 wrong
// ints. Right: none.
//
// MPI 4.1, "Gather-to-all": only the type signatures of the two sides must be equal.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { PAIRS = 300, INTS = 2 * PAIRS };

int main(void) {
    int rank, ranks, wrong = 0, mine[INTS];
    MPI_Datatype pair;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int *all = calloc(ranks * INTS, sizeof(int));
    for (int i = 0; i < INTS; i++) mine[i] = rank * INTS + i;
    MPI_Type_contiguous(2, MPI_INT, &pair);
    MPI_Type_commit(&pair);
    MPI_Allgather(mine, PAIRS, pair, all, INTS, MPI_INT, MPI_COMM_WORLD);
    for (int i = 0; i < ranks * INTS; i++) wrong += all[i] != i;
    printf("rank %d: got %d wrong ints, want 0\n", rank, wrong);
    MPI_Type_free(&pair);
    MPI_Finalize();
    return wrong != 0;
}
