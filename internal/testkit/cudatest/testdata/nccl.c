/* The stand-in's NCCL. A message is a file in the folder STANDIN_MAILBOX. As in the
 * real library, a send holds up the stream until its message is taken, unless a group
 * holds it; the two sides must agree in their sizes; and no two ranks share a device. */
#include <fcntl.h>
#include <math.h>
#include <nccl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "standin.h"

enum { MOST_RANKS = 16, MOST_GROUPED = 256, TOKEN_BYTES = 48 };

struct ncclComm { char token[TOKEN_BYTES]; int rank, ranks, device; unsigned sent[MOST_RANKS], received[MOST_RANKS]; };

/* Messages. */

struct path { char text[1024]; };

static struct path path_of(ncclComm_t comm, int from, int to, unsigned number)
{
	struct path p;
	snprintf(p.text, sizeof p.text, "%s/%s-%d-%d-%u", getenv("STANDIN_MAILBOX"), comm->token, from, to, number);
	return p;
}

static void require(bool condition, const char *what)
{
	if (condition)
		return;
	fprintf(stderr, "the stand-in's NCCL: %s\n", what);
	abort();
}

static void post(ncclComm_t comm, int to, const void *data, size_t size)
{
	struct path draft = path_of(comm, comm->rank, -1, 0);
	int file = open(draft.text, O_WRONLY | O_CREAT | O_EXCL, 0600);
	require(file >= 0 && write(file, data, size) == (ssize_t)size && !close(file), "cannot write a message");
	require(!rename(draft.text, path_of(comm, comm->rank, to, comm->sent[to]++).text), "cannot post a message");
}

static void take(ncclComm_t comm, int from, void *data, size_t size)
{
	struct path p = path_of(comm, from, comm->rank, comm->received[from]++);
	int file;
	while ((file = open(p.text, O_RDONLY)) < 0)
		usleep(50);
	require(lseek(file, 0, SEEK_END) == (off_t)size, "the two sides of a message differ in size");
	require(pread(file, data, size, 0) == (ssize_t)size && !close(file) && !unlink(p.text), "cannot read a message");
}

static void await_delivery(ncclComm_t comm, int to)
{
	while (!access(path_of(comm, comm->rank, to, comm->sent[to] - 1).text, F_OK))
		usleep(50);
}

/* Returns new memory with the data of each rank. */
static char *from_everyone(ncclComm_t comm, const void *data, size_t size)
{
	char *all = malloc(comm->ranks * size + 1);
	for (int rank = 0; rank < comm->ranks; rank++)
		post(comm, rank, data, size);
	for (int rank = 0; rank < comm->ranks; rank++)
		take(comm, rank, all + rank * size, size);
	return all;
}

/* Communicators. */

ncclResult_t ncclGetVersion(int *version)
{
	*version = 29899;
	return ncclSuccess;
}

const char *ncclGetErrorString(ncclResult_t status) { return status == ncclSystemError ? "unhandled system error" : "invalid usage"; }
const char *ncclGetLastError(ncclComm_t comm) { return comm ? "" : "the stand-in refuses"; }

/* The bytes after the token follow from their places, so that one which is passed wrongly shows. */
ncclResult_t ncclGetUniqueId(ncclUniqueId *id)
{
	ENTER(ncclUnhandledCudaError);
	static int made;
	for (size_t i = 0; i < sizeof *id; i++)
		id->internal[i] = i;
	snprintf(id->internal, TOKEN_BYTES, "%d.%ld.%d", getpid(), time(NULL), made++);
	return ncclSuccess;
}

ncclResult_t ncclCommInitRank(ncclComm_t *made, int ranks, ncclUniqueId id, int rank)
{
	ENTER(ncclUnhandledCudaError);
	for (size_t i = TOKEN_BYTES; i < sizeof id; i++)
		if (id.internal[i] != (char)i)
			return ncclInvalidArgument;
	if (rank < 0 || rank >= ranks || ranks > MOST_RANKS)
		return ncclInvalidArgument;
	ncclComm_t comm = *made = calloc(1, sizeof *comm);
	*comm = (struct ncclComm){.rank = rank, .ranks = ranks, .device = standin_device()};
	memcpy(comm->token, id.internal, TOKEN_BYTES);
	standin_count(1);
	int *devices = (int *)from_everyone(comm, &comm->device, sizeof comm->device), sharers = 0;
	for (int other = 0; other < ranks; other++)
		sharers += devices[other] == comm->device;
	free(devices);
	return sharers == 1 ? ncclSuccess : ncclInvalidUsage;
}

/* This waits for the other ranks, as newer releases do. */
ncclResult_t ncclCommDestroy(ncclComm_t comm)
{
	ENTER(ncclUnhandledCudaError);
	free(from_everyone(comm, "", 0));
	free(comm);
	standin_count(-1);
	return ncclSuccess;
}

/* Arithmetic. */

static size_t size_of(ncclDataType_t type)
{
	switch (type) {
	case ncclInt8: case ncclUint8: return 1;
	case ncclFloat16: case ncclBfloat16: return 2;
	case ncclInt32: case ncclUint32: case ncclFloat32: return 4;
	default: return 8;
	}
}

#define COMBINE(x, y) (op == ncclProd ? (x) * (y) : op == ncclMax ? ((x) > (y) ? (x) : (y)) : op == ncclMin ? ((x) < (y) ? (x) : (y)) : (x) + (y))

/* An average divides the sum of integers, but scales each floating-point operand. */
#define FOLD(name, T, LOAD, STORE, floating) \
	static void name(void *out, const void *in, size_t stride, int ranks, ncclRedOp_t op) \
	{ \
		T total = 0; \
		for (int rank = 0; rank < ranks; rank++) { \
			T x = *(const T *)((const char *)in + rank * stride); \
			if (op == ncclAvg && floating) \
				x = STORE(LOAD(x) * LOAD(STORE(1.0 / ranks))); \
			total = rank ? STORE(COMBINE(LOAD(total), LOAD(x))) : x; \
		} \
		*(T *)out = op == ncclAvg && !floating ? total / (T)ranks : total; \
	}

static float widen(uint16_t x) { return (union { uint32_t bits; float value; }){(uint32_t)x << 16}.value; }

static uint16_t narrow(float x)
{
	uint32_t bits = (union { float value; uint32_t bits; }){x}.bits;
	return isnan(x) ? 0x7fc0 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

#define NATIVE(name, T, floating) FOLD(name, T, (T), (T), floating)
NATIVE(fold_i8, int8_t, false)
NATIVE(fold_u8, uint8_t, false)
NATIVE(fold_i32, int32_t, false)
NATIVE(fold_u32, uint32_t, false)
NATIVE(fold_i64, int64_t, false)
NATIVE(fold_u64, uint64_t, false)
NATIVE(fold_f16, _Float16, true)
NATIVE(fold_f32, float, true)
NATIVE(fold_f64, double, true)
FOLD(fold_bf16, uint16_t, widen, narrow, true)

static void (*const folds[])(void *, const void *, size_t, int, ncclRedOp_t) = {
	[ncclInt8] = fold_i8, [ncclUint8] = fold_u8, [ncclInt32] = fold_i32, [ncclUint32] = fold_u32, [ncclInt64] = fold_i64,
	[ncclUint64] = fold_u64, [ncclFloat16] = fold_f16, [ncclFloat32] = fold_f32, [ncclFloat64] = fold_f64, [ncclBfloat16] = fold_bf16,
};

/* Collectives. */

enum kind { ALL_REDUCE, REDUCE, REDUCE_SCATTER, BROADCAST, ALL_GATHER, SEND, RECV };
struct call { enum kind kind; const void *from; void *to; size_t count; ncclDataType_t type; ncclRedOp_t op; int peer; ncclComm_t comm; };

static void *storage(const void *device, size_t size)
{
	void *p = standin_storage(device, size);
	require(p, "a buffer is not in the memory of the rank's device");
	return p;
}

static void run_collective(void *argument)
{
	const struct call *c = argument;
	int rank = c->comm->rank, ranks = c->comm->ranks;
	size_t element = size_of(c->type), part = c->count * element;
	size_t in_bytes = c->kind == REDUCE_SCATTER ? ranks * part : part, out_bytes = c->kind == ALL_GATHER ? ranks * part : part;
	char *in = storage(c->from, in_bytes), *out = storage(c->to, out_bytes);
	size_t own = c->kind == REDUCE_SCATTER || c->kind == ALL_GATHER ? rank * part : 0;
	bool overlap = in < out + out_bytes && out < in + in_bytes;
	require(!overlap || (c->kind == ALL_GATHER ? in == out + own : out == in + own), "the buffers overlap, and are not in place");
	char *all = from_everyone(c->comm, in, in_bytes);
	if (c->kind == ALL_GATHER || c->kind == BROADCAST)
		memcpy(out, all + (c->kind == BROADCAST ? c->peer * part : 0), out_bytes);
	else if (c->kind != REDUCE || rank == c->peer)
		for (size_t at = 0; at < part; at += element)
			folds[c->type](out + at, all + own + at, in_bytes, ranks, c->op);
	free(all);
	standin_misbehave(c->count, in, out, out_bytes, element);
}

/* Groups. A send or a receive outside one is a group of its own. */

struct group { int length; struct call calls[MOST_GROUPED]; };

static struct group open_group;
static cudaStream_t group_stream;
static int depth;

static void run_group(void *argument)
{
	const struct group *g = argument;
	const struct call *c, *end = g->calls + g->length;
	for (c = g->calls; c < end; c++)
		if (c->kind == SEND)
			post(c->comm, c->peer, storage(c->from, c->count), c->count);
	for (c = g->calls; c < end; c++)
		if (c->kind == RECV) {
			char *out = storage(c->to, c->count);
			take(c->comm, c->peer, out, c->count);
			standin_misbehave(c->count, out, out, c->count, 1);
		}
	for (c = g->calls; c < end; c++)
		if (c->kind == SEND)
			await_delivery(c->comm, c->peer);
}

ncclResult_t ncclGroupStart(void)
{
	depth++;
	return ncclSuccess;
}

ncclResult_t ncclGroupEnd(void)
{
	if (!depth)
		return ncclInvalidUsage;
	if (--depth || !open_group.length)
		return ncclSuccess;
	size_t size = (char *)&open_group.calls[open_group.length] - (char *)&open_group;
	CUresult status = standin_queue(group_stream, COPY_COST, run_group, &open_group, size);
	open_group.length = 0;
	return status ? ncclUnhandledCudaError : ncclSuccess;
}

static ncclResult_t queue(struct call c, cudaStream_t stream)
{
	if (c.comm->device != standin_device() || c.peer < 0 || c.peer >= c.comm->ranks || c.type > ncclBfloat16 || c.op > ncclAvg)
		return ncclInvalidArgument;
	if (c.kind != SEND && c.kind != RECV)
		return standin_queue(stream, COMPUTE_COST, run_collective, &c, sizeof c) ? ncclUnhandledCudaError : ncclSuccess;
	if (open_group.length == MOST_GROUPED || (c.peer == c.comm->rank && !depth))
		return ncclInvalidUsage;
	ncclGroupStart();
	c.count *= size_of(c.type);
	open_group.calls[open_group.length++] = c;
	group_stream = stream;
	return ncclGroupEnd();
}

#define QUEUE(...) \
	ENTER(ncclUnhandledCudaError); \
	return queue((struct call){__VA_ARGS__, comm}, stream)

ncclResult_t ncclAllReduce(const void *from, void *to, size_t count, ncclDataType_t type, ncclRedOp_t op, ncclComm_t comm, cudaStream_t stream)
{
	QUEUE(ALL_REDUCE, from, to, count, type, op, 0);
}

ncclResult_t ncclReduce(const void *from, void *to, size_t count, ncclDataType_t type, ncclRedOp_t op, int root, ncclComm_t comm, cudaStream_t stream)
{
	QUEUE(REDUCE, from, to, count, type, op, root);
}

ncclResult_t ncclReduceScatter(const void *from, void *to, size_t count, ncclDataType_t type, ncclRedOp_t op, ncclComm_t comm, cudaStream_t stream)
{
	QUEUE(REDUCE_SCATTER, from, to, count, type, op, 0);
}

ncclResult_t ncclBroadcast(const void *from, void *to, size_t count, ncclDataType_t type, int root, ncclComm_t comm, cudaStream_t stream)
{
	QUEUE(BROADCAST, from, to, count, type, ncclSum, root);
}

ncclResult_t ncclAllGather(const void *from, void *to, size_t count, ncclDataType_t type, ncclComm_t comm, cudaStream_t stream)
{
	QUEUE(ALL_GATHER, from, to, count, type, ncclSum, 0);
}

ncclResult_t ncclSend(const void *from, size_t count, ncclDataType_t type, int peer, ncclComm_t comm, cudaStream_t stream)
{
	QUEUE(SEND, from, NULL, count, type, ncclSum, peer);
}

ncclResult_t ncclRecv(void *to, size_t count, ncclDataType_t type, int peer, ncclComm_t comm, cudaStream_t stream)
{
	QUEUE(RECV, NULL, to, count, type, ncclSum, peer);
}
