// MPI_Reduce with a user operator on the columns of a matrix of two rows: a
// vector resized to one int, so that its elements interleave. Two ranks.
//
// It makes the call ten times, since a library may change its method as it goes.
//
// MPICH's shared-memory method, which MVAPICH has too, crashes or gives wrong values. Intel MPI fails
// in MPI_Reduce, and on three ranks also if this program calls MPI_Allreduce.
//
// MPI 4.1, "Reduce": user-defined operators may operate on general, derived datatypes, one element at
// a time.
#include <mpi.h>
#include <stdio.h>

enum { N = 269 };

static int send[2][N], recv[2][N];

static void add(void *in, void *inout, int *n, MPI_Datatype *type)
{
	int *x = in, *y = inout;
	for (int i = 0; i < *n; i++)
		y[i] += x[i], y[N + i] += x[N + i];
}

int main(int argc, char **argv)
{
	int rank, ranks, wrong = 0;
	MPI_Datatype vector, column;
	MPI_Op op;
	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &ranks);
	MPI_Type_vector(2, 1, N, MPI_INT, &vector);
	MPI_Type_create_resized(vector, 0, sizeof(int), &column);
	MPI_Type_commit(&column);
	MPI_Op_create(add, 1, &op);
	for (int call = 1; call <= 10; call++) {
		for (int i = 0; i < N; i++)
			send[0][i] = call + i, send[1][i] = call - i;
		MPI_Reduce(send, recv, N, column, op, 0, MPI_COMM_WORLD);
		for (int i = 0; i < N && rank == 0; i++)
			wrong += recv[0][i] != ranks * (call + i) || recv[1][i] != ranks * (call - i);
	}
	printf("rank %d: got %d wrong sums, want 0\n", rank, wrong);
	MPI_Op_free(&op);
	MPI_Type_free(&column);
	MPI_Type_free(&vector);
	MPI_Finalize();
	return wrong != 0;
}
