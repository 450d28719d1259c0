// A message with gaps is damaged where the library cuts it into fragments.
// mpicc openmpi-split-element.c && mpiexec -n 1 ./a.out
//
// Input: 6000 doubles, 10 bytes apart in threes, sent to the same rank. Observed: 2 wrong doubles.
// Right: none.
//
// MPI 4.1, 5.1.11: entry i of a message comes from entry i of the type map.
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { N = 2000 };

int main(void) {
    static unsigned char memory[N][32], got[N][3][8];
    MPI_Datatype three, element;
    MPI_Request request;
    MPI_Init(NULL, NULL);
    for (int i = 0; i < N * 32; i++) memory[i / 32][i % 32] = i % 251;
    MPI_Type_create_hvector(3, 1, 10, MPI_DOUBLE, &three);
    MPI_Type_create_resized(three, 0, 32, &element);
    MPI_Type_commit(&element);
    MPI_Isend(memory, N, element, 0, 0, MPI_COMM_SELF, &request);
    MPI_Recv(got, 3 * N, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    int wrong = 0;
    for (int i = 0; i < 3 * N; i++) wrong += memcmp(got[i / 3][i % 3], &memory[i / 3][i % 3 * 10], 8) != 0;
    printf("got %d wrong doubles, want 0\n", wrong);
    MPI_Finalize();
    return wrong != 0;
}
