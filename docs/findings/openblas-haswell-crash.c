// An ordinary dgemm with a long K.
//
//	cc openblas-haswell-crash.c -lopenblas && OPENBLAS_CORETYPE=Haswell ./a.out
//
// The square of a 512x512 matrix of ones must have 512 in every element. OpenBLAS dies of SIGSEGV, as
// it does for any K of 496 or more. Every argument is valid by netlib's documentation of dgemm.
//
// Case: Gemm/impl=blas/type=f64/n=512/threads=1
#include <stdio.h>

void dgemm_(const char *, const char *, const int *, const int *, const int *, const double *alpha, const double *a, const int *,
            const double *b, const int *, const double *beta, double *c, const int *);

enum { N = 512 };
static double a[N * N], c[N * N];

int main(void) {
	const int n = N;
	const double alpha = 1, beta = 0;
	for (int i = 0; i < N * N; i++) a[i] = 1;
	dgemm_("N", "N", &n, &n, &n, &alpha, a, &n, a, &n, &beta, c, &n);
	printf("got %g, want %d\n", c[0], N);
	return c[0] != N;
}
