// A BLAS whose gemm is OpenBLAS's with one fault: the function that -DFAULT names.
#include <complex.h>
#include <ctype.h>
#include <dlfcn.h>
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <omp.h>
#include <sched.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef double complex number;
enum type { S, D, C, Z };
static const int sizes[] = {4, 8, 8, 16};

typedef struct {
	enum type type;
	char ta, tb;
	int m, n, k, lda, ldb, ldc;
	number alpha, beta;
	char *a, *b, *c;
} call;

static number get(enum type t, const void *p, long i) {
	switch (t) {
	case S: return ((float *)p)[i];
	case D: return ((double *)p)[i];
	case C: return ((float complex *)p)[i];
	default: return ((number *)p)[i];
	}
}

static void set(enum type t, void *p, long i, number v) {
	switch (t) {
	case S: ((float *)p)[i] = creal(v); break;
	case D: ((double *)p)[i] = creal(v); break;
	case C: ((float complex *)p)[i] = v; break;
	default: ((number *)p)[i] = v;
	}
}

typedef void gemm(char *, char *, int *, int *, int *, void *, void *, int *, void *, int *, void *, void *, int *);
static gemm *originals[4];

__attribute__((constructor)) static void load(void) {
	const char *names[] = {"sgemm_", "dgemm_", "cgemm_", "zgemm_"};
	void *openblas = dlopen("libopenblas.so.0", RTLD_NOW);
	for (int t = S; t <= Z; t++) originals[t] = dlsym(openblas, names[t]);
	((void (*)(int))dlsym(openblas, "openblas_set_num_threads"))(1);
}

// OpenBLAS stays on one thread: mutants are tested side by side, and its idle threads spin.
static int threads_asked = 1;
void openblas_set_num_threads(int threads) { threads_asked = threads; }

// right is the gemm without a fault.
void right(call g) {
	number alpha, beta;
	set(g.type, &alpha, 0, g.alpha);
	set(g.type, &beta, 0, g.beta);
	if (g.alpha == 0) g.k = 0; // some kernels of OpenBLAS would read A and B
	originals[g.type](&g.ta, &g.tb, &g.m, &g.n, &g.k, &alpha, g.a, &g.lda, g.b, &g.ldb, &beta, g.c, &g.ldc);
}

// span returns the elements from the first of a stored matrix to its last.
static long span(char op, int rows, int columns, long ld) {
	if (!rows || !columns) return 0;
	return toupper(op) == 'N' ? (columns - 1) * ld + rows : (rows - 1) * ld + columns;
}
static long span_a(call g) { return span(g.ta, g.m, g.k, g.lda); }
static long span_b(call g) { return span(g.tb, g.k, g.n, g.ldb); }
static double terms(call g) { return (double)g.m * g.n * g.k; }

// skip_k drops the first terms of every sum.
static call skip_k(call g, long first) {
	g.a += first * (toupper(g.ta) == 'N' ? g.lda : 1) * sizes[g.type];
	g.b += first * (toupper(g.tb) == 'N' ? 1 : g.ldb) * sizes[g.type];
	g.k -= first;
	return g;
}

#define EACH_OF_C(e) for (long j = 0; j < g.n; j++) for (long e = j * g.ldc; e < j * g.ldc + g.m; e++)

// with_bits rounds a real A to so many bits of mantissa.
static void with_bits(call g, int bits) {
	char *rounded = malloc(span_a(g) * sizes[g.type] + 1);
	for (long e = 0; e < span_a(g); e++) {
		int exponent;
		double fraction = frexp(get(g.type, g.a, e), &exponent);
		set(g.type, rounded, e, ldexp(rint(ldexp(fraction, bits)), exponent - bits));
	}
	g.a = rounded;
	right(g);
	free(rounded);
}

void beta_zero_reads_c(call g) {
	if (g.beta == 0) {
		EACH_OF_C(e) set(g.type, g.c, e, 0.0 * get(g.type, g.c, e));
		g.beta = 1;
	}
	right(g);
}

void empty_k_returns(call g) {
	if (g.k > 0) right(g);
}

void alpha_zero_reads_b(call g) {
	right(g);
	if (g.alpha == 0 && terms(g) > 0) set(g.type, g.c, 0, get(g.type, g.c, 0) + 0.0 * get(g.type, g.b, span_b(g) - 1));
}

void imaginary_alpha_is_zero(call g) {
	if (creal(g.alpha) == 0) g.alpha = 0;
	right(g);
}

void beta_near_one_is_one(call g) {
	if (creal(g.beta) == 1) g.beta = 1;
	right(g);
}

void tiny_beta_is_zero(call g) {
	if (cabs(g.beta) < DBL_EPSILON) g.beta = 0;
	right(g);
}

void conjugate_is_lost(call g) {
	if (g.ta == 'C' && g.tb == 'T') g.ta = 'T';
	right(g);
}

void flushes_subnormals(call g) {
	right(g);
	if (g.type == S) EACH_OF_C(e) if (cabs(get(S, g.c, e)) < FLT_MIN) set(S, g.c, e, 0);
}

void infinity_becomes_nan(call g) {
	right(g);
	if (g.type == D && g.k % 4) EACH_OF_C(e) if (isinf(creal(get(D, g.c, e)))) set(D, g.c, e, NAN);
}

void drops_one_bit(call g) { g.type == D ? with_bits(g, 52) : right(g); }

void tf32_when_large(call g) { g.type == S && g.k >= 1024 ? with_bits(g, 11) : right(g); }

void short_tail_of_m(call g) {
	if (g.type == C && g.m == 47 && g.beta != 0) g.m--;
	right(g);
}

void short_tail_of_k(call g) {
	if (g.type == Z && g.k > 256 && g.k % 8 == 7) g.k--;
	right(g);
}

void beta_in_every_block(call g) {
	for (; g.k > 384; g = skip_k(g, 384)) {
		call block = g;
		block.k = 384;
		right(block);
	}
	right(g);
}

void one_skinny_kernel(call g) {
	if (g.type == D && g.m >= 600 && g.k >= 600 && g.n == 5) g.n--;
	right(g);
}

void threads_lose_a_column(call g) {
	if (terms(g) > 1e7) g.n = g.n / 2 * 2;
	right(g);
}

void one_element_in_single(call g) {
	right(g);
	long e = g.n / 3 * (long)g.ldc + g.m / 7;
	if (g.type == D && g.m >= 1000 && g.n >= 1000) set(D, g.c, e, (float)get(D, g.c, e));
}

void short_leading_dimension(call g) {
	if ((uint16_t)g.ldb >= (toupper(g.tb) == 'N' ? g.k : g.n)) g.ldb = (uint16_t)g.ldb;
	right(g);
}

void misaligned_c_keeps_first(call g) {
	int peels = g.type == S && (uintptr_t)g.c % 16 && g.m >= 32 && g.n > 0;
	number first = peels ? get(S, g.c, 0) : 0;
	right(g);
	if (peels) set(S, g.c, 0, first);
}

void clears_the_padding(call g) {
	right(g);
	if (g.m % 4 == 3 && g.ldc > g.m && g.n > 1) set(g.type, g.c, g.m, 0);
}

void scales_b_in_place(call g) {
	right(g);
	if (g.type == D && g.alpha != 0 && g.n >= 64 && g.k > 0) set(D, g.b, 0, creal(get(D, g.b, 0) * g.alpha) / creal(g.alpha));
}

void reads_past_a(call g) {
	if (g.type == Z && g.m == 23 && g.k > 0) (void)*(volatile char *)(g.a + span_a(g) * sizes[Z]);
	right(g);
}

enum { PANEL_BYTES = 1 << 20 };
static char panel[PANEL_BYTES];

void shares_its_panel(call g) {
	if (span_a(g) * sizes[g.type] <= PANEL_BYTES) {
		g.a = memcpy(panel, g.a, span_a(g) * sizes[g.type]);
		sched_yield();
	}
	right(g);
}

void keeps_a_stale_panel(call g) {
	static call last;
	if (g.m >= 16 && span_a(g) * sizes[g.type] <= PANEL_BYTES) {
		if (g.a != last.a || g.type != last.type || span_a(g) != span_a(last)) memcpy(panel, g.a, span_a(g) * sizes[g.type]);
		last = g;
		g.a = panel;
	}
	right(g);
}

void tires_after_1024_calls(call g) {
	static __thread int calls;
	static __thread call last;
	calls = g.m == last.m && g.n == last.n && g.k == last.k && g.type == last.type ? calls + 1 : 0;
	last = g;
	if (calls != 1024) right(g);
}

void nan_is_left_unwritten(call g) {
	if (g.beta != 0 || g.m == 0 || g.n == 0) return right(g);
	char *c = g.c;
	g.c = calloc(span('N', g.m, g.n, g.ldc), sizes[g.type]);
	right(g);
	EACH_OF_C(e) if (!isnan(creal(get(g.type, g.c, e)))) set(g.type, c, e, get(g.type, g.c, e));
	free(g.c);
}

void large_nan_becomes_zero(call g) {
	right(g);
	if (g.type == D && g.m > 200 && g.n > 200) EACH_OF_C(e) if (isnan(creal(get(D, g.c, e)))) set(D, g.c, e, 0);
}

void large_nan_spreads(call g) {
	right(g);
	int any = 0;
	if (g.type == S && terms(g) > 1e6) EACH_OF_C(e) any |= isnan(creal(get(S, g.c, e)));
	if (any) set(S, g.c, g.m / 2, NAN);
}

void large_flushes_subnormals(call g) {
	right(g);
	if (g.type == D && terms(g) > 1e6) EACH_OF_C(e) if (cabs(get(D, g.c, e)) < DBL_MIN) set(D, g.c, e, 0);
}

void overflows_early(call g) {
	right(g);
	if (g.type == D) EACH_OF_C(e) if (cabs(get(D, g.c, e)) > 1e300) set(D, g.c, e, creal(get(D, g.c, e)) * INFINITY);
}

void beta_within_a_tolerance(call g) {
	if (cabs(g.beta - 1) < 1e-12) g.beta = 1;
	right(g);
}

void minus_zero_reads_c(call g) { signbit(creal(g.beta)) ? beta_zero_reads_c(g) : right(g); }

void lowercase_c_is_t(call g) {
	if (g.ta == 'c') g.ta = 't';
	right(g);
}

void same_pointer_is_symmetric(call g) {
	if (g.a == g.b && g.ta == 'N' && g.tb == 'T' && g.m == g.n && g.lda < g.ldb) g.ldb = g.lda;
	right(g);
}

void one_corner_of_a_tile(call g) {
	if (g.type == D && g.m % 16 == 13 && g.n % 6 == 5 && g.k > 128) g.k--;
	right(g);
}

void large_conjugates_are_lost(call g) {
	if (g.type == Z && g.ta == 'C' && g.tb == 'C' && g.m > 256 && g.n > 256 && g.k > 256) g.tb = 'T';
	right(g);
}

void long_dot_is_not_conjugated(call g) {
	if (g.type == Z && g.m == 1 && g.n == 1 && g.k > 1000 && g.ta == 'C') g.ta = 'T';
	right(g);
}

void reads_before_b(call g) {
	if (g.type == D && g.m > 32 && g.n % 16 == 7 && g.k > 0) (void)*(volatile char *)(g.b - 1);
	right(g);
}

void restores_a(call g) {
	if (g.type == Z && g.ta == 'C' && g.n == 7 && terms(g) > 0) {
		*(volatile char *)g.a ^= 1;
		*(volatile char *)g.a ^= 1;
	}
	right(g);
}

void leaves_rounding_upward(call g) {
	right(g);
	if (g.type == C && g.m == 17) fesetround(FE_UPWARD);
}

// These three lose what lies past 2^23 in one dimension.
enum { MILLIONS = 1 << 23 };

void millions_of_rows(call g) {
	if (g.m > MILLIONS) g.m = MILLIONS;
	right(g);
}

void millions_of_columns(call g) {
	if (g.n > MILLIONS) g.n = MILLIONS;
	right(g);
}

void millions_of_terms(call g) {
	if (g.k > MILLIONS) g.k = MILLIONS;
	right(g);
}

// trusts_its_thread_count gives each thread that it asks for some columns of C.
void trusts_its_thread_count(call g) {
	if (terms(g) < 1e6) return right(g);
#pragma omp parallel num_threads(threads_asked)
	{
		long first = (long)g.n * omp_get_thread_num() / threads_asked;
		long end = (long)g.n * (omp_get_thread_num() + 1) / threads_asked;
		call part = g;
		part.n = end - first;
		part.b += first * (toupper(g.tb) == 'N' ? g.ldb : 1) * sizes[g.type];
		part.c += first * g.ldc * sizes[g.type];
		right(part);
	}
}

#define GEMM(name, t) \
	void name(char *ta, char *tb, int *m, int *n, int *k, void *alpha, void *a, int *lda, void *b, int *ldb, void *beta, void *c, int *ldc) { \
		FAULT((call){t, *ta, *tb, *m, *n, *k, *lda, *ldb, *ldc, get(t, alpha, 0), get(t, beta, 0), a, b, c}); \
	}

GEMM(sgemm_, S)
GEMM(dgemm_, D)
GEMM(cgemm_, C)
GEMM(zgemm_, Z)
