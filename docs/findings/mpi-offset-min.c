// MPI_MIN of -1 and 0 as MPI_Offset, which is signed. One rank.
//
// The least of -1 and 0 comes out as 0.
//
// MPI 4.1, "Predefined Reduction Operations", allows MPI_MIN and MPI_MAX on MPI_OFFSET, as a
// multi-language type.
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
	MPI_Offset in = -1, inout = 0;
	MPI_Init(&argc, &argv);
	MPI_Reduce_local(&in, &inout, 1, MPI_OFFSET, MPI_MIN);
	printf("got %lld, want -1\n", (long long)inout);
	MPI_Finalize();
	return inout != -1;
}
