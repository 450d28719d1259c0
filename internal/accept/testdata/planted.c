/* A BLAS with planted speeds and faults, which passes dgemm on to the one that it links.
 *
 * A square product of 128 takes 2 ms by the clock, and one of 512 or more 100 ms, however
 * busy the CPUs are. The file $PLANTS/HOST may hold one line, where HOST is $PLANTED_HOST or
 * else the host's name:
 *
 *   slow F    those products take F times as long
 *   drift S   one of 128 takes twice as long, once the process is S seconds old
 *   core N    one of 128 is wrong once in N calls, in a process that is bound to the last CPU
 *   wrong N   a product of N rows is wrong
 *   stop S    the process that started the worker is stopped, and
 *   kill S    it is killed, once the worker is S seconds old
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

typedef void dgemm(int, int, int, int, int, int, double, const double *, int, const double *, int, double, double *, int);

static dgemm *next;
static char plant[16];
static double amount, born;
static int on_last_cpu;

static double now(void)
{
	struct timespec t;
	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec + 1e-9 * t.tv_nsec;
}

static void sleep_until(double time)
{
	struct timespec t = {time, 1e9 * (time - (long)time)};
	while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &t, NULL) == EINTR)
		;
}

static int last_cpu(pid_t pid, int *count)
{
	cpu_set_t set;
	int last = CPU_SETSIZE - 1;
	sched_getaffinity(pid, sizeof set, &set);
	while (!CPU_ISSET(last, &set))
		last--;
	*count = CPU_COUNT(&set);
	return last;
}

__attribute__((constructor)) static void read_plant(void)
{
	char host[256], path[4096];
	int ours, all;
	next = (dgemm *)dlsym(RTLD_NEXT, "cblas_dgemm");
	born = now();
	on_last_cpu = last_cpu(0, &ours) == last_cpu(getppid(), &all) && ours == 1;
	gethostname(host, sizeof host);
	snprintf(path, sizeof path, "%s/%s", getenv("PLANTS"), getenv("PLANTED_HOST") ? getenv("PLANTED_HOST") : host);
	FILE *file = fopen(path, "r");
	if (file && fscanf(file, "%15s %lf", plant, &amount) != 2)
		abort();
	if (file)
		fclose(file);
}

static int planted(const char *name) { return strcmp(plant, name) == 0; }

void cblas_dgemm(int order, int ta, int tb, int m, int n, int k, double alpha, const double *a, int lda,
		 const double *b, int ldb, double beta, double *c, int ldc)
{
	static long calls;
	double start = now(), age = start - born;
	next(order, ta, tb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
	if (planted("wrong") && m == amount && n > 0)
		c[0] += 1;
	if (m != n || n != k || (m != 128 && m < 512))
		return;
	double time = m == 128 ? 0.002 : 0.1;
	if (planted("slow"))
		time *= amount;
	if (planted("drift") && m == 128 && age >= amount)
		time *= 2;
	if (planted("core") && m == 128 && on_last_cpu && ++calls % (long)amount == 0)
		c[0] += 1;
	if ((planted("stop") || planted("kill")) && age >= amount)
		kill(getppid(), planted("stop") ? SIGSTOP : SIGKILL);
	sleep_until(start + time);
}
