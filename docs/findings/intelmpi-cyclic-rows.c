// A distributed array holds the wrong elements if its rows are dealt cyclically,
// in blocks of more than one, and each row is divided among the processes.
// mpicc intelmpi-cyclic-rows.c && mpiexec -n 1 ./a.out
//
// Input: a 2×2 darray, cyclic(2) × block on 1×2 processes; in Fortran's order, block × cyclic(2) on
// 2×1. Observed: elements 0, 1. Right: 0, 2.
//
// MPI 4.1, 5.1.4: each dimension is a type whose extent is the whole of that dimension.
#include <mpi.h>
#include <stdio.h>

int main(void) {
    // Of a 2x2 array in C's order, process 0 of a 1x2 grid has the first column.
    int sizes[] = {2, 2}, distributions[] = {MPI_DISTRIBUTE_CYCLIC, MPI_DISTRIBUTE_BLOCK};
    int blocks[] = {2, MPI_DISTRIBUTE_DFLT_DARG}, grid[] = {1, 2};
    int elements[] = {0, 1, 2, 3}, got[] = {-1, -1};
    MPI_Datatype column;
    MPI_Init(NULL, NULL);
    MPI_Type_create_darray(2, 0, 2, sizes, distributions, blocks, grid, MPI_ORDER_C, MPI_INT, &column);
    MPI_Type_commit(&column);
    MPI_Sendrecv(elements, 1, column, 0, 0, got, 2, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    printf("got the elements %d and %d, want 0 and 2\n", got[0], got[1]);
    MPI_Type_free(&column);
    MPI_Finalize();
    return got[0] != 0 || got[1] != 2;
}
