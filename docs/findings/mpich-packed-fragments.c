// A long message that is sent as MPI_PACKED cannot be received with its own type,
// if that has gaps and basic types of several sizes.
// mpicc mpich-packed-fragments.c && mpiexec -n 2 ./a.out
//
// Input: 3001 structs of a char and 6 doubles, packed, sent to another rank as MPI_PACKED and received
// with their type. Observed: MPI_ERR_TRUNCATE. Right: the data.
//
// MPI 4.1, 5.2: a packing unit "can now be received using any receive operation, with any datatype".
#include <mpi.h>
#include <stdio.h>

enum { count = 3001 };

int main(void) {
    static struct { char name; double values[6]; } data[count];
    static char packed[2 * sizeof data];
    int rank, position = 0, code = MPI_SUCCESS, wrong = 0;
    MPI_Datatype type;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Type_create_struct(2, (int[]){1, 6}, (MPI_Aint[]){0, 8}, (MPI_Datatype[]){MPI_CHAR, MPI_DOUBLE}, &type);
    MPI_Type_commit(&type);
    if (rank == 0) {
        for (int i = 0; i < count; i++) data[i].values[5] = i;
        MPI_Pack(data, count, type, packed, sizeof packed, &position, MPI_COMM_WORLD);
        MPI_Send(packed, position, MPI_PACKED, 1, 0, MPI_COMM_WORLD);
    } else {
        code = MPI_Recv(data, count, type, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        for (int i = 0; i < count; i++) wrong += data[i].values[5] != i;
        MPI_Error_class(code, &code);
        printf("got %s and %d wrong structs, want MPI_SUCCESS and 0\n",
               code == MPI_SUCCESS ? "MPI_SUCCESS" : code == MPI_ERR_TRUNCATE ? "MPI_ERR_TRUNCATE" : "an error", wrong);
    }
    MPI_Finalize();
    return code != MPI_SUCCESS || wrong != 0;
}
