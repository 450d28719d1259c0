// MPI_Get_elements miscounts a short message if the receiver's type is nested
// and has basic types of several sizes.
// mpicc mpich-get-elements-nested.c && mpiexec -n 1 ./a.out
//
// Input: MPI_Get_elements for a short message into a struct of a struct of chars, and ints. Observed:
// 10. Right: 4.
//
// MPI 4.1, 5.1.11: MPI_Get_elements returns the number of basic elements received.
#include <mpi.h>
#include <stdio.h>

int main(void) {
    struct { char name[2]; int values[3]; } in;
    struct { char name[2]; int values[2]; } out = {"a", {1, 2}};
    int elements;
    MPI_Aint places[] = {0, 4};
    MPI_Datatype types[] = {MPI_DATATYPE_NULL, MPI_INT}, shorter, longer;
    MPI_Status status;
    MPI_Init(NULL, NULL);
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 1}, (MPI_Datatype[]){MPI_CHAR, MPI_CHAR}, &types[0]);
    MPI_Type_create_struct(2, (int[]){1, 2}, places, types, &shorter);
    MPI_Type_create_struct(2, (int[]){1, 3}, places, types, &longer);
    MPI_Type_commit(&shorter);
    MPI_Type_commit(&longer);
    MPI_Sendrecv(&out, 1, shorter, 0, 0, &in, 1, longer, 0, 0, MPI_COMM_SELF, &status);
    MPI_Get_elements(&status, longer, &elements);
    printf("got %d elements, want 4\n", elements);
    MPI_Finalize();
    return elements != 4;
}
