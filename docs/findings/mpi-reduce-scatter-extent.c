// MPI_Reduce_scatter_block with an operator that does not commute, on an int
// resized to 16 bytes. Two ranks.
//
// On a datatype whose extent is not its true extent, MPI_Reduce_scatter_block, MPI_Reduce_scatter and
// their nonblocking forms give wrong values. Longer vectors corrupt the heap.
//
// MPI 4.1, "Reduce": user-defined operators may operate on general, derived datatypes, one element at
// a time.
#include <mpi.h>
#include <stdio.h>

typedef struct { int value, gap[3]; } element;

static void keep_first(void *in, void *inout, int *n, MPI_Datatype *type)
{
	for (int i = 0; i < *n; i++)
		((element *)inout)[i].value = ((element *)in)[i].value;
}

int main(int argc, char **argv)
{
	int rank;
	MPI_Datatype type;
	MPI_Op op;
	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Type_create_resized(MPI_INT, 0, sizeof(element), &type);
	MPI_Type_commit(&type);
	MPI_Op_create(keep_first, 0, &op);
	element send[2] = {{100 * rank + 10}, {100 * rank + 11}}, recv = {0};
	MPI_Reduce_scatter_block(send, &recv, 1, type, op, MPI_COMM_WORLD);
	printf("rank %d: got %d, want %d\n", rank, recv.value, 10 + rank);
	MPI_Op_free(&op);
	MPI_Type_free(&type);
	MPI_Finalize();
	return recv.value != 10 + rank;
}
