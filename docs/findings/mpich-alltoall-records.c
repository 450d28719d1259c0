// MPI_Alltoall in place fails on a long message of a struct with several basic types.
// With an argument, the program calls MPI_Ialltoall, which gives wrong data and no error.
// mpicc mpich-alltoall-records.c && mpiexec -n 2 ./a.out
//
// Input: 600 records for each of 2 ranks. Observed: "Message truncated", as for the packed
// message of mpich-packed-fragments.c.
//
// MPI 4.1, "All-to-All Scatter/Gather": MPI_IN_PLACE is allowed with any datatype.
#include <mpi.h>
#include <stddef.h>
#include <stdio.h>

enum { N = 600 };

struct record {
    char class;
    double values[6];
    char name[7];
};

int main(int argc, char **argv) {
    static struct record data[2][N];
    int rank, wrong = 0, lengths[] = {1, 6, 7};
    MPI_Aint offsets[] = {offsetof(struct record, class), offsetof(struct record, values), offsetof(struct record, name)};
    MPI_Datatype record, types[] = {MPI_CHAR, MPI_DOUBLE, MPI_CHAR};
    MPI_Request request;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Type_create_struct(3, lengths, offsets, types, &record);
    MPI_Type_commit(&record);
    for (int peer = 0; peer < 2; peer++)
        for (int i = 0; i < N; i++) data[peer][i].values[0] = rank * N + i;
    if (argc > 1) {
        MPI_Ialltoall(MPI_IN_PLACE, 0, MPI_BYTE, data, N, record, MPI_COMM_WORLD, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    } else {
        MPI_Alltoall(MPI_IN_PLACE, 0, MPI_BYTE, data, N, record, MPI_COMM_WORLD);
    }
    for (int peer = 0; peer < 2; peer++)
        for (int i = 0; i < N; i++) wrong += data[peer][i].values[0] != peer * N + i;
    printf("rank %d: got %d wrong records, want 0\n", rank, wrong);
    MPI_Type_free(&record);
    MPI_Finalize();
    return wrong != 0;
}
