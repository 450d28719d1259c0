// MPI_Scatter fails on a long message of a struct with several basic types, if a rank
// passes data on to another.
// mpicc mpich-scatter-records.c && mpiexec -n 4 ./a.out
//
// Input: 600 records for each of 4 ranks. Observed: "Message truncated", as for the packed
// message of mpich-packed-fragments.c.
//
// MPI 4.1, "Scatter": the call takes any datatypes whose signatures match.
#include <mpi.h>
#include <stddef.h>
#include <stdio.h>

enum { RANKS = 4, N = 600 };

struct record {
    char class;
    double values[6];
};

int main(void) {
    static struct record all[RANKS * N], mine[N];
    int rank, wrong = 0;
    MPI_Datatype record;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Type_create_struct(2, (int[]){1, 6}, (MPI_Aint[]){0, offsetof(struct record, values)}, (MPI_Datatype[]){MPI_CHAR, MPI_DOUBLE}, &record);
    MPI_Type_commit(&record);
    for (int i = 0; i < RANKS * N; i++) all[i].values[0] = i;
    MPI_Scatter(all, N, record, mine, N, record, 0, MPI_COMM_WORLD);
    for (int i = 0; i < N; i++) wrong += mine[i].values[0] != rank * N + i;
    printf("rank %d: got %d wrong records, want 0\n", rank, wrong);
    MPI_Type_free(&record);
    MPI_Finalize();
    return wrong != 0;
}
