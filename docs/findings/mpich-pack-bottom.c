// MPI_Pack and MPI_Unpack refuse MPI_BOTTOM as a null pointer. Only MPICH 4 also refuses it for a
// count of 1.
// mpicc mpich-pack-bottom.c && mpiexec -n 1 ./a.out
//
// MPI 4.1, 5.2: the data of both calls can be any buffer that MPI_Send or MPI_Recv takes, and one of
// that section's examples packs from MPI_BOTTOM.
#include <mpi.h>
#include <stdio.h>

int main(void) {
    MPI_Init(NULL, NULL);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);

    int values[2] = {7, 8}, one = 1, position = 0;
    MPI_Aint address;
    MPI_Datatype absolute;
    MPI_Get_address(values, &address);
    MPI_Type_create_hindexed(1, &one, &address, MPI_INT, &absolute);
    MPI_Type_commit(&absolute);

    char packed[64] = {0};
    int pack = MPI_Pack(MPI_BOTTOM, 2, absolute, packed, sizeof packed, &position, MPI_COMM_WORLD);
    position = 0;
    int unpack = MPI_Unpack(packed, sizeof packed, &position, MPI_BOTTOM, 2, absolute, MPI_COMM_WORLD);
    printf("MPI_Pack returns %d and MPI_Unpack %d; want 0 and 0\n", pack, unpack);

    MPI_Type_free(&absolute);
    MPI_Finalize();
    return pack != MPI_SUCCESS || unpack != MPI_SUCCESS;
}
