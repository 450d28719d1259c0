// A vector with a stride of -1 byte is packed as if its stride were +1.
// mpicc openmpi-stride-minus-one.c && mpiexec -n 1 ./a.out
//
// Input: a vector of 2 chars with stride −1. Observed: offsets 0, 1. Right: 0, −1.
//
// MPI 4.1, 5.1.2: block i starts at i·stride·extent.
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    char memory[] = "abc", packed[3] = "";
    int position = 0;
    MPI_Datatype backwards;
    MPI_Init(NULL, NULL);
    MPI_Type_vector(2, 1, -1, MPI_CHAR, &backwards);
    MPI_Type_commit(&backwards);
    MPI_Pack(memory + 1, 1, backwards, packed, 2, &position, MPI_COMM_SELF);
    printf("got %s, want ba\n", packed);
    MPI_Finalize();
    return strcmp(packed, "ba") != 0;
}
