// A cyclic distributed array in which a process has less than one block has wrong
// true bounds, and MPI_Get_elements fails on a short message into it.
// mpicc mpich-cyclic-remnant.c && mpiexec -n 1 ./a.out
//
// Input: a cyclic darray of which a process has less than one block. Observed: true lower bound 48;
// MPI_Get_elements aborts (4.0.2) or is undefined (5.0.2). Right: 56; 3.
//
// MPI 4.1, 5.1.8 and 5.1.11.
#include <mpi.h>
#include <stdio.h>

int main(void) {
    // Process 1 of 2 gets elements 3 and 4 of 5, in blocks of 3.
    int size = 5, distribution = MPI_DISTRIBUTE_CYCLIC, block = 3, processes = 2, elements;
    double out[3] = {0}, in[2][5][2];
    MPI_Aint lb, extent;
    MPI_Datatype second, element, array;
    MPI_Status status;
    MPI_Init(NULL, NULL);
    MPI_Type_create_indexed_block(1, 1, (int[]){1}, MPI_DOUBLE, &second);
    MPI_Type_create_resized(second, 0, 16, &element);
    MPI_Type_create_darray(2, 1, 1, &size, &distribution, &block, &processes, MPI_ORDER_C, element, &array);
    MPI_Type_commit(&array);
    MPI_Type_get_true_extent(array, &lb, &extent);
    printf("got the true lower bound %ld and extent %ld, want 56 and 24\n", (long)lb, (long)extent);
    fflush(stdout);
    MPI_Sendrecv(out, 3, MPI_DOUBLE, 0, 0, in, 2, array, 0, 0, MPI_COMM_SELF, &status);
    MPI_Get_elements(&status, array, &elements);
    printf("got %d elements, want 3\n", elements);
    MPI_Finalize();
    return lb != 56 || extent != 24 || elements != 3;
}
