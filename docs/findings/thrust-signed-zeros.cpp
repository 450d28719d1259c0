// Thrust's stable sort on a CPU puts -0 before +0, although neither is less.
//
//   c++ -DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_OMP -fopenmp thrust-signed-zeros.cpp && ./a.out
//   c++ -DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_TBB thrust-signed-zeros.cpp -ltbb && ./a.out
//
// The pairs (+0, 0), (-0, 1) come out as (-0, 1), (+0, 0). Each thread sorts its part by a radix sort
// on the bits of the keys, in which -0 comes first.
//
// thrust/sort.h says that stable_sort_by_key "preserves the relative ordering of equivalent elements",
// which it defines as "neither x < y nor y < x".
//
// Case: Sort/impl=thrust-omp/type=f32/n=301/dist=zeros/op=pairs
#include <cstdio>

#include <thrust/execution_policy.h>
#include <thrust/sort.h>

int main()
{
	// The pair is first in a long array, so that one thread gets both.
	enum { n = 4096 };
	static float keys[n] = {+0.0f, -0.0f};
	static int values[n] = {0, 1};
	for (int i = 2; i < n; i++)
		keys[i] = values[i] = i;
	thrust::stable_sort_by_key(thrust::device, keys, keys + n, values);
	std::printf("got (%g, %d) (%g, %d), want (0, 0) (-0, 1)\n", keys[0], values[0], keys[1], values[1]);
	return values[0] != 0;
}
