// A distributed array of a type without data is refused.
// mpicc openmpi-empty-darray.c && mpiexec -n 1 ./a.out
//
// Input: a darray of a type without data. Observed: MPI_ERR_TYPE. Right: a type.
//
// MPI 4.1, 5.1.4 puts no condition on the old type.
#include <mpi.h>
#include <stdio.h>

int main(void) {
    int size = 10, distribution = MPI_DISTRIBUTE_BLOCK, block = MPI_DISTRIBUTE_DFLT_DARG, processes = 1;
    MPI_Datatype nothing, element, array;
    MPI_Init(NULL, NULL);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    MPI_Type_contiguous(0, MPI_INT, &nothing);
    MPI_Type_create_resized(nothing, 0, 0, &element);
    int code = MPI_Type_create_darray(1, 0, 1, &size, &distribution, &block, &processes, MPI_ORDER_C, element, &array);
    printf("got the code %d, want MPI_SUCCESS\n", code);
    MPI_Finalize();
    return code != MPI_SUCCESS;
}
