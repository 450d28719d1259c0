/* What the stand-in's nvcc makes of the Thrust shim: four of its routines, on
 * u32. As Thrust's do, they wait for the stream and return a result to the host.
 * With HB_CUB they only queue work, need scratch space, and leave the result on
 * the device. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "standin.h"

#ifdef HB_CUB
enum { CUB = 1 };
#else
enum { CUB = 0 };
#endif

enum algorithm { SORT, SCAN, FOLD, COPY };
struct call { enum algorithm algorithm; void *out, *result, *scratch; const void *in; size_t n; };

static size_t scratch_bytes(size_t n) { return CUB ? 256 + n : 0; }

static int compare(const void *a, const void *b)
{
	uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
	return (x > y) - (x < y);
}

static void run(void *argument)
{
	const struct call *c = argument;
	size_t size = c->n * sizeof(uint32_t);
	uint32_t sum = 0, *in = size ? standin_storage(c->in, size) : &sum;
	uint32_t *out = c->algorithm != FOLD ? (size ? standin_storage(c->out, size) : &sum) : CUB ? standin_storage(c->result, sizeof sum) : c->result;
	char *scratch = standin_storage(c->scratch, scratch_bytes(c->n));
	if (!in || !out || !scratch)
		return;
	memset(scratch, 0, scratch_bytes(c->n));
	for (size_t i = 0; i < c->n; i++) {
		sum += in[i];
		if (c->algorithm == SCAN || c->algorithm == COPY)
			out[i] = c->algorithm == SCAN ? sum : in[i];
	}
	if (c->algorithm == SORT)
		qsort(out, c->n, sizeof *out, compare);
	if (c->algorithm == FOLD)
		*out = sum;
	standin_misbehave(c->n, (char *)in, (char *)out, c->algorithm == FOLD ? sizeof sum : size, sizeof sum);
}

static CUresult last;

const char *hb_message(void)
{
	const char *name;
	cuGetErrorName(last, &name);
	return name;
}

#define ROUTINE(name, algorithm) \
	int hb_call_##name(void *out, void *out2, const void *in, const void *in2, void *result, const void *scalars, \
	                   size_t n, CUstream stream, char *scratch, size_t *scratch_size) \
	{ \
		(void)out2, (void)in2, (void)scalars; \
		if (!scratch) \
			return *scratch_size = scratch_bytes(n), 0; \
		struct call c = {algorithm, out, result, scratch, in, n}; \
		return (last = standin_queue(stream, COMPUTE_COST, run, &c, sizeof c)) || (!CUB && (last = cuStreamSynchronize(stream))); \
	}

ROUTINE(sort_u32, SORT)
ROUTINE(inclusive_sum_u32, SCAN)
ROUTINE(fold_sum_u32, FOLD)
ROUTINE(copy_u32, COPY)
