// A struct ignores the markers of a resized member: it spans all members, and is padded.
// mpicc mpich-sticky-markers.c && mpiexec -n 1 ./a.out
//
// Input: a struct of an int resized to 6 bytes, and a char at 8. Observed: extent 12. Right: 6.
//
// MPI 4.1, 5.1.6: if a type map has markers, they alone give its bounds.
#include <mpi.h>
#include <stdio.h>

int main(void) {
    int lengths[] = {1, 1};
    MPI_Aint places[] = {0, 8}, lb, extent;
    MPI_Datatype types[2] = {MPI_DATATYPE_NULL, MPI_CHAR}, t;
    MPI_Init(NULL, NULL);
    MPI_Type_create_resized(MPI_INT, 0, 6, &types[0]);
    MPI_Type_create_struct(2, lengths, places, types, &t);
    MPI_Type_get_extent(t, &lb, &extent);
    printf("got the extent %ld, want 6\n", (long)extent);
    MPI_Finalize();
    return extent != 6;
}
