// MPI_Pack takes an hvector for contiguous if its stride, in bytes, equals its block length.
// The entries overlap, which is allowed in a type that is only read.
// mpicc intelmpi-hvector-stride.c && mpiexec -n 1 ./a.out
//
// Input: MPI_Pack of an hvector whose stride in bytes equals its block length: 2 ints, 1 byte apart.
// Observed: offsets 0, 4. Right: 0, 1.
//
// MPI 4.1, 5.1.2: the stride of an hvector is in bytes.
#include <mpi.h>
#include <stdio.h>

int main(void) {
    unsigned char offsets[8] = {0, 1, 2, 3, 4, 5, 6, 7}, packed[8] = {0};
    int position = 0;
    MPI_Datatype type;
    MPI_Init(NULL, NULL);
    MPI_Type_create_hvector(2, 1, 1, MPI_INT, &type);
    MPI_Type_commit(&type);
    MPI_Pack(offsets, 1, type, packed, sizeof packed, &position, MPI_COMM_SELF);
    printf("got the offsets %d and %d, want 0 and 1\n", packed[0], packed[4]);
    MPI_Type_free(&type);
    MPI_Finalize();
    return packed[0] != 0 || packed[4] != 1;
}
