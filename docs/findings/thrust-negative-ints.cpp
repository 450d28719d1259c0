// Thrust's sort on a CPU puts negative ints after positive ones.
//
//   c++ -DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_OMP -fopenmp thrust-negative-ints.cpp && ./a.out
//   c++ -DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_TBB thrust-negative-ints.cpp -ltbb && ./a.out
//
// Of -1, 0, 1 and so on, 0 comes first. In stable_radix_sort.inl, RadixEncoder<int> widens a key to
// long, with its sign, and flips only bit 31. These releases sort by all 64 bits of that.
//
// thrust/sort.h promises ascending order.
//
// Case: Sort/impl=thrust-tbb/type=i32/n=2/dist=sorted
#include <cstdio>

#include <thrust/execution_policy.h>
#include <thrust/sort.h>

int main()
{
	// The array is long, so that the thread that gets -1 has other keys too.
	enum { n = 4096 };
	static int keys[n];
	for (int i = 0; i < n; i++)
		keys[i] = i - 1;
	thrust::sort(thrust::device, keys, keys + n);
	std::printf("got %d first, want -1\n", keys[0]);
	return keys[0] != -1;
}
