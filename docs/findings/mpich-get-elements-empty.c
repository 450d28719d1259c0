// MPI_Get_elements fails on a whole message if the receiver's struct has a member without data.
// mpicc mpich-get-elements-empty.c && mpiexec -n 1 ./a.out
//
// Input: two structs of a double and an empty type. Observed: 1, or MPI_UNDEFINED. Right: 2.
//
// MPI 4.1, 5.1.11: MPI_Get_elements returns the number of basic elements received.
#include <mpi.h>
#include <stdio.h>

int main(void) {
    double out[] = {1, 2}, in[2];
    int elements;
    MPI_Datatype types[] = {MPI_DOUBLE, MPI_DATATYPE_NULL}, both;
    MPI_Status status;
    MPI_Init(NULL, NULL);
    MPI_Type_contiguous(0, MPI_CHAR, &types[1]);
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 0}, types, &both);
    MPI_Type_commit(&both);
    MPI_Sendrecv(out, 2, MPI_DOUBLE, 0, 0, in, 2, both, 0, 0, MPI_COMM_SELF, &status);
    MPI_Get_elements(&status, both, &elements);
    printf("got %d elements, want 2\n", elements);
    MPI_Type_free(&both);
    MPI_Type_free(&types[1]);
    MPI_Finalize();
    return elements != 2;
}
