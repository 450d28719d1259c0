// sgemm must touch nothing outside its matrices. Here each ends at a page without access.
//
//	cc blis-reads-past-the-end.c -lblis && ./a.out
//
// On a CPU that BLIS 0.9.0 does not know, BLIS_ARCH_TYPE=3 chooses its Haswell kernels.
//
// BLIS dies of SIGSEGV. netlib's documentation of sgemm gives C the dimension (LDC, N), and an
// untransposed B (LDB, N). The arrays here have just that size.
//
// Case: Gemm/impl=blas/type=f32/n=2x2x1/beta=1/align=fence
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

void sgemm_(const char *, const char *, const int *, const int *, const int *, const float *alpha, const float *a, const int *,
            const float *b, const int *, const float *beta, float *c, const int *);

static float *zeros(int n) {
	long page = sysconf(_SC_PAGESIZE);
	char *memory = mmap(0, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	mprotect(memory + page, page, PROT_NONE);
	return (float *)(memory + page) - n;
}

static int crashes(const char *op, int m, int n, int k, float beta) {
	const float alpha = 1;
	int status;
	if (fork() == 0) {
		sgemm_(op, "N", &m, &n, &k, &alpha, zeros(m * k), *op == 'N' ? &m : &k, zeros(k * n), &k, &beta, zeros(m * n), &m);
		_exit(0);
	}
	wait(&status);
	printf("%sN, %dx%dx%d, beta = %g: got signal %d, want none (0)\n", op, m, n, k, beta, WTERMSIG(status));
	return status != 0;
}

int main(void) { return crashes("N", 2, 2, 1, 1) /* past C */ | crashes("T", 16, 4, 4, 0) /* past B */; }
