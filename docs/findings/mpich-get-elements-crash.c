// MPI_Get_elements divides by zero for a struct of two basic types of one size.
// mpicc mpich-get-elements-crash.c && mpiexec -n 1 ./a.out
//
// Input: MPI_Get_elements with a struct of a float and an int. Observed: SIGFPE. Right: 2.
//
// MPI 4.1, 5.1.11: it returns the number of basic elements received.
#include <mpi.h>
#include <stdio.h>

int main(void) {
    struct { float x; int label; } out = {1, 2}, in;
    int lengths[] = {1, 1}, elements;
    MPI_Aint places[] = {0, sizeof(float)};
    MPI_Datatype types[] = {MPI_FLOAT, MPI_INT}, point;
    MPI_Status status;
    MPI_Init(NULL, NULL);
    MPI_Type_create_struct(2, lengths, places, types, &point);
    MPI_Type_commit(&point);
    MPI_Sendrecv(&out, 1, point, 0, 0, &in, 1, point, 0, 0, MPI_COMM_SELF, &status);
    MPI_Get_elements(&status, point, &elements);
    printf("got %d elements, want 2\n", elements);
    MPI_Finalize();
    return elements != 2;
}
