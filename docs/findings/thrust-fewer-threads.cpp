// Thrust's scan on OpenMP leaves output unwritten if it gets fewer threads than it asks for.
//
//   c++ -DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_OMP -fopenmp thrust-fewer-threads.cpp && ./a.out
//
// The scan cuts its input into omp_get_max_threads() blocks, and each thread that starts takes one. Here
// one thread of two starts, as under OMP_THREAD_LIMIT=1 or inside a parallel region, and half of the
// output stays as it was.
//
// OpenMP lets a parallel region have fewer threads than its num_threads clause asks for.
//
// Case: Scan/impl=thrust-omp/op=sum/type=u32/n=70001/granted=one/threads=2
#include <cstdio>
#include <vector>

#include <omp.h>
#include <thrust/execution_policy.h>
#include <thrust/scan.h>

int main()
{
	const int n = 4096;
	std::vector<int> ones(n, 1), sums(n, 0);
	omp_set_num_threads(2);
	omp_set_max_active_levels(0);
	thrust::inclusive_scan(thrust::device, ones.data(), ones.data() + n, sums.data());
	int wrong = 0;
	for (int i = 0; i < n; i++)
		wrong += sums[i] != i + 1;
	std::printf("got %d wrong sums of %d, want 0\n", wrong, n);
	return wrong != 0;
}
