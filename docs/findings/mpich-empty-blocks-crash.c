// MPI_Pack divides by zero for a struct with a member whose blocks have no elements.
// mpicc mpich-empty-blocks-crash.c && mpiexec -n 1 ./a.out
//
// Input: a struct of an int, and one block of no elements of a type with gaps. Observed: SIGFPE.
// Right: the int.
//
// MPI 4.1, 5.1.2: a block length is any non-negative integer.
#include <mpi.h>
#include <stdio.h>

int main(void) {
    int memory[] = {7}, packed = 0, position = 0;
    MPI_Datatype gapped, types[] = {MPI_DATATYPE_NULL, MPI_INT}, both;
    MPI_Init(NULL, NULL);
    MPI_Type_indexed(2, (int[]){4, 1}, (int[]){1, 8}, MPI_DOUBLE, &gapped);
    MPI_Type_create_hindexed_block(1, 0, (MPI_Aint[]){16}, gapped, &types[0]);
    MPI_Type_create_struct(2, (int[]){3, 1}, (MPI_Aint[]){0, 0}, types, &both);
    MPI_Type_commit(&both);
    MPI_Pack(memory, 1, both, &packed, sizeof packed, &position, MPI_COMM_SELF);
    printf("got %d, want 7\n", packed);
    MPI_Finalize();
    return packed != 7;
}
