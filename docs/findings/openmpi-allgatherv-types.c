// MPI_Allgatherv hangs if the ranks count in datatypes of one signature and of
// different sizes. An alarm ends the job after two seconds.
// mpicc openmpi-allgatherv-types.c && mpiexec -n 4 ./a.out
//
// Input: rank 0 sends 600 groups of 6 ints, and the others 3,600 ints. All receive ints.
// Observed: no rank returns. Open MPI chooses its algorithm by the size of the send type
// times the receive counts, so the ranks choose different ones.
//
// MPI 4.1, "Gather-to-all": only the type signatures of the two sides must be equal.
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

enum { RANKS = 4, GROUP = 6, GROUPS = 600, INTS = GROUP * GROUPS };

int main(void) {
    static int mine[INTS], all[RANKS * INTS];
    int rank, wrong = 0, counts[RANKS], displacements[RANKS];
    MPI_Datatype group;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Type_contiguous(GROUP, MPI_INT, &group);
    MPI_Type_commit(&group);
    for (int i = 0; i < INTS; i++) mine[i] = rank * INTS + i;
    for (int i = 0; i < RANKS; i++) {
        counts[i] = INTS;
        displacements[i] = i * INTS;
    }
    alarm(2);
    if (rank == 0)
        MPI_Allgatherv(mine, GROUPS, group, all, counts, displacements, MPI_INT, MPI_COMM_WORLD);
    else
        MPI_Allgatherv(mine, INTS, MPI_INT, all, counts, displacements, MPI_INT, MPI_COMM_WORLD);
    alarm(0);
    for (int i = 0; i < RANKS * INTS; i++) wrong += all[i] != i;
    printf("rank %d: got %d wrong ints, want 0\n", rank, wrong);
    MPI_Type_free(&group);
    MPI_Finalize();
    return wrong != 0;
}
