// MPI_Reduce of 513 ints, in place, to rank 1. Two ranks.
//
// With a root other than 0, a commutative operator and more than 2 KiB, the root dies of a
// segmentation fault.
//
// MPI 4.1, "Reduce", allows MPI_IN_PLACE at any root.
#include <mpi.h>
#include <stdio.h>

enum { N = 513, ROOT = 1 };

int main(int argc, char **argv)
{
	int rank, data[N], unused[N];
	for (int i = 0; i < N; i++)
		data[i] = 1;
	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	if (rank == ROOT) {
		MPI_Reduce(MPI_IN_PLACE, data, N, MPI_INT, MPI_SUM, ROOT, MPI_COMM_WORLD);
		printf("got %d, want 2\n", data[N - 1]);
	} else {
		MPI_Reduce(data, unused, N, MPI_INT, MPI_SUM, ROOT, MPI_COMM_WORLD);
	}
	MPI_Finalize();
	return rank == ROOT && data[N - 1] != 2;
}
