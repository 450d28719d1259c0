// MPI_Ialltoallw in place gives wrong data if the parts have different datatypes of one signature.
// mpicc intelmpi-ialltoallw-types.c && mpiexec -n 3 ./a.out
//
// Input: 30 ints for each of 3 ranks, as 5 groups of 6 or as single ints. Observed: wrong ints.
// Right: none.
//
// MPI 4.1, "All-to-All Scatter/Gather": only the type signatures of two ranks' parts must be equal.
#include <mpi.h>
#include <stdio.h>

enum { RANKS = 3, GROUP = 6, INTS = 30 };

int main(void) {
    int rank, wrong = 0, data[RANKS][INTS], counts[RANKS], offsets[RANKS];
    MPI_Datatype group, types[RANKS];
    MPI_Request request;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Type_contiguous(GROUP, MPI_INT, &group);
    MPI_Type_commit(&group);
    for (int peer = 0; peer < RANKS; peer++) {
        int grouped = peer == (rank + 2) % RANKS;
        types[peer] = grouped ? group : MPI_INT;
        counts[peer] = grouped ? INTS / GROUP : INTS;
        offsets[peer] = peer * sizeof data[0];
        for (int i = 0; i < INTS; i++) data[peer][i] = 1000 * rank + 100 * peer + i;
    }
    MPI_Ialltoallw(MPI_IN_PLACE, counts, offsets, types, data, counts, offsets, types, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int peer = 0; peer < RANKS; peer++)
        for (int i = 0; i < INTS; i++) wrong += data[peer][i] != 1000 * peer + 100 * rank + i;
    printf("rank %d: got %d wrong ints, want 0\n", rank, wrong);
    MPI_Type_free(&group);
    MPI_Finalize();
    return wrong != 0;
}
