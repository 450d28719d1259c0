// MPI_Alltoall of short shares on many ranks goes wrong if the two sides have different
// datatypes of one signature.
// mpicc openmpi-alltoall-types.c && mpiexec --oversubscribe -n 16 ./a.out
//
// Each rank sends every second int, one to each rank, and receives plain ints. Open MPI writes the
// result with the gaps of the send type, and so also past the end of the receive buffer. It does so
// where it chooses Bruck's algorithm, which OMPI_MCA_coll_tuned_use_dynamic_rules=1 and
// OMPI_MCA_coll_tuned_alltoall_algorithm=3 force on fewer ranks.
// Upstream mended it in open-mpi/ompi#10488.
//
// MPI 4.1, "All-to-All Scatter/Gather": the type signatures of the two sides must be equal, and
// "the type maps may be different".
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int rank, size, wrong = 0, outside = 0;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    MPI_Datatype every_second;
    MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &every_second);
    MPI_Type_commit(&every_second);

    // The second half of recv is no part of the call.
    int *send = calloc(2 * size, sizeof *send), *recv = calloc(2 * size, sizeof *recv);
    for (int i = 0; i < size; i++) send[2 * i] = 1 + rank * size + i;
    MPI_Alltoall(send, 1, every_second, recv, 1, MPI_INT, MPI_COMM_WORLD);

    for (int i = 0; i < size; i++) {
        wrong += recv[i] != 1 + i * size + rank;
        outside += recv[size + i] != 0;
    }
    if (rank == 0) printf("%d of %d ints are wrong, and %d are written past the end; want 0 and 0\n", wrong, size, outside);
    MPI_Type_free(&every_second);
    MPI_Finalize();
    return wrong || outside;
}
