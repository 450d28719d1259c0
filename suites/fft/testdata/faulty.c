/* FFTW in double precision with one fault, which -DFAULT=NAME chooses. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fenv.h>
#include <fftw3.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
	NONE,
	SECOND_CALL_IDLE,
	ONE_BATCHED_SHAPE,
	PRIMES_LOSE_BITS,
	OUTPUT_STRIDE_IGNORED,
	NEW_ARRAYS_IGNORED,
	INPUT_AS_SCRATCH,
	BIN_PAST_THE_END,
	HANDLES_WRAP,
	LAST_THREAD_STOPS_SHORT,
	ESTIMATE_WRITES,
	ROUNDING_LEFT_CHANGED,
	SCRATCH_IN_THE_LIBRARY,
	SCRATCH_IN_THE_PLAN,
	PRESERVE_IGNORED,
	CACHE_IGNORES_DISTANCE,
	PATIENT_DROPS_A_TRANSFORM,
};

#define NEXT(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

struct plan {
	fftw_plan inner;
	double *in, *out;
	long n;           /* the length of one dense transform, or else 0 */
	int real, threads;
	atomic_int calls; /* negative for a plan that has lost its handle */
	atomic_int users; /* of its scratch space */
};

static int threads = 1;

enum { HANDLES = 512 };
static struct plan *handles[HANDLES];
static int alive;

void fftw_plan_with_nthreads(int n) { threads = n; }
int fftw_init_threads(void) { return 1; }

static fftw_plan wrap(fftw_plan inner, void *in, void *out, long n, int real) {
	if (!inner) return NULL;
	struct plan *p = malloc(sizeof *p);
	*p = (struct plan){inner, in, out, n, real, threads, 0, 0};
	alive++;
	if (FAULT == HANDLES_WRAP) {
		struct plan **handle = &handles[alive % HANDLES];
		if (alive > HANDLES && *handle) (*handle)->calls = -1;
		*handle = p;
	}
	return (fftw_plan)p;
}

static long dense(int rank, const int *n, int batch, int istride, int ostride) {
	return rank == 1 && batch == 1 && istride == 1 && ostride == 1 ? n[0] : 0;
}

fftw_plan fftw_plan_many_dft(int rank, const int *n, int batch, fftw_complex *in, const int *iembed, int istride, int idist,
                             fftw_complex *out, const int *oembed, int ostride, int odist, int sign, unsigned flags) {
	if (FAULT == ONE_BATCHED_SHAPE && rank == 2 && n[0] == 1 && n[1] == 11 && batch > 1) batch--;
	if (FAULT == PATIENT_DROPS_A_TRANSFORM && flags & FFTW_PATIENT && batch > 1 && in == out) batch--;
	if (FAULT == ESTIMATE_WRITES && flags & FFTW_ESTIMATE && n[0] > 64) in[0][0] = 0;
	if (FAULT == CACHE_IGNORES_DISTANCE) {
		static int last[8], distance;
		int key[8] = {rank, n[0], n[rank - 1], batch, iembed[rank - 1], istride, ostride, sign};
		if (alive && !memcmp(key, last, sizeof key) && distance < idist) idist = distance;
		memcpy(last, key, sizeof key);
		distance = idist;
	}
	if (FAULT == OUTPUT_STRIDE_IGNORED && istride == 1 && odist > ostride) ostride = 1;
	return wrap(NEXT(fftw_plan_many_dft)(rank, n, batch, in, iembed, istride, idist, out, oembed, ostride, odist, sign, flags),
	            in, out, dense(rank, n, batch, istride, ostride), 0);
}

fftw_plan fftw_plan_many_dft_r2c(int rank, const int *n, int batch, double *in, const int *iembed, int istride, int idist,
                                 fftw_complex *out, const int *oembed, int ostride, int odist, unsigned flags) {
	return wrap(NEXT(fftw_plan_many_dft_r2c)(rank, n, batch, in, iembed, istride, idist, out, oembed, ostride, odist, flags),
	            in, out, dense(rank, n, batch, istride, ostride), 1);
}

fftw_plan fftw_plan_many_dft_c2r(int rank, const int *n, int batch, fftw_complex *in, const int *iembed, int istride, int idist,
                                 double *out, const int *oembed, int ostride, int odist, unsigned flags) {
	if (FAULT == PRESERVE_IGNORED) flags &= ~FFTW_PRESERVE_INPUT;
	return wrap(NEXT(fftw_plan_many_dft_c2r)(rank, n, batch, in, iembed, istride, idist, out, oembed, ostride, odist, flags),
	            in, out, 0, 1);
}

static int prime(long n) {
	for (long f = 2; f * f <= n; f++)
		if (n % f == 0) return 0;
	return 1;
}

/* Holds scratch space for a while, and tells whether another thread had it. */
static int contended(atomic_int *users) {
	int others = (*users)++;
	usleep(2000);
	(*users)--;
	return others;
}

void fftw_execute(const fftw_plan plan) {
	struct plan *p = (struct plan *)plan;
	if (p->calls < 0) return;
	int call = ++p->calls;
	if (FAULT == SECOND_CALL_IDLE && call == 2 && p->n > 512) return;
	NEXT(fftw_execute)(p->inner);
	static atomic_int users;
	if (FAULT == SCRATCH_IN_THE_LIBRARY && p->n > 4096 && contended(&users)) p->out[0] = 0;
	if (FAULT == ROUNDING_LEFT_CHANGED && p->n > 4096) fesetround(FE_TOWARDZERO);
	if (FAULT == PRIMES_LOSE_BITS && !p->real && p->n > 1000 && prime(p->n))
		for (long i = 0; i < 2 * p->n; i++) {
			unsigned long long bits;
			memcpy(&bits, p->out + i, sizeof bits);
			bits &= ~63ull;
			memcpy(p->out + i, &bits, sizeof bits);
		}
	if (FAULT == INPUT_AS_SCRATCH && p->real && p->n >= 8192 && p->in != p->out) p->in[p->n / 3] = p->out[0];
	if (FAULT == BIN_PAST_THE_END && p->real && p->n == 2187) p->out[p->n + 1] = p->out[p->n - 1];
	if (FAULT == LAST_THREAD_STOPS_SHORT && !p->real && p->threads > 2 && p->n >= 4096)
		memset(p->out + 2 * (p->n - p->n % p->threads), 0, p->n % p->threads * sizeof(fftw_complex));
}

void fftw_execute_dft(const fftw_plan plan, fftw_complex *in, fftw_complex *out) {
	struct plan *p = (struct plan *)plan;
	if (FAULT == NEW_ARRAYS_IGNORED && in != out) in = (fftw_complex *)p->in;
	NEXT(fftw_execute_dft)(p->inner, in, out);
	if (FAULT == SCRATCH_IN_THE_PLAN && p->n > 4096 && contended(&p->users)) out[0][0] = 0;
}

void fftw_execute_dft_r2c(const fftw_plan plan, double *in, fftw_complex *out) {
	NEXT(fftw_execute_dft_r2c)(((struct plan *)plan)->inner, in, out);
}

void fftw_execute_dft_c2r(const fftw_plan plan, fftw_complex *in, double *out) {
	NEXT(fftw_execute_dft_c2r)(((struct plan *)plan)->inner, in, out);
}

void fftw_destroy_plan(fftw_plan plan) {
	struct plan *p = (struct plan *)plan;
	NEXT(fftw_destroy_plan)(p->inner);
	for (int i = 0; FAULT == HANDLES_WRAP && i < HANDLES; i++)
		if (handles[i] == p) handles[i] = NULL;
	alive--;
	fesetround(FE_TONEAREST); /* for the tests that follow */
	free(p);
}
