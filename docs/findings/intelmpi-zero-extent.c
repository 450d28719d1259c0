// MPI_Pack crashes, or leaves its output unwritten, on two elements of a long
// indexed type over a type whose extent is 0.
// mpicc intelmpi-zero-extent.c && mpiexec -n 1 ./a.out
//
// Input: MPI_Pack of 2 indexed types of 10 blocks of a char resized to extent 0. Observed: SIGSEGV, or
// unwritten bytes. Right: 30 copies of the char.
//
// MPI 4.1, 5.1.7 puts no condition on the extent.
#include <mpi.h>
#include <stdio.h>

enum { BLOCKS = 10, BYTES = 2 * 15 };

int main(void) {
    int lengths[BLOCKS] = {1, 2, 2, 2, 1, 2, 1, 1, 2, 1}, displacements[BLOCKS] = {2, 2, 5, 7, 8, 6, 7, 8, 9, 12};
    int position = 0, wrong = 0;
    char only = 'x', packed[BYTES] = {0}; // every entry of the type is at offset 0
    MPI_Datatype still, type;
    MPI_Init(NULL, NULL);
    MPI_Type_create_resized(MPI_CHAR, 0, 0, &still);
    MPI_Type_indexed(BLOCKS, lengths, displacements, still, &type);
    MPI_Type_commit(&type);
    MPI_Pack(&only, 2, type, packed, BYTES, &position, MPI_COMM_SELF);
    for (int i = 0; i < BYTES; i++) wrong += packed[i] != only;
    printf("got %d wrong bytes, want 0\n", wrong);
    MPI_Type_free(&type);
    MPI_Type_free(&still);
    MPI_Finalize();
    return wrong != 0;
}
