/* The plain C loops that the times of the suite Transfer are held against, on two
 * ranks. Its arguments are pairs of a call and a size in bytes. For each it prints a
 * line of the Go benchmark format, with the slower rank's time. */
#define _GNU_SOURCE
#include <mpi.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WINDOW = 64, BATCHES = 9, TAG = 100 };
static const double batch_seconds = 0.015 / BATCHES;

static int rank, n;
static char *sendbuf, *recvbuf;
static MPI_Win window;

/* Each loop returns the number of messages or calls that it has made. */
typedef long loop(long iterations);

static long pingpong(long iterations)
{
	for (long i = 0; i < iterations; i++) {
		if (rank == 0) {
			MPI_Send(sendbuf, n, MPI_BYTE, 1, TAG, MPI_COMM_WORLD);
			MPI_Recv(recvbuf, n, MPI_BYTE, 1, TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
		} else {
			MPI_Recv(recvbuf, n, MPI_BYTE, 0, TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
			MPI_Send(sendbuf, n, MPI_BYTE, 0, TAG, MPI_COMM_WORLD);
		}
	}
	return 2 * iterations;
}

static long stream(long iterations)
{
	MPI_Request requests[WINDOW];
	size_t stride = (n + 15) / 16 * 16;
	for (long i = 0; i < iterations; i++) {
		for (int m = 0; m < WINDOW; m++) {
			if (rank == 0)
				MPI_Isend(sendbuf + m * stride, n, MPI_BYTE, 1, TAG, MPI_COMM_WORLD, &requests[m]);
			else
				MPI_Irecv(recvbuf + m * stride, n, MPI_BYTE, 0, TAG, MPI_COMM_WORLD, &requests[m]);
		}
		MPI_Waitall(WINDOW, requests, MPI_STATUSES_IGNORE);
		if (rank == 0)
			MPI_Recv(recvbuf, 0, MPI_BYTE, 1, TAG + 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
		else
			MPI_Send(sendbuf, 0, MPI_BYTE, 0, TAG + 1, MPI_COMM_WORLD);
	}
	return WINDOW * iterations;
}

static long bcast(long iterations)
{
	for (long i = 0; i < iterations; i++)
		MPI_Bcast(sendbuf, n, MPI_BYTE, 0, MPI_COMM_WORLD);
	return iterations;
}

static long alltoall(long iterations)
{
	for (long i = 0; i < iterations; i++)
		MPI_Alltoall(sendbuf, n, MPI_BYTE, recvbuf, n, MPI_BYTE, MPI_COMM_WORLD);
	return iterations;
}

static long put(long iterations)
{
	for (long i = 0; rank == 0 && i < iterations; i++) {
		MPI_Put(sendbuf, n, MPI_BYTE, 1, 0, n, MPI_BYTE, window);
		MPI_Win_flush(1, window);
	}
	return iterations;
}

/* Returns the seconds of a batch on the slower rank, and gives its messages or calls. */
static double batch(loop *run, long iterations, long *calls)
{
	MPI_Barrier(MPI_COMM_WORLD);
	double start = MPI_Wtime();
	*calls = run(iterations);
	double seconds = MPI_Wtime() - start;
	MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
	return seconds;
}

static int compare(const void *a, const void *b)
{
	double x = *(const double *)a, y = *(const double *)b;
	return (x > y) - (x < y);
}

/* Returns the median nanoseconds of a message or a call. */
static double measure(loop *run)
{
	long iterations = 1, calls;
	double times[BATCHES];
	batch(run, iterations, &calls);
	for (int timed = 0; timed < BATCHES;) {
		double seconds = batch(run, iterations, &calls);
		times[timed++] = seconds * 1e9 / calls;
		/* A short batch starts the count again, with more iterations. */
		if (seconds < batch_seconds / 2) {
			iterations *= 2;
			timed = 0;
		}
	}
	qsort(times, BATCHES, sizeof *times, compare);
	return times[BATCHES / 2];
}

static double measure_put(void)
{
	char *base;
	MPI_Win_allocate(rank == 1 ? n : 0, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &window);
	MPI_Win_lock_all(MPI_MODE_NOCHECK, window);
	double nanoseconds = measure(put);
	MPI_Win_unlock_all(window);
	MPI_Win_free(&window);
	return nanoseconds;
}

static char *new_buffer(size_t blocks)
{
	size_t bytes = blocks * ((n + 63) / 64 * 64);
	char *buffer = aligned_alloc(64, bytes);
	if (!buffer)
		abort();
	for (size_t i = 0; i < bytes; i++)
		buffer[i] = (char)(i * 2654435761u >> 13);
	return buffer;
}

static double measure_call(const char *call)
{
	if (!strcmp(call, "pingpong"))
		return measure(pingpong);
	if (!strcmp(call, "stream"))
		return measure(stream);
	if (!strcmp(call, "bcast"))
		return measure(bcast);
	if (!strcmp(call, "alltoall"))
		return measure(alltoall);
	if (!strcmp(call, "put"))
		return measure_put();
	abort();
}

/* Keeps each rank on its own half of the CPUs, as hpcbench does. Two ranks on one take a time slice for a message. */
static void bind_rank(void)
{
	cpu_set_t allowed, mine;
	if (sched_getaffinity(0, sizeof allowed, &allowed) != 0 || CPU_COUNT(&allowed) < 2)
		return;
	CPU_ZERO(&mine);
	for (int cpu = 0, index = 0; cpu < CPU_SETSIZE; cpu++)
		if (CPU_ISSET(cpu, &allowed) && index++ * 2 / CPU_COUNT(&allowed) == rank)
			CPU_SET(cpu, &mine);
	if (sched_setaffinity(0, sizeof mine, &mine) != 0)
		abort();
}

int main(int argc, char **argv)
{
	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	bind_rank();
	for (int i = 1; i + 1 < argc; i += 2) {
		n = atoi(argv[i + 1]);
		size_t blocks = strcmp(argv[i], "stream") ? 2 : WINDOW;
		sendbuf = new_buffer(blocks);
		recvbuf = new_buffer(blocks);
		double nanoseconds = measure_call(argv[i]);
		if (rank == 0)
			printf("BenchmarkTransfer/impl=mpi/call=%s/n=%d/ranks=2 1 %.2f ns/op\n", argv[i], n, nanoseconds);
		free(sendbuf);
		free(recvbuf);
	}
	MPI_Finalize();
	return 0;
}
