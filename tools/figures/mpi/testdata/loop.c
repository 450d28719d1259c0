/* The plain C loops that hpcbench's times are held against, on two ranks. It prints
 * the nanoseconds of an MPI_Allreduce of two doubles with MPI_SUM, of the same with
 * a user operator, and of a one-way message of two doubles. */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { SUM, USER, SEND, BATCHES = 9, CALLS = 5000 };

#ifdef IDLE_THREAD
static void *idle(void *unused)
{
	pause();
	return unused;
}

/* Once a process has a second thread, glibc's mutexes use atomic instructions. */
__attribute__((constructor)) static void start_idle_thread(void)
{
	pthread_t thread;
	if (pthread_create(&thread, NULL, idle, NULL))
		abort();
}
#endif

static void minpositive(void *in, void *inout, int *n, MPI_Datatype *type)
{
	double *x = in, *y = inout;
	for (int i = 0; i < *n; i++) {
		double lesser = y[i] < x[i] ? y[i] : x[i], greater = y[i] > x[i] ? y[i] : x[i];
		y[i] = lesser > 0 ? lesser : greater;
	}
}

static double batch(int kind, int rank, MPI_Op op)
{
	static double send[2] = {0.5, -0.25}, recv[2];
	MPI_Barrier(MPI_COMM_WORLD);
	double start = MPI_Wtime();
	for (int i = 0; i < CALLS; i++) {
		if (kind != SEND) {
			MPI_Allreduce(send, recv, 2, MPI_DOUBLE, op, MPI_COMM_WORLD);
		} else if (rank == 0) {
			MPI_Send(send, 2, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
			MPI_Recv(recv, 2, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
		} else {
			MPI_Recv(recv, 2, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
			MPI_Send(send, 2, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
		}
	}
	return (MPI_Wtime() - start) * 1e9 / CALLS / (kind == SEND ? 2 : 1);
}

static int compare(const void *a, const void *b)
{
	double x = *(const double *)a, y = *(const double *)b;
	return (x > y) - (x < y);
}

int main(int argc, char **argv)
{
	int rank;
	MPI_Op user;
	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Op_create(minpositive, 1, &user);
	for (int kind = SUM; kind <= SEND; kind++) {
		double times[1 + BATCHES]; /* the first warms up */
		for (int i = 0; i <= BATCHES; i++)
			times[i] = batch(kind, rank, kind == USER ? user : MPI_SUM);
		qsort(times + 1, BATCHES, sizeof(double), compare);
		if (rank == 0)
			printf("ns: %.2f\n", times[1 + BATCHES / 2]);
	}
	MPI_Op_free(&user);
	MPI_Finalize();
	return 0;
}
