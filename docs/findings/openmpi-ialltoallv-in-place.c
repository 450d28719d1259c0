// MPI_Ialltoallv in place sends the wrong part, if an empty part lies between two
// long ones in its schedule. With an argument, the program calls MPI_Ialltoallw.
// mpicc openmpi-ialltoallv-in-place.c && mpiexec -n 4 ./a.out
//
// Input: rank 1 swaps 100,000 ints with each of ranks 0 and 3. Observed: rank 0 gets the
// ints that were meant for rank 3. Right: its own.
//
// MPI 4.1, "All-to-All Scatter/Gather": in place, the data to be sent is taken from recvbuf
// and replaced by the received data, and a count may be 0.
#include <mpi.h>
#include <stdio.h>

enum { RANKS = 4, N = 100000 };

static const int swaps[RANKS][RANKS] = {{1, 1, 0, 0}, {1, 1, 0, 1}, {0, 0, 1, 0}, {0, 1, 0, 1}};

int main(int argc, char **argv) {
    static int data[RANKS][N];
    int rank, wrong = 0, counts[RANKS], displacements[RANKS], offsets[RANKS];
    MPI_Datatype types[RANKS];
    MPI_Request request;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int peer = 0; peer < RANKS; peer++) {
        counts[peer] = swaps[rank][peer] * N;
        displacements[peer] = peer * N;
        offsets[peer] = peer * N * sizeof(int);
        types[peer] = MPI_INT;
        for (int i = 0; i < N; i++) data[peer][i] = 10 * rank + peer;
    }
    if (argc > 1)
        MPI_Ialltoallw(MPI_IN_PLACE, counts, offsets, types, data, counts, offsets, types, MPI_COMM_WORLD, &request);
    else
        MPI_Ialltoallv(MPI_IN_PLACE, counts, displacements, MPI_INT, data, counts, displacements, MPI_INT, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int peer = 0; peer < RANKS; peer++)
        for (int i = 0; i < counts[peer]; i++) wrong += data[peer][i] != 10 * peer + rank;
    printf("rank %d: got %d wrong ints, want 0\n", rank, wrong);
    MPI_Finalize();
    return wrong != 0;
}
