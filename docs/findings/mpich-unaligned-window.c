// One-sided calls miss their place in a window whose memory starts at no multiple of 16
// bytes. MPI_Win_allocate gives such memory after a rank with an odd size. With an
// argument, the program calls MPI_Win_create instead.
// mpicc mpich-unaligned-window.c && mpiexec -n 2 ./a.out
//
// Input: a window of 5 ints on each of 2 ranks, and a put of one int to rank 1's last.
// Observed: that int stays 0. Right: 7.
//
// MPI 4.1, "Window Creation": a displacement counts from the window's base, and the
// alignment of the base matters only for speed.
#include <mpi.h>
#include <stdio.h>

enum { N = 5 };

int main(int argc, char **argv) {
    static _Alignas(16) int own[1 + N];
    int rank, *memory = own + 1, seven = 7;
    MPI_Win window;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (argc > 1)
        MPI_Win_create(memory, N * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    else
        MPI_Win_allocate(N * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &window);
    for (int i = 0; i < N; i++) memory[i] = 0;
    MPI_Win_fence(0, window);
    if (rank == 0) MPI_Put(&seven, 1, MPI_INT, 1, N - 1, 1, MPI_INT, window);
    MPI_Win_fence(0, window);
    int wrong = rank == 1 && memory[N - 1] != 7;
    if (rank == 1) printf("got %d, want 7\n", memory[N - 1]);
    MPI_Win_free(&window);
    MPI_Finalize();
    return wrong;
}
