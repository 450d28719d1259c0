// MPI_Ialltoallw in place hangs if all the counts of one rank are 0, and those of
// another are not. An alarm ends the job after two seconds.
// mpicc openmpi-ialltoallw-idle-rank.c && mpiexec -n 2 ./a.out
//
// Input: rank 1 has one int for itself, and all other counts are 0. Observed: rank 1 waits
// for an empty message that rank 0 never sends.
//
// MPI 4.1, "All-to-All Scatter/Gather": a count is any non-negative integer.
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
    int rank, data = 7;
    MPI_Request request;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int counts[2] = {0, rank}, offsets[2] = {0, 0};
    MPI_Datatype types[2] = {MPI_INT, MPI_INT};
    alarm(2);
    MPI_Ialltoallw(MPI_IN_PLACE, counts, offsets, types, &data, counts, offsets, types, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    alarm(0);
    printf("rank %d: got %d, want 7\n", rank, data);
    MPI_Finalize();
    return data != 7;
}
