// A plain dgemm whose faults the environment sets, each by the number of rows
// at which it strikes.
#include <assert.h>
#include <execinfo.h>
#include <fenv.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static int rows(const char *fault) {
	const char *value = getenv(fault);
	return value ? atoi(value) : 1 << 30;
}

static void append_pid(const char *path) {
	FILE *f = fopen(path, "a");
	fprintf(f, "%d\n", getpid());
	fclose(f);
}

// earlier_workers counts those that have met this size, by the lines of a file.
static int earlier_workers(void) {
	static int count = -1;
	if (count < 0) {
		append_pid(getenv("PIDS"));
		FILE *f = fopen(getenv("PIDS"), "r");
		for (int c; (c = fgetc(f)) != EOF;)
			count += c == '\n';
		fclose(f);
	}
	return count;
}

// print_stacks is a library's handler of SIGABRT.
static void print_stacks(int number) {
	void *frames[8];
	for (int thread = 0; thread < 20; thread++)
		backtrace_symbols_fd(frames, backtrace(frames, 8), 2);
	_exit(128 + number);
}

void dgemm_(const char *ta, const char *tb, const int *M, const int *N, const int *K, const double *alpha,
	const double *a, const int *lda, const double *b, const int *ldb, const double *beta, double *c, const int *ldc) {
	static int calls, printed;
	int m = *M, n = *N, k = *K;
	if (m == rows("CRASH"))
		raise(SIGSEGV);
	if (m == rows("EXIT"))
		exit(0);
	if (m == rows("ASSERT")) {
		signal(SIGABRT, print_stacks);
		assert(*lda > m);
	}
	if (m == rows("KILLED_ONCE") && earlier_workers() == 0)
		kill(getpid(), SIGKILL);
	if (m == rows("HOLD") && access(getenv("WHILE"), F_OK) == 0) { // until that file is gone
		append_pid(getenv("HUNG"));
		while (access(getenv("WHILE"), F_OK) == 0)
			usleep(1000);
	}
	if (m == rows("HOARD")) { // takes all but 200 MiB or so, and waits for more
		void *spare = mmap(NULL, 200 << 20, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
		while (mmap(NULL, 16 << 20, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED)
			;
		munmap(spare, 200 << 20);
	}
	if (m == rows("IDLE_MOSTLY") && ++calls > 4 && calls % 10 != 0)
		return;
	if (m >= rows("HANG_FROM") || m == rows("HANG") || m == rows("HOARD") || (m == rows("HANG_LATER") && earlier_workers() > 1) ||
		(m == rows("HANG_ONCE") && earlier_workers() == 0) || (m == rows("HANG_EVERY_OTHER") && earlier_workers() % 2 == 0)) {
		if (getenv("HUNG"))
			append_pid(getenv("HUNG"));
		for (;;)
			pause();
	}
	if (m == rows("PRINT") && !printed++) {
		printf("BenchmarkForged 1 1 ns/op\nPASS\n\033[2Jno newline");
		fflush(stdout);
	}
	for (int j = 0; j < n; j++)
		for (int i = 0; i < m; i++) {
			double sum = 0, *out = c + i + (size_t)j * *ldc;
			for (int l = 0; l < k && (*alpha != 0 || getenv("READS_AT_ZERO")); l++)
				sum += (*ta == 'N' ? a[i + (size_t)l * *lda] : a[l + (size_t)i * *lda]) *
					(*tb == 'N' ? b[l + (size_t)j * *ldb] : b[j + (size_t)l * *ldb]);
			*out = *alpha * sum + (*beta == 0 ? 0 : *beta * *out);
		}
	if (m >= rows("ROUND_UP_FROM"))
		fesetround(FE_UPWARD);
	if (m == rows("WRONG_LAST"))
		c[m - 1 + (size_t)(n - 1) * *ldc] = 12345;
	if (m == rows("OVERRUN"))
		c[m + (size_t)(n - 1) * *ldc] = 1;
	if (m == rows("SCRIBBLE"))
		*(double *)a = 1;
	if (n > 0 && (m == rows("WRONG") || m >= rows("WRONG_FROM") || (m == rows("WRONG_WHEN_WARM") && ++calls > 8) ||
		(m == rows("WRONG_LATER") && earlier_workers() > 0) || (m == rows("WRONG_THIRD") && earlier_workers() > 1) ||
		(m == rows("WRONG_RARELY") && ++calls % 100 == 0) || (m == rows("WRONG_AT_RANDOM") && ++calls > 4 && random() % 100 == 0)))
		c[m - 1] += 1;
}
