// OpenMP may grant a parallel region fewer threads than it asks for, and gemm must still return.
// Link OpenBLAS's build with OpenMP. The program dies of SIGALRM if the call hangs.
//
//	cc openblas-fewer-threads.c -lopenblas && OMP_NUM_THREADS=2 OMP_THREAD_LIMIT=1 ./a.out
#include <stdio.h>
#include <unistd.h>

void dgemm_(const char *, const char *, const int *, const int *, const int *, const double *alpha, const double *a, const int *,
            const double *b, const int *, const double *beta, double *c, const int *);

enum { N = 200 };
static double a[N * N], c[N * N];

int main(void) {
	const int n = N;
	const double alpha = 1, beta = 0;
	for (int i = 0; i < N * N; i++) a[i] = 1;
	alarm(5);
	dgemm_("N", "N", &n, &n, &n, &alpha, a, &n, a, &n, &beta, c, &n);
	printf("got %g, want %d\n", c[N * N - 1], N);
	return c[N * N - 1] != N;
}
