/* A profiling library with the one fault that the variable MUTANT names. It needs
 * an MPI of version 4. The mutant "legal" only uses freedoms that the standard gives. */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

enum { DATA_TAG = 100, OWN_TAG = 999, MOST_RANKS = 64 };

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

static int ranks_of(MPI_Comm comm)
{
	int ranks;
	PMPI_Comm_size(comm, &ranks);
	return ranks;
}

/* Returns the rank in MPI_COMM_WORLD of a rank of a communicator. */
static int rank_of_process(int rank, MPI_Comm comm)
{
	MPI_Group group, world;
	PMPI_Comm_group(comm, &group);
	PMPI_Comm_group(MPI_COMM_WORLD, &world);
	int process;
	PMPI_Group_translate_ranks(group, 1, &rank, world, &process);
	return process;
}

static int size_of(MPI_Datatype type)
{
	int size;
	PMPI_Type_size(type, &size);
	return size;
}

static MPI_Aint true_lower_bound(MPI_Datatype type)
{
	MPI_Aint bound, extent;
	PMPI_Type_get_true_extent(type, &bound, &extent);
	return bound;
}

/* Changes the first byte of data of a buffer. */
static void spoil(void *buffer, MPI_Datatype type) { ((char *)buffer)[true_lower_bound(type)] ^= 1; }

static void swap_bytes(char *a, char *b, int count)
{
	for (int i = 0; i < count; i++) {
		char kept = a[i];
		a[i] = b[i];
		b[i] = kept;
	}
}

static void *copy_of(const void *buffer, size_t bytes) { return memcpy(malloc(bytes + 1), buffer, bytes); }

/* Returns the displacements of parts that follow each other. */
static const int *adjacent(const int *counts, MPI_Comm comm)
{
	static int displacements[MOST_RANKS];
	for (int i = 1; i < ranks_of(comm); i++)
		displacements[i] = displacements[i - 1] + counts[i - 1];
	return displacements;
}

/* Messages. The harness's own have another tag, and are left alone. */

int MPI_Send(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm)
{
	if (is("between-protocols") && count > 12000 && count < 15500)
		count--;
	int error = PMPI_Send(buffer, count, type, to, tag, comm);
	if (is("scratch-sendbuf") && count > 1 << 20)
		spoil((void *)buffer, type);
	return error;
}

int MPI_Send_c(const void *buffer, MPI_Count count, MPI_Datatype type, int to, int tag, MPI_Comm comm)
{
	if (is("short-large-send") && count > 0)
		count--;
	return PMPI_Send_c(buffer, count, type, to, tag, comm);
}

int MPI_Send_init(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm, MPI_Request *request)
{
	if (is("copied-at-init") && type == MPI_BYTE)
		buffer = copy_of(buffer, count);
	return PMPI_Send_init(buffer, count, type, to, tag, comm, request);
}

int MPI_Recv(void *buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm, MPI_Status *status)
{
	static int received;
	if (is("cleared-gaps") && size_of(type) == 24 && count > 1)
		memset(buffer, 0, 16);
	int error = PMPI_Recv(buffer, count, type, from, tag, comm, status);
	if (tag != DATA_TAG)
		return error;
	if (is("whole-words") && type == MPI_BYTE && count % 8 == 7)
		((char *)buffer)[count] = 0;
	if (is("byte-sequence") && count == 8 && ++received == 257)
		spoil(buffer, type);
	if (is("rounded-count") && type == MPI_BYTE)
		PMPI_Status_set_elements(status, type, (count + 3) / 4 * 4);
	if (is("world-source"))
		status->MPI_SOURCE = rank_of_process(from, comm);
	return error;
}

static char *last_posted[2];
static int last_posted_bytes;

int MPI_Irecv(void *buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm, MPI_Request *request)
{
	if (tag == DATA_TAG && type == MPI_BYTE) {
		last_posted[0] = last_posted[1];
		last_posted[1] = buffer;
		last_posted_bytes = count;
	}
	return PMPI_Irecv(buffer, count, type, from, tag, comm, request);
}

static const void *pending_sendbuf;

int MPI_Wait(MPI_Request *request, MPI_Status *status)
{
	pending_sendbuf = NULL;
	return PMPI_Wait(request, status);
}

int MPI_Waitall(int count, MPI_Request *requests, MPI_Status *statuses)
{
	int error = PMPI_Waitall(count, requests, statuses);
	if (is("overtaking") && last_posted[0])
		swap_bytes(last_posted[0], last_posted[1], last_posted_bytes);
	if (is("few-statuses") && count > 32)
		memset(&statuses[32], 0, (count - 32) * sizeof *statuses);
	last_posted[0] = last_posted[1] = NULL;
	pending_sendbuf = NULL;
	return error;
}

/* Barriers. */

/* Rank 0 hears from the ranks below some number, and then releases all. */
static int barrier_of_first(int heard, MPI_Comm comm)
{
	int rank = rank_in(comm);
	if (rank > 0) {
		if (rank < heard)
			PMPI_Send(NULL, 0, MPI_BYTE, 0, OWN_TAG, comm);
		return PMPI_Recv(NULL, 0, MPI_BYTE, 0, OWN_TAG, comm, MPI_STATUS_IGNORE);
	}
	for (int from = 1; from < heard; from++)
		PMPI_Recv(NULL, 0, MPI_BYTE, from, OWN_TAG, comm, MPI_STATUS_IGNORE);
	for (int to = 1; to < ranks_of(comm); to++)
		PMPI_Send(NULL, 0, MPI_BYTE, to, OWN_TAG, comm);
	return MPI_SUCCESS;
}

int MPI_Barrier(MPI_Comm comm)
{
	if (is("idle-barrier"))
		return MPI_SUCCESS;
	if (is("odd-rank-out"))
		return barrier_of_first(ranks_of(comm) / 2 * 2, comm);
	if (is("legal"))
		return barrier_of_first(ranks_of(comm), comm);
	return PMPI_Barrier(comm);
}

int MPI_Ibarrier(MPI_Comm comm, MPI_Request *request) { return PMPI_Ibarrier(is("local-ibarrier") ? MPI_COMM_SELF : comm, request); }

/* Broadcasts. */

static int counts_differ(int count, MPI_Comm comm)
{
	int extremes[2] = {count, -count};
	PMPI_Allreduce(MPI_IN_PLACE, extremes, 2, MPI_INT, MPI_MAX, comm);
	return extremes[0] != -extremes[1];
}

int MPI_Bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
	static void *last_buffer;
	static int calls;
	calls = buffer == last_buffer ? calls + 1 : 1;
	last_buffer = buffer;
	int ranks = ranks_of(comm);
	if (is("idle-bcast"))
		return MPI_SUCCESS;
	if (is("two-bit-root"))
		root %= 4;
	if (is("world-root"))
		root = rank_of_process(root, comm);
	if (is("scattered-tail") && ranks > 2 && count > 12288)
		count -= count % ranks;
	int error = PMPI_Bcast(buffer, count, type, root, comm);
	int spoils = is("segments-by-count") && counts_differ(count, comm) && count * size_of(type) > 65536;
	spoils |= is("seventh-rank") && rank_in(comm) == 6;
	spoils |= is("sixth-call") && calls == 6;
	if (spoils && rank_in(comm) != root)
		spoil(buffer, type);
	return error;
}

int MPI_Ibcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm, MPI_Request *request)
{
	if (is("waits-for-peers"))
		PMPI_Barrier(comm);
	return PMPI_Ibcast(buffer, count, type, root, comm, request);
}

/* Gathers and scatters. */

int MPI_Gather(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount, MPI_Datatype recvtype, int root,
	       MPI_Comm comm)
{
	int is_root = rank_in(comm) == root;
	if (is("checks-recvtype") && recvtype == MPI_DATATYPE_NULL)
		return MPI_ERR_TYPE;
	if (is("size-for-extent") && is_root && size_of(recvtype) == 8) {
		PMPI_Type_create_resized(recvtype, 0, 8, &recvtype);
		PMPI_Type_commit(&recvtype);
	}
	int error = PMPI_Gather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root, comm);
	if (!is_root || recvtype != MPI_BYTE)
		return error;
	if (is("order-from-root"))
		swap_bytes(recvbuf, (char *)recvbuf + root * recvcount, recvcount);
	if (is("cleared-own-block") && sendbuf == MPI_IN_PLACE)
		memset((char *)recvbuf + root * recvcount, 0, recvcount);
	return error;
}

int MPI_Gatherv(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, const int *counts, const int *displacements,
		MPI_Datatype recvtype, int root, MPI_Comm comm)
{
	if (is("reads-counts") && counts[0] < 0)
		return MPI_ERR_COUNT;
	if (is("adjacent-gatherv") && rank_in(comm) == root)
		displacements = adjacent(counts, comm);
	return PMPI_Gatherv(sendbuf, sendcount, sendtype, recvbuf, counts, displacements, recvtype, root, comm);
}

int MPI_Scatter(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount, MPI_Datatype recvtype, int root,
		MPI_Comm comm)
{
	if (is("checks-recvcount") && recvcount < 0)
		return MPI_ERR_COUNT;
	if (is("data-at-origin") && rank_in(comm) == root)
		sendbuf = (const char *)sendbuf - true_lower_bound(sendtype);
	return PMPI_Scatter(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root, comm);
}

int MPI_Iscatter(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount, MPI_Datatype recvtype, int root,
		 MPI_Comm comm, MPI_Request *request)
{
	if (is("rotated-iscatter") && root > 0 && rank_in(comm) == root && sendtype == MPI_BYTE) {
		char *copy = copy_of(sendbuf, (size_t)sendcount * ranks_of(comm));
		swap_bytes(copy, copy + root * sendcount, sendcount);
		sendbuf = copy;
	}
	return PMPI_Iscatter(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root, comm, request);
}

int MPI_Scatterv(const void *sendbuf, const int *counts, const int *displacements, MPI_Datatype sendtype, void *recvbuf, int recvcount,
		 MPI_Datatype recvtype, int root, MPI_Comm comm)
{
	if (is("adjacent-scatterv") && rank_in(comm) == root)
		displacements = adjacent(counts, comm);
	return PMPI_Scatterv(sendbuf, counts, displacements, sendtype, recvbuf, recvcount, recvtype, root, comm);
}

int MPI_Allgather(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount, MPI_Datatype recvtype,
		  MPI_Comm comm)
{
	if (is("empty-in-place") && sendbuf == MPI_IN_PLACE && sendcount == 0)
		return MPI_SUCCESS;
	int error = PMPI_Allgather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm);
	if (is("unrotated-bruck") && ranks_of(comm) == 5 && recvtype == MPI_BYTE && recvcount < 16)
		swap_bytes(recvbuf, (char *)recvbuf + rank_in(comm) * recvcount, recvcount);
	if (is("sendcount-for-own-block") && sendbuf != MPI_IN_PLACE && sendcount != recvcount)
		spoil(recvbuf, recvtype);
	return error;
}

int MPI_Allgatherv(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, const int *counts, const int *displacements,
		   MPI_Datatype recvtype, MPI_Comm comm)
{
	if (is("first-count-decides") && counts[0] == 0)
		return MPI_SUCCESS;
	if (is("whole-span") && recvtype == MPI_BYTE)
		memset(recvbuf, 0, displacements[0]);
	return PMPI_Allgatherv(sendbuf, sendcount, sendtype, recvbuf, counts, displacements, recvtype, comm);
}

/* All-to-alls. */

int MPI_Alltoall(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount, MPI_Datatype recvtype,
		 MPI_Comm comm)
{
	int error = PMPI_Alltoall(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm);
	if (recvtype != MPI_BYTE)
		return error;
	if (is("long-skips-self") && sendbuf != MPI_IN_PLACE && recvcount > 32768)
		memset((char *)recvbuf + rank_in(comm) * recvcount, 0xff, recvcount);
	if (is("swap-buffer") && sendbuf == MPI_IN_PLACE && recvcount > 16384)
		((char *)recvbuf)[16384] = ((char *)recvbuf)[0] ^ 1;
	if (is("many-ranks-long") && ranks_of(comm) > 12 && recvcount > 8192)
		spoil(recvbuf, recvtype);
	return error;
}

int MPI_Ialltoall(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount, MPI_Datatype recvtype,
		  MPI_Comm comm, MPI_Request *request)
{
	if (is("one-schedule") && pending_sendbuf)
		sendbuf = pending_sendbuf;
	pending_sendbuf = sendbuf;
	return PMPI_Ialltoall(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm, request);
}

int MPI_Alltoall_init(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount, MPI_Datatype recvtype,
		      MPI_Comm comm, MPI_Info info, MPI_Request *request)
{
	if (is("packed-at-init") && sendbuf != MPI_IN_PLACE && sendtype == MPI_BYTE)
		sendbuf = copy_of(sendbuf, (size_t)sendcount * ranks_of(comm));
	return PMPI_Alltoall_init(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm, info, request);
}

int MPI_Alltoallv(const void *sendbuf, const int *sendcounts, const int *sdispls, MPI_Datatype sendtype, void *recvbuf,
		  const int *recvcounts, const int *rdispls, MPI_Datatype recvtype, MPI_Comm comm)
{
	if (is("adjacent-alltoallv"))
		rdispls = adjacent(recvcounts, comm);
	if (is("checks-sendtype") && sendtype == MPI_DATATYPE_NULL)
		return MPI_ERR_TYPE;
	return PMPI_Alltoallv(sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype, comm);
}

int MPI_Alltoallv_c(const void *sendbuf, const MPI_Count *sendcounts, const MPI_Aint *sdispls, MPI_Datatype sendtype, void *recvbuf,
		    const MPI_Count *recvcounts, const MPI_Aint *rdispls, MPI_Datatype recvtype, MPI_Comm comm)
{
	MPI_Aint misread[MOST_RANKS];
	if (is("narrow-displacements")) {
		for (int i = 0; i < ranks_of(comm); i++)
			misread[i] = ((const int *)sdispls)[i];
		sdispls = misread;
	}
	return PMPI_Alltoallv_c(sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype, comm);
}

int MPI_Alltoallw(const void *sendbuf, const int *sendcounts, const int *sdispls, const MPI_Datatype *sendtypes, void *recvbuf,
		  const int *recvcounts, const int *rdispls, const MPI_Datatype *recvtypes, MPI_Comm comm)
{
	int error = PMPI_Alltoallw(sendbuf, sendcounts, sdispls, sendtypes, recvbuf, recvcounts, rdispls, recvtypes, comm);
	if (is("first-type-for-all") && ranks_of(comm) > 1 && recvcounts[1] > 0 && recvtypes[1] != recvtypes[0])
		spoil((char *)recvbuf + rdispls[1], recvtypes[1]);
	return error;
}

/* One-sided calls. */

int MPI_Win_allocate(MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, void *base, MPI_Win *window)
{
	if (is("one-unit") && unit > 8)
		unit = 8;
	return PMPI_Win_allocate(size, unit, info, comm, base, window);
}

int MPI_Win_create(void *base, MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, MPI_Win *window)
{
	if (is("aligned-base"))
		base = (void *)((MPI_Aint)base & ~(MPI_Aint)7);
	return PMPI_Win_create(base, size, unit, info, comm, window);
}

/* A call that has been put off. An operator of MPI_OP_NULL stands for a put. */
struct access {
	const void *origin;
	int origin_count, target, target_count;
	MPI_Datatype origin_type, target_type;
	MPI_Aint displacement;
	MPI_Op op;
};

static struct access deferred[256];
static int deferred_count, calls_in_epoch;

static int issue(struct access a, MPI_Win window)
{
	if (a.op == MPI_OP_NULL)
		return PMPI_Put(a.origin, a.origin_count, a.origin_type, a.target, a.displacement, a.target_count, a.target_type, window);
	return PMPI_Accumulate(a.origin, a.origin_count, a.origin_type, a.target, a.displacement, a.target_count, a.target_type, a.op, window);
}

static int issue_or_defer(struct access a, MPI_Win window)
{
	if (is("short-queue") && ++calls_in_epoch > 64)
		return MPI_SUCCESS;
	if (!is("legal") && !is("idle-flush") && !is("reordered"))
		return issue(a, window);
	deferred[deferred_count++] = a;
	return MPI_SUCCESS;
}

static void issue_deferred(MPI_Win window)
{
	for (int i = 0; i < deferred_count; i++)
		issue(deferred[is("reordered") ? deferred_count - 1 - i : i], window);
	deferred_count = 0;
	calls_in_epoch = 0;
}

int MPI_Put(const void *origin, int origin_count, MPI_Datatype origin_type, int target, MPI_Aint displacement, int target_count,
	    MPI_Datatype target_type, MPI_Win window)
{
	if (is("put-by-words") && origin_type == MPI_BYTE && origin_count > 64)
		origin_count = target_count = origin_count / 8 * 8;
	if (is("dense-target") && true_lower_bound(target_type) == 0) {
		target_count *= size_of(target_type);
		target_type = MPI_BYTE;
	}
	struct access put = {origin, origin_count, target, target_count, origin_type, target_type, displacement, MPI_OP_NULL};
	return issue_or_defer(put, window);
}

int MPI_Get(void *origin, int origin_count, MPI_Datatype origin_type, int target, MPI_Aint displacement, int target_count,
	    MPI_Datatype target_type, MPI_Win window)
{
	static void *cached;
	static int cached_count;
	if (is("cached-get") && origin_type == MPI_BYTE && cached && cached_count == origin_count) {
		memcpy(origin, cached, origin_count);
		return MPI_SUCCESS;
	}
	int error = PMPI_Get(origin, origin_count, origin_type, target, displacement, target_count, target_type, window);
	if (is("cached-get") && origin_type == MPI_BYTE) {
		PMPI_Win_flush(target, window); /* The preset's first get is under a lock. */
		cached = copy_of(origin, origin_count);
		cached_count = origin_count;
	}
	return error;
}

int MPI_Accumulate(const void *origin, int origin_count, MPI_Datatype origin_type, int target, MPI_Aint displacement, int target_count,
		   MPI_Datatype target_type, MPI_Op op, MPI_Win window)
{
	if (is("lost-update") && target == rank_in(MPI_COMM_WORLD))
		op = MPI_REPLACE;
	if (is("no-carry") && origin_type == MPI_UINT64_T && target_type == MPI_UINT64_T) {
		origin_type = target_type = MPI_UINT32_T;
		origin_count = target_count = 2 * origin_count;
	}
	struct access accumulate = {origin, origin_count, target, target_count, origin_type, target_type, displacement, op};
	return issue_or_defer(accumulate, window);
}

int MPI_Win_flush(int target, MPI_Win window)
{
	if (!is("idle-flush"))
		issue_deferred(window);
	return PMPI_Win_flush(target, window);
}

int MPI_Win_fence(int assertions, MPI_Win window)
{
	issue_deferred(window);
	return PMPI_Win_fence(assertions, window);
}

int MPI_Win_unlock(int target, MPI_Win window)
{
	issue_deferred(window);
	return PMPI_Win_unlock(target, window);
}

int MPI_Win_unlock_all(MPI_Win window)
{
	issue_deferred(window);
	return PMPI_Win_unlock_all(window);
}
