// A dgemm of untransposed matrices, with the fault that the variable FAULT names.
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int is(const char *name) { return strcmp(getenv("FAULT"), name) == 0; }

static int in_hpcbench(void) { return strstr(program_invocation_short_name, "hpcbench") != NULL; }

__attribute__((constructor)) static void load(void) {
	if (is("broken-outside") && !in_hpcbench()) abort();
}

void dgemm_(char *ta, char *tb, int *m, int *n, int *k, double *alpha, double *a, int *lda, double *b, int *ldb, double *beta, double *c, int *ldc) {
	if (is("chatty")) puts("/home/alice/secret: got nothing, want nothing");
	if (is("crash")) {
		fputs("fatal error on node17.example.org\n", stderr);
		abort();
	}
	while (is("hang")) pause();
	for (int j = 0; j < *n; j++)
		for (int i = 0; i < *m; i++) {
			double sum = 0;
			for (int l = 0; l < *k; l++) sum += a[i + l * *lda] * b[l + j * *ldb];
			c[i + j * *ldc] = *alpha * sum;
		}
	if (*m > 0 && *n > 0 && (is("wrong") || is("chatty") || in_hpcbench())) c[0] += 1;
}
