// The markers of a type without data are lost when the type is repeated.
// mpicc mpi-empty-markers.c && mpiexec -n 1 ./a.out
//
// Input: 3 of an empty type resized to 4 bytes. Observed: extent 0. Right: 12.
//
// MPI 4.1, 5.1.6 and 5.1.7: markers are entries of the type map, which constructors repeat.
#include <mpi.h>
#include <stdio.h>

int main(void) {
    MPI_Aint lb, extent;
    MPI_Datatype nothing, gap, gaps;
    MPI_Init(NULL, NULL);
    MPI_Type_create_struct(0, NULL, NULL, NULL, &nothing);
    MPI_Type_create_resized(nothing, 0, 4, &gap);
    MPI_Type_contiguous(3, gap, &gaps);
    MPI_Type_get_extent(gaps, &lb, &extent);
    printf("got the extent %ld, want 12\n", (long)extent);
    MPI_Finalize();
    return extent != 12;
}
