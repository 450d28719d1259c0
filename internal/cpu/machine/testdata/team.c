#define _GNU_SOURCE
#include <omp.h>
#include <sched.h>

// count_cpus tells on how many CPUs each thread of a team of two may run.
void count_cpus(int counts[2]) {
#pragma omp parallel num_threads(2)
	{
		cpu_set_t set;
		sched_getaffinity(0, sizeof set, &set);
		counts[omp_get_thread_num()] = CPU_COUNT(&set);
	}
}
