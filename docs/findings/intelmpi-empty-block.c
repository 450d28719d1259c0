// A struct is padded to the alignment of a type of which it has no element.
// mpicc intelmpi-empty-block.c && mpiexec -n 1 ./a.out
//
// Input: a struct of no doubles and one char. Observed: extent 8. Right: 1.
//
// MPI 4.1, 5.1: ε aligns the extent for the types in the type map, and a block of no elements adds
// none.
#include <mpi.h>
#include <stdio.h>

int main(void) {
    MPI_Aint lb, extent;
    MPI_Datatype type;
    MPI_Init(NULL, NULL);
    MPI_Type_create_struct(2, (int[]){0, 1}, (MPI_Aint[]){0, 0}, (MPI_Datatype[]){MPI_DOUBLE, MPI_CHAR}, &type);
    MPI_Type_get_extent(type, &lb, &extent);
    printf("got the extent %ld, want 1\n", (long)extent);
    MPI_Type_free(&type);
    MPI_Finalize();
    return extent != 1;
}
