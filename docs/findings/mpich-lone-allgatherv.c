// MPI_Allgatherv of a long part on one rank ignores the displacement.
// mpicc mpich-lone-allgatherv.c && mpiexec -n 1 ./a.out
//
// Input: 100,000 ints at displacement 1. Observed: they arrive at displacement 0.
//
// MPI 4.1, "Gather-to-all": the block from process j is placed at displs[j].
#include <mpi.h>
#include <stdio.h>

enum { N = 100000 };

int main(void) {
    static int mine[N], all[1 + N];
    int wrong = 0, count = N, displacement = 1;
    MPI_Init(NULL, NULL);
    for (int i = 0; i < N; i++) mine[i] = 1 + i;
    MPI_Allgatherv(mine, N, MPI_INT, all, &count, &displacement, MPI_INT, MPI_COMM_SELF);
    for (int i = 0; i <= N; i++) wrong += all[i] != i;
    printf("got %d wrong ints, want 0\n", wrong);
    MPI_Finalize();
    return wrong != 0;
}
