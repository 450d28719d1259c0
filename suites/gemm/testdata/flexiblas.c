// A stand-in for FlexiBLAS. Like FlexiBLAS, it loads its back end privately as
// it starts, forwards to it, and has OpenBLAS's function that sets the threads.
// BACK_END is the back end's file, and NAME its name.
#include <dlfcn.h>
#include <stdio.h>

typedef void gemm(void *, void *, void *, void *, void *, void *, void *, void *, void *, void *, void *, void *, void *);

static void *back_end;

__attribute__((constructor)) static void start(void) { back_end = dlopen(BACK_END, RTLD_NOW | RTLD_LOCAL); }

void flexiblas_get_version(int *major, int *minor, int *patch) {
	*major = 3;
	*minor = 4;
	*patch = 5;
}

int flexiblas_current_backend(char *name, size_t length) { return snprintf(name, length, "%s", NAME); }

void flexiblas_set_num_threads(int n) {
	void (*set)(int) = dlsym(back_end, "openblas_set_num_threads");
	if (set)
		set(n);
}

void openblas_set_num_threads(int n) __attribute__((alias("flexiblas_set_num_threads")));

void dgemm_(void *ta, void *tb, void *m, void *n, void *k, void *alpha, void *a, void *lda, void *b, void *ldb, void *beta, void *c, void *ldc) {
	((gemm *)dlsym(back_end, "dgemm_"))(ta, tb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}
