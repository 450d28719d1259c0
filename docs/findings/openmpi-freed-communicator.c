// A communicator is freed while a reduction on it is in progress. Run on 2 ranks.
//
// If MPI_Comm_free comes between MPI_Iallreduce and its wait, the process dies of a segmentation
// fault.
//
// MPI 4.1, "Communicator Destructors": pending operations that use the communicator complete normally.
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
	int wrong = 0, size;
	MPI_Init(&argc, &argv);
	MPI_Comm_size(MPI_COMM_WORLD, &size);
	for (int round = 0; round < 100; round++) {
		int one = 1, sum = 0;
		MPI_Comm comm;
		MPI_Request request;
		MPI_Comm_dup(MPI_COMM_WORLD, &comm);
		MPI_Iallreduce(&one, &sum, 1, MPI_INT, MPI_SUM, comm, &request);
		MPI_Comm_free(&comm);
		MPI_Wait(&request, MPI_STATUS_IGNORE);
		wrong += sum != size;
	}
	printf("%d of 100 sums are wrong\n", wrong);
	MPI_Finalize();
	return wrong != 0;
}
