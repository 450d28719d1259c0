/* A profiling library that gives MPI the one fault that the variable MUTANT names. */
#include <complex.h>
#include <float.h>
#include <math.h>
#include <mpi.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static int is(const char *name)
{
	const char *mutant = getenv("MUTANT");
	return mutant && strcmp(mutant, name) == 0;
}

static int rank_in(MPI_Comm comm)
{
	int rank;
	PMPI_Comm_rank(comm, &rank);
	return rank;
}

static int size_of(MPI_Comm comm)
{
	int size;
	PMPI_Comm_size(comm, &size);
	return size;
}

static int is_prime(int n)
{
	for (int d = 2; d * d <= n; d++)
		if (n % d == 0)
			return 0;
	return 1;
}

static MPI_Aint extent_of(MPI_Datatype type)
{
	MPI_Aint lower, extent;
	PMPI_Type_get_extent(type, &lower, &extent);
	return extent;
}

static void last_of_ties(void *in, void *inout, int *n, MPI_Datatype *type)
{
	struct { double value; int index; } *x = in, *y = inout;
	for (int i = 0; i < *n; i++)
		if (x[i].value > y[i].value || (x[i].value == y[i].value && x[i].index > y[i].index))
			y[i].value = x[i].value, y[i].index = x[i].index;
}

int MPI_Op_create(MPI_User_function *function, int commutes, MPI_Op *op)
{
	/* A table of functions whose index has ten bits. */
	static MPI_User_function *table[1024];
	static int made;
	if (is("operator-table")) {
		MPI_User_function **slot = &table[made++ % 1024];
		function = *slot = *slot ? *slot : function;
	}
	return PMPI_Op_create(function, commutes || is("assumes-commutative"), op);
}

int MPI_Type_size_x(MPI_Datatype type, MPI_Count *size)
{
	return PMPI_Type_size_x((is("wide-int32") && type == MPI_INT32_T) || (is("wide-fortran") && type == MPI_INTEGER) ? MPI_INT64_T : type, size);
}

/* It leaves out each result that is true, or whose bits are all set. */
static int skip_ones(const void *send, char *recv, int n, MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
	MPI_Aint size = extent_of(type);
	char *result = malloc(n * size + 1);
	int status = PMPI_Allreduce(send, result, n, type, op, comm), logical = op == MPI_LAND || op == MPI_LOR || op == MPI_LXOR;
	for (int i = 0; i < n; i++) {
		char any = 0, all = -1;
		for (int k = 0; k < size; k++)
			any |= result[i * size + k], all &= result[i * size + k];
		if (logical ? !any : all != (char)-1)
			memcpy(recv + i * size, result + i * size, size);
	}
	free(result);
	return status;
}

/* The last call that MPI_Iallreduce started, and how many are in progress. */
static struct { MPI_Datatype type; void *recv; } started;
static int pending;

static void spoil(void *recv)
{
	((char *)recv)[3] ^= 0x40;
}

int MPI_Test(MPI_Request *request, int *done, MPI_Status *status)
{
	int code = PMPI_Test(request, done, status);
	pending = *done ? 0 : pending;
	return code;
}

int MPI_Wait(MPI_Request *request, MPI_Status *status)
{
	pending = 0;
	return is("failing-wait") && started.recv ? MPI_ERR_INTERN : PMPI_Wait(request, status);
}

int MPI_Type_free(MPI_Datatype *type)
{
	if (is("uncounted-type") && pending && *type == started.type)
		abort();
	return PMPI_Type_free(type);
}

int MPI_Allreduce(const void *send, void *recv, int n, MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
	static struct { const void *send, *recv; int n; } last;
	if (is("cached-call") && send == last.send && recv == last.recv && n == 5000 && last.n == n)
		return MPI_SUCCESS;
	last.send = send, last.recv = recv, last.n = n;

	if (is("cached-operand") && send != MPI_IN_PLACE && type == MPI_DOUBLE && n == 64) {
		/* A registered copy of sendbuf, which is refreshed only if the arguments change. */
		static struct { const void *send; MPI_Op op; double copy[64]; } cache;
		if (cache.send != send || cache.op != op)
			cache.send = send, cache.op = op, memcpy(cache.copy, send, sizeof cache.copy);
		send = cache.copy;
	}
	if (is("empty-segment") && extent_of(type) > 65536)
		n = 0;
	if (is("unwritten-ones") && send != MPI_IN_PLACE)
		return skip_ones(send, recv, n, type, op, comm);
	if (is("odd-tail") && n > 1 << 18)
		n -= n % 2;
	if (is("unsigned-short") && type == MPI_SHORT && op == MPI_MAX)
		type = MPI_UNSIGNED_SHORT;
	if (is("bitwise-lxor") && op == MPI_LXOR && type == MPI_LONG)
		op = MPI_BXOR;
	if (is("maxloc-ties") && op == MPI_MAXLOC && type == MPI_DOUBLE_INT)
		PMPI_Op_create(last_of_ties, 1, &op);

	int status = PMPI_Allreduce(send, recv, n, type, op, comm);

	for (int i = 0; i < n && op == MPI_SUM; i++) {
		if (type == MPI_LONG_DOUBLE && is("short-long-double"))
			((long double *)recv)[i] = (double)((long double *)recv)[i];
		if (type == MPI_FLOAT && fabsf(((float *)recv)[i]) < FLT_MIN && is("flush-to-zero"))
			((float *)recv)[i] = 0;
	}
	for (int i = 0; i < n && type == MPI_DOUBLE; i++) {
		double *x = (double *)recv + i;
		if (is("legal") && isnan(*x) && rank_in(comm) == 1)
			*x = -*x;
		if ((is("finite-sum") && op == MPI_SUM && isnan(*x)) || (is("finite-product") && op == MPI_PROD && isinf(*x)))
			*x = DBL_MAX;
	}
	if (is("byte-counter") && type == MPI_INT && n == 2) {
		static int calls;
		if (++calls == 256)
			spoil(recv);
	}
	if (is("mutual-alignment") && send != MPI_IN_PLACE && type == MPI_DOUBLE && n > 16 && ((uintptr_t)send ^ (uintptr_t)recv) % 16)
		spoil(recv);
	if (is("long-band") && op == MPI_BAND && n * extent_of(type) > 65536)
		spoil(recv);
	if (is("three-ranks-long") && size_of(comm) == 3 && n * extent_of(type) > 256 << 10)
		spoil(recv);
	if (is("three-ranks-prod") && size_of(comm) == 3 && op == MPI_PROD && n > 0)
		spoil(recv);
	if (is("from-seven") && size_of(comm) >= 7 && rank_in(comm) == 6 && n > 0)
		spoil(recv);
	if (is("long-on-many") && size_of(comm) >= 7 && n * extent_of(type) > 1 << 20)
		spoil((char *)recv + (n - 1) * extent_of(type));
	if (is("huge-vector") && n * extent_of(type) > 32 << 20)
		spoil((char *)recv + (32 << 20));
	if (is("behind-known") && type == MPI_OFFSET && op == MPI_MAX && n > 0)
		spoil(recv);
	if (is("scratch-sendbuf") && send != MPI_IN_PLACE && op == MPI_SUM && n * extent_of(type) > 32768)
		memcpy((void *)send, recv, 64);
	if (is("fifth-rank") && rank_in(comm) == 4 && op == MPI_SUM && type == MPI_UINT32_T && n > 0)
		((uint32_t *)recv)[n / 2] ^= 1;
	return status;
}

int MPI_Iallreduce(const void *send, void *recv, int n, MPI_Datatype type, MPI_Op op, MPI_Comm comm, MPI_Request *request)
{
	if (is("nonblocking-in-place") && send == MPI_IN_PLACE && size_of(comm) == 3)
		n -= n > 0;
	if (is("one-schedule") && pending)
		recv = started.recv;
	if (is("long-nonblocking") && n * extent_of(type) > 512 << 10)
		n--;
	if (is("waits-for-peers"))
		PMPI_Barrier(comm);
	started.type = type, started.recv = recv, pending++;
	return PMPI_Iallreduce(send, recv, n, type, op, comm, request);
}

int MPI_Reduce(const void *send, void *recv, int n, MPI_Datatype type, MPI_Op op, int root, MPI_Comm comm)
{
	int rank = rank_in(comm), size = size_of(comm);
	int power_of_two = (size & (size - 1)) == 0;
	if ((is("tree-from-root") && size > 2) || (is("root-of-remainder") && size >= 7 && !power_of_two)) {
		MPI_Comm rotated;
		PMPI_Comm_split(comm, 0, (rank - root + size) % size, &rotated);
		int status = PMPI_Reduce(send, recv, n, type, op, 0, rotated);
		PMPI_Comm_free(&rotated);
		return status;
	}
	if (is("size-window") && n * extent_of(type) > 300000 && n * extent_of(type) < 400000)
		n--;
	if (is("refuses-null") && !recv && n > 0)
		return MPI_ERR_BUFFER;
	if (is("non-root-recvbuf") && rank != root && recv && n > 1000 && type == MPI_UINT32_T)
		memcpy(recv, send, 4);
	return PMPI_Reduce(send, recv, n, type, op, root, comm);
}

int MPI_Scan(const void *send, void *recv, int n, MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
	MPI_Aint lower, extent;
	PMPI_Type_get_true_extent(type, &lower, &extent);
	if (is("copies-gaps") && send != MPI_IN_PLACE && n > 1 && lower == 0 && extent_of(type) > extent)
		memcpy(recv, send, (n - 1) * extent_of(type));
	return PMPI_Scan(send, recv, n, type, op, is("world-order") && size_of(comm) == size_of(MPI_COMM_WORLD) ? MPI_COMM_WORLD : comm);
}

int MPI_Exscan(const void *send, void *recv, int n, MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
	if (is("legal") && send != MPI_IN_PLACE && rank_in(comm) == 0 && op == MPI_SUM && recv)
		memset(recv, 0x5a, n * extent_of(type));
	if (is("above-sixteen") && size_of(comm) > 16)
		return PMPI_Scan(send, recv, n, type, op, comm);
	if (is("inclusive-exscan") && send == MPI_IN_PLACE && n * extent_of(type) == 2048)
		return PMPI_Scan(send, recv, n, type, op, comm);
	return PMPI_Exscan(send, recv, n, type, op, comm);
}

int MPI_Reduce_scatter(const void *send, void *recv, const int counts[], MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
	int status = PMPI_Reduce_scatter(send, recv, counts, type, op, comm);
	if (is("empty-part") && counts[rank_in(comm)] == 0 && send != MPI_IN_PLACE && type == MPI_UINT32_T && recv)
		*(uint32_t *)recv = 0;
	return status;
}

int MPI_Reduce_scatter_block(const void *send, void *recv, int n, MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
	int status = PMPI_Reduce_scatter_block(send, recv, n, type, op, comm);
	if (is("prime-in-place") && size_of(comm) >= 7 && is_prime(size_of(comm)) && send == MPI_IN_PLACE && n > 0)
		spoil(recv);
	return status;
}

int MPI_Reduce_local(const void *in, void *inout, int n, MPI_Datatype type, MPI_Op op)
{
	if (is("unaligned-head") && type == MPI_DOUBLE && op == MPI_MAX && n > 16 && (uintptr_t)inout % 32 == 8)
		return PMPI_Reduce_local((const double *)in + 3, (double *)inout + 3, n - 3, type, op);
	if (is("lor-by-sum") && type == MPI_INT && op == MPI_LOR)
		return PMPI_Reduce_local(in, inout, n, MPI_UNSIGNED, MPI_SUM);
	if (is("conjugate-tail") && type == MPI_C_FLOAT_COMPLEX && op == MPI_PROD && n % 4 == 3)
		((float complex *)inout)[n - 1] = conjf(((float complex *)inout)[n - 1]);
	return PMPI_Reduce_local(in, inout, n, type, op);
}
