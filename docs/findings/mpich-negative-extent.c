// Copies of a type with a negative extent are packed at another step than the
// extent that the library itself reports.
// mpicc mpich-negative-extent.c && mpiexec -n 1 ./a.out
//
// Input: 2 pairs of a struct resized to −2 bytes. Observed: offsets 0, −2, −4, −6, though the extent
// reads 0. Right: 0, −2, 0, −2.
//
// MPI 4.1, 5.1.11: element i starts at i·extent.
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    char memory[] = "abcdefghijklmnopq", packed[5] = "", *origin = memory + 8;
    int lengths[] = {0, 1}, position = 0;
    MPI_Aint places[] = {0, 0}, lb, extent;
    MPI_Datatype types[] = {MPI_INT, MPI_CHAR}, one, backwards, pair;
    MPI_Init(NULL, NULL);
    MPI_Type_create_struct(2, lengths, places, types, &one);
    MPI_Type_create_resized(one, 0, -2, &backwards);
    MPI_Type_contiguous(2, backwards, &pair);
    MPI_Type_commit(&pair);
    MPI_Type_get_extent(pair, &lb, &extent);
    MPI_Pack(origin, 2, pair, packed, 4, &position, MPI_COMM_SELF);
    char want[] = {origin[0], origin[-2], origin[extent], origin[extent - 2], 0};
    printf("got %s, want %s at the extent %ld\n", packed, want, (long)extent);
    MPI_Finalize();
    return strcmp(packed, want) != 0;
}
