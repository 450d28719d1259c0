// Sums with a user operator on a datatype whose int lies 1 MiB past its origin.
//
//   mpi-displaced-sum allreduce|reduce|ireduce COUNT
//
// It makes the call ten times, since a library may change its method as it goes.
//
// With a commutative operator the library reads and writes outside its own buffers. The result is a
// crash, a corrupt heap or wrong values.
//
// Open MPI does so in MPI_Allreduce at some sizes ("allreduce 2000" on 2 ranks), and in MPI_Ireduce on
// four ranks ("ireduce 2000"), or in place on long vectors on two.
//
// MPICH 5 and MVAPICH do so in MPI_Reduce and MPI_Allreduce between ranks of one host ("reduce 2" or
// "allreduce 2000" on 2 ranks), from the fifth call on a communicator, when they turn to their
// shared-memory method.
//
// Intel MPI gives wrong values from the first call ("reduce 2" or "allreduce 2" on 2 ranks).
//
// MPI 4.1, "Reduce": user-defined operators may operate on general, derived datatypes, one element at
// a time.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SKIPPED = 1 << 18 }; /* ints */

static void add(void *in, void *inout, int *n, MPI_Datatype *type)
{
	for (int i = SKIPPED; i < SKIPPED + *n; i++)
		((int *)inout)[i] += ((int *)in)[i];
}

int main(int argc, char **argv)
{
	int rank, ranks, wrong = 0, n = atoi(argv[2]), displacement = SKIPPED;
	int *send = calloc(SKIPPED + n, sizeof(int)), *recv = calloc(SKIPPED + n, sizeof(int));
	MPI_Datatype type;
	MPI_Op op;
	MPI_Request request = MPI_REQUEST_NULL;
	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &ranks);
	MPI_Type_create_indexed_block(1, 1, &displacement, MPI_INT, &type);
	MPI_Type_commit(&type);
	MPI_Op_create(add, 1, &op);
	for (int call = 1; call <= 10; call++) {
		for (int i = 0; i < n; i++)
			send[SKIPPED + i] = call + i;
		if (strcmp(argv[1], "allreduce") == 0)
			MPI_Allreduce(send, recv, n, type, op, MPI_COMM_WORLD);
		else if (strcmp(argv[1], "reduce") == 0)
			MPI_Reduce(send, recv, n, type, op, 0, MPI_COMM_WORLD);
		else
			MPI_Ireduce(send, recv, n, type, op, 0, MPI_COMM_WORLD, &request);
		MPI_Wait(&request, MPI_STATUS_IGNORE);
		for (int i = 0; i < n && rank == 0; i++)
			wrong += recv[SKIPPED + i] != ranks * (call + i);
	}
	printf("rank %d: got %d wrong sums, want 0\n", rank, wrong);
	MPI_Op_free(&op);
	MPI_Type_free(&type);
	MPI_Finalize();
	return wrong != 0;
}
