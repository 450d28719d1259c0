// A member without data counts towards the true extent of a struct.
// mpicc mpich-empty-member.c && mpiexec -n 1 ./a.out
//
// Input: a struct of a char, and an empty vector at 100. Observed: true extent 100. Right: 1.
//
// MPI 4.1, 5.1.8: true bounds are those of the entries with data.
#include <mpi.h>
#include <stdio.h>

int main(void) {
    int lengths[] = {1, 1};
    MPI_Aint places[] = {0, 100}, lb, extent;
    MPI_Datatype types[2] = {MPI_CHAR}, one;
    MPI_Init(NULL, NULL);
    MPI_Type_vector(0, 1, 1, MPI_CHAR, &types[1]);
    MPI_Type_create_struct(2, lengths, places, types, &one);
    MPI_Type_get_true_extent(one, &lb, &extent);
    printf("got the true extent %ld, want 1\n", (long)extent);
    MPI_Finalize();
    return extent != 1;
}
