// MPI_Get_elements fails on a whole message if the receiver's type is a
// distributed array that has basic types of several sizes.
// mpicc mpich-get-elements-darray.c && mpiexec -n 1 ./a.out
//
// Input: MPI_Get_elements for a whole message into a darray of 2 structs of an int and a char.
// Observed: an abort (4.0.2) or MPI_UNDEFINED (5.0.2). Right: 4.
//
// MPI 4.1, 5.1.11: MPI_Get_elements returns the number of basic elements received.
#include <mpi.h>
#include <stdio.h>

int main(void) {
    struct { int value; char name; } in[2], out[2] = {{1, 'a'}, {2, 'b'}};
    int size = 2, distribution = MPI_DISTRIBUTE_BLOCK, block = MPI_DISTRIBUTE_DFLT_DARG, processes = 1, elements;
    MPI_Datatype element, array;
    MPI_Status status;
    MPI_Init(NULL, NULL);
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 4}, (MPI_Datatype[]){MPI_INT, MPI_CHAR}, &element);
    MPI_Type_create_darray(1, 0, 1, &size, &distribution, &block, &processes, MPI_ORDER_C, element, &array);
    MPI_Type_commit(&array);
    MPI_Sendrecv(out, 1, array, 0, 0, in, 1, array, 0, 0, MPI_COMM_SELF, &status);
    MPI_Get_elements(&status, array, &elements);
    printf("got %d elements, want 4\n", elements);
    MPI_Finalize();
    return elements != 4;
}
