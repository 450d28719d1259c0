/* A BLAS that passes dgemm on to the one that it links: with -DSLOW 20 ms
 * late, and with -DWRONG to spoil the first element. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <unistd.h>

typedef void dgemm(int, int, int, int, int, int, double, const double *, int, const double *, int, double, double *, int);

void cblas_dgemm(int order, int ta, int tb, int m, int n, int k, double alpha, const double *a, int lda,
		 const double *b, int ldb, double beta, double *c, int ldc)
{
	static dgemm *next;
	if (!next)
		next = (dgemm *)dlsym(RTLD_NEXT, "cblas_dgemm");
	next(order, ta, tb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
#ifdef SLOW
	usleep(20000);
#endif
#ifdef WRONG
	c[0] += 1;
#endif
}
