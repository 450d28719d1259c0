#include <complex.h>
#include <cufft.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "standin.h"

/* One side of a plan. Shapes of lower rank get leading ones. */
struct side { long long embed[3], stride, distance, row; bool real; };

struct plan {
	bool used, ran;
	cufftType type;
	cudaStream_t stream;
	long long n[3], first, batch;
	struct side in, out;
	size_t real_bytes;
};

struct execution { struct plan plan; void *in, *out; int sign; };

enum { MOST_PLANS = 4096 };
static struct plan plans[MOST_PLANS];

static struct plan *plan_of(cufftHandle handle) { return handle > 0 && handle < MOST_PLANS && plans[handle].used ? &plans[handle] : NULL; }

/* The advanced data layout, in real numbers from the start. */
static size_t offset(const struct side *s, long long b, long long x, long long y, long long z)
{
	return (s->real ? 1 : 2) * (b * s->distance + ((x * s->embed[1] + y) * s->embed[2] + z) * s->stride);
}

static size_t extent(const struct plan *p, const struct side *s)
{
	return p->real_bytes * (offset(s, p->batch - 1, p->n[0] - 1, p->n[1] - 1, s->row - 1) + (s->real ? 1 : 2));
}

/* Copies between one side's storage and a dense batch. */
static void exchange(const struct plan *p, const struct side *s, char *storage, double complex *dense, bool write)
{
	for (long long r = 0; r < p->batch * p->n[0] * p->n[1]; r++)
		for (long long z = 0; z < s->row; z++)
			for (int part = 0; part < (s->real ? 1 : 2); part++) {
				double *value = (double *)&dense[r * p->n[2] + z] + part;
				size_t at = offset(s, r / (p->n[0] * p->n[1]), r / p->n[1] % p->n[0], r % p->n[1], z) + part;
				if (!write)
					*value = p->real_bytes == 4 ? ((float *)storage)[at] : ((double *)storage)[at];
				else if (p->real_bytes == 4)
					((float *)storage)[at] = *value;
				else
					((double *)storage)[at] = *value;
			}
}

/* Transforms each line of n elements that lie step apart, by the definition.
 * Elements from given on are the conjugates of earlier ones. */
static void transform(double complex *x, long long total, long long n, long long step, long long given, int sign)
{
	long double complex *line = malloc(2 * n * sizeof *line), *root = line + n;
	for (long long j = 0; j < n; j++)
		root[j] = cexpl(sign * 2 * acosl(-1) * j / n * I);
	for (long long i = 0; i < total / n; i++) {
		double complex *start = x + i / step * step * n + i % step;
		for (long long j = 0; j < n; j++)
			line[j] = j < given ? start[j * step] : conj(start[(n - j) * step]);
		for (long long k = 0; k < n; k++) {
			long double complex sum = 0;
			for (long long j = 0; j < n; j++)
				sum += line[j] * root[j * k % n];
			start[k * step] = sum;
		}
	}
	free(line);
}

static void run(void *argument)
{
	struct execution *e = argument;
	const struct plan *p = &e->plan;
	char *in = standin_storage(e->in, extent(p, &p->in)), *out = standin_storage(e->out, extent(p, &p->out));
	if (!in || !out || (p->ran && standin_fault("stale", p->first)))
		return;
	long long total = p->batch * p->n[0] * p->n[1] * p->n[2];
	double complex *x = calloc(total, sizeof *x), *ruin = calloc(total, sizeof *x);
	exchange(p, &p->in, in, x, false);
	if (p->out.real && in != out) /* as cuFFT does */
		exchange(p, &p->in, in, ruin, true);
	transform(x, total, p->n[0], p->n[1] * p->n[2], p->n[0], e->sign);
	transform(x, total, p->n[1], p->n[2], p->n[1], e->sign);
	transform(x, total, p->n[2], 1, p->in.row, e->sign);
	exchange(p, &p->out, out, x, true);
	free(x);
	free(ruin);
	standin_misbehave(p->first, in, out, extent(p, &p->out), p->real_bytes);
}

static cufftResult execute(cufftHandle handle, cufftType type, void *in, void *out, int sign)
{
	ENTER(CUFFT_EXEC_FAILED);
	struct plan *p = plan_of(handle);
	if (!p || p->type != type)
		return CUFFT_INVALID_PLAN;
	if (abs(sign) != 1 || ((uintptr_t)in | (uintptr_t)out) % (2 * p->real_bytes))
		return CUFFT_INVALID_VALUE;
	struct execution e = {*p, in, out, sign};
	p->ran = true;
	return standin_queue(p->stream, COMPUTE_COST, run, &e, sizeof e) ? CUFFT_EXEC_FAILED : CUFFT_SUCCESS;
}

cufftResult cufftExecC2C(cufftHandle p, cufftComplex *in, cufftComplex *out, int sign) { return execute(p, CUFFT_C2C, in, out, sign); }
cufftResult cufftExecR2C(cufftHandle p, cufftReal *in, cufftComplex *out) { return execute(p, CUFFT_R2C, in, out, CUFFT_FORWARD); }
cufftResult cufftExecC2R(cufftHandle p, cufftComplex *in, cufftReal *out) { return execute(p, CUFFT_C2R, in, out, CUFFT_INVERSE); }
cufftResult cufftExecZ2Z(cufftHandle p, cufftDoubleComplex *in, cufftDoubleComplex *out, int sign) { return execute(p, CUFFT_Z2Z, in, out, sign); }
cufftResult cufftExecD2Z(cufftHandle p, cufftDoubleReal *in, cufftDoubleComplex *out) { return execute(p, CUFFT_D2Z, in, out, CUFFT_FORWARD); }
cufftResult cufftExecZ2D(cufftHandle p, cufftDoubleComplex *in, cufftDoubleReal *out) { return execute(p, CUFFT_Z2D, in, out, CUFFT_INVERSE); }

/* Fills in a side, and reports whether its embedding holds the shape. */
static bool lay_out(struct side *s, const struct plan *p, int rank, const long long *embed, bool real, bool halved)
{
	s->real = real;
	s->row = halved ? p->n[2] / 2 + 1 : p->n[2];
	for (int d = 0; d < 3; d++)
		s->embed[d] = d < 3 - rank ? 1 : embed[d - (3 - rank)];
	return s->embed[0] >= p->n[0] && s->embed[1] >= p->n[1] && s->embed[2] >= s->row && s->stride > 0 && s->distance > 0;
}

cufftResult cufftMakePlanMany64(cufftHandle handle, int rank, long long *n, long long *inembed, long long istride, long long idist,
	long long *onembed, long long ostride, long long odist, cufftType type, long long batch, size_t *work)
{
	ENTER(CUFFT_INTERNAL_ERROR);
	struct plan *p = plan_of(handle);
	if (!p)
		return CUFFT_INVALID_PLAN;
	if (!inembed || !onembed)
		return CUFFT_NOT_IMPLEMENTED;
	if (rank < 1 || rank > 3 || batch < 1 || standin_fault("status", n[0]))
		return CUFFT_INVALID_SIZE;
	*p = (struct plan){
		.used = true, .type = type, .stream = p->stream, .n = {1, 1, 1}, .first = n[0], .batch = batch,
		.in = {.stride = istride, .distance = idist}, .out = {.stride = ostride, .distance = odist},
		.real_bytes = type == CUFFT_C2C || type == CUFFT_R2C || type == CUFFT_C2R ? 4 : 8,
	};
	memcpy(p->n + 3 - rank, n, rank * sizeof *n);
	bool from_real = type == CUFFT_R2C || type == CUFFT_D2Z, to_real = type == CUFFT_C2R || type == CUFFT_Z2D;
	*work = 0;
	return lay_out(&p->in, p, rank, inembed, from_real, to_real) && lay_out(&p->out, p, rank, onembed, to_real, from_real) ? CUFFT_SUCCESS : CUFFT_INVALID_VALUE;
}

cufftResult cufftCreate(cufftHandle *handle)
{
	ENTER(CUFFT_INTERNAL_ERROR);
	for (*handle = 1; plan_of(*handle);)
		++*handle;
	if (*handle == MOST_PLANS)
		return CUFFT_ALLOC_FAILED;
	plans[*handle] = (struct plan){.used = true};
	standin_count(1);
	return CUFFT_SUCCESS;
}

cufftResult cufftSetStream(cufftHandle handle, cudaStream_t stream)
{
	ENTER(CUFFT_INTERNAL_ERROR);
	if (!plan_of(handle))
		return CUFFT_INVALID_PLAN;
	plans[handle].stream = stream;
	return CUFFT_SUCCESS;
}

cufftResult cufftDestroy(cufftHandle handle)
{
	ENTER(CUFFT_INTERNAL_ERROR);
	if (!plan_of(handle))
		return CUFFT_INVALID_PLAN;
	plans[handle].used = false;
	standin_count(-1);
	return CUFFT_SUCCESS;
}

cufftResult cufftGetProperty(libraryPropertyType property, int *value)
{
	*value = property == MAJOR_VERSION ? 12 : property == MINOR_VERSION ? 98 : 99;
	return CUFFT_SUCCESS;
}
