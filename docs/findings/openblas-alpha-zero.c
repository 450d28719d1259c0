// With alpha = 0, gemm must ignore A and B.
//
//	cc openblas-alpha-zero.c -lopenblas && ./a.out
//
// 0 * (NaN * 1) + 2 * 3 must give 6, and gives NaN.
//
// netlib's documentation of gemm says: "If ALPHA is zero the values in A and B do not affect the
// result", NaN and infinity included. The sentence dates from 2025 (Reference-LAPACK/lapack#1098), and
// describes what the reference code already did.
//
// Case: Gemm/impl=blas/type=f64/n=1/alpha=0/data=special
#include <math.h>
#include <stdio.h>

void dgemm_(const char *, const char *, const int *, const int *, const int *, const double *alpha, const double *a, const int *,
            const double *b, const int *, const double *beta, double *c, const int *);

int main(void) {
	const int one = 1;
	double alpha = 0, a = NAN, b = 1, beta = 2, c = 3;
	dgemm_("N", "N", &one, &one, &one, &alpha, &a, &one, &b, &one, &beta, &c, &one);
	printf("got %g, want 6\n", c);
	return c != 6;
}
