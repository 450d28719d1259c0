// A plain C loop over dgemm or an FFT: loop gemm|fft N [WISDOM]. It prints the
// median nanoseconds a call of some batches, on data like hpcbench's.
#include <cblas.h>
#include <fftw3.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#ifdef IDLE_THREAD
static void *idle(void *unused) {
	pause();
	return unused;
}

// Once a process has a second thread, glibc's mutexes use atomic instructions.
__attribute__((constructor)) static void start_idle_thread(void) {
	pthread_t thread;
	if (pthread_create(&thread, NULL, idle, NULL))
		abort();
}
#endif

static double now(void) {
	struct timespec t;
	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec * 1e9 + t.tv_nsec;
}

static double *filled(size_t count) {
	double *x = aligned_alloc(64, count * sizeof *x);
	for (size_t i = 0; i < count; i++)
		x[i] = 2 * drand48() - 1;
	return x;
}

static int ascending(const void *a, const void *b) { return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b); }

int main(int argc, char **argv) {
	int gemm = !strcmp(argv[1], "gemm"), n = atoi(argv[2]), count = 0;
	size_t size = gemm ? (size_t)n * n : 2 * (size_t)n;
	double *a = filled(size), *b = filled(size), *c = filled(size), times[9];
	fftw_plan plan = 0;
	if (!gemm) {
		// With hpcbench's wisdom, both sides run one plan.
		if (argc > 3 && !(fftw_init_threads() && fftw_import_wisdom_from_filename(argv[3])))
			return puts("cannot read the wisdom"), 1;
		plan = fftw_plan_many_dft(1, &n, 1, (fftw_complex *)a, 0, 1, n, (fftw_complex *)c, 0, 1, n, FFTW_FORWARD, FFTW_MEASURE | FFTW_WISDOM_ONLY);
		if (!plan)
			return puts("the wisdom has no such plan"), 1;
	}
	for (long calls = 1; count < 9;) {
		double start = now();
		if (gemm)
			for (long i = 0; i < calls; i++)
				cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, a, n, b, n, 0, c, n);
		else
			for (long i = 0; i < calls; i++)
				fftw_execute(plan);
		double took = now() - start;
		if (took < 1e6 && !count)
			calls *= 2;
		else
			times[count++] = took / calls;
	}
	qsort(times, count, sizeof *times, ascending);
	printf("%f\n", times[count / 2]);
}
