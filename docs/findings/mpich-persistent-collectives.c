// Three persistent collectives leave wrong data. The argument is gather, scatter or allgather.
// mpicc mpich-persistent-collectives.c && mpiexec -n 2 ./a.out gather
//
// Input: one int for each of 2 ranks, and two starts of the request with different data.
// Observed: MPI_Gather_init delivers nothing from the first start on. MPI_Scatter_init and
// MPI_Allgather_init are right the first time, and wrong the second.
//
// MPI 4.1, "Persistent Collective Operations": a request may be started any number of times,
// and each start does what the nonblocking call would.
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    int rank, wrong = 0, send[2], recv[2];
    int gathers = !strcmp(argv[1], "gather"), scatters = !strcmp(argv[1], "scatter");
    MPI_Request request;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (gathers)
        MPI_Gather_init(send, 1, MPI_INT, recv, 1, MPI_INT, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    else if (scatters)
        MPI_Scatter_init(send, 1, MPI_INT, recv, 1, MPI_INT, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    else
        MPI_Allgather_init(send, 1, MPI_INT, recv, 1, MPI_INT, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    for (int start = 1; start <= 2; start++) {
        send[0] = 10 * start + rank;
        send[1] = 10 * start + 1;
        recv[0] = recv[1] = -1;
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        int results = scatters ? 1 : gathers && rank > 0 ? 0 : 2;
        for (int i = 0; i < results; i++) {
            int want = 10 * start + (scatters ? rank : i);
            printf("start %d, rank %d: got %d, want %d\n", start, rank, recv[i], want);
            wrong += recv[i] != want;
        }
    }
    MPI_Request_free(&request);
    MPI_Finalize();
    return wrong != 0;
}
