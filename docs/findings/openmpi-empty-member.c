// A struct whose bounds come from a member without data has the right extent,
// but its elements are packed as if they touched.
// mpicc openmpi-empty-member.c && mpiexec -n 1 ./a.out
//
// Input: 2 structs of a char and an empty type resized to 4 bytes. Observed: offsets 0, 1, though the
// extent reads 4. Right: 0, 4.
//
// MPI 4.1, 5.1.11: element i starts at i·extent.
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    char memory[] = "a...b...", packed[3] = "";
    int lengths[] = {1, 1}, position = 0;
    MPI_Aint places[] = {0, 0}, lb, extent;
    MPI_Datatype nothing, types[2] = {MPI_CHAR}, spaced;
    MPI_Init(NULL, NULL);
    MPI_Type_contiguous(0, MPI_CHAR, &nothing);
    MPI_Type_create_resized(nothing, 0, 4, &types[1]);
    MPI_Type_create_struct(2, lengths, places, types, &spaced);
    MPI_Type_commit(&spaced);
    MPI_Type_get_extent(spaced, &lb, &extent);
    MPI_Pack(memory, 2, spaced, packed, 2, &position, MPI_COMM_SELF);
    printf("got the extent %ld and %s, want 4 and ab\n", (long)extent, packed);
    MPI_Finalize();
    return strcmp(packed, "ab") != 0;
}
