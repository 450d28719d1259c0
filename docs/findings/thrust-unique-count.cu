// Thrust's unique_copy on a GPU takes the length of its input as an int.
//
//   nvcc thrust-unique-count.cu && ./a.out
//
// Of 2^32 + 2 zeros and a one, 2 elements must be kept. Thrust keeps 1, since it reads only the first
// 3: thrust/system/cuda/detail/unique.h casts the length to int, as it does in 2.8.2.
//
// thrust/unique.h has unique_copy read all of [first, last), with no limit on the length.
//
// Case, of the full preset: Vector/impl=thrust/op=unique/type=u32/n=4294967299
#include <cstdio>

#include <thrust/device_vector.h>
#include <thrust/unique.h>

int main()
{
	// Zeros, and then a one. The vectors take 8 GiB in all.
	const size_t n = (size_t(1) << 32) + 3;
	thrust::device_vector<char> in(n), out(n);
	in[n - 1] = 1;
	long kept = thrust::unique_copy(in.begin(), in.end(), out.begin()) - out.begin();
	std::printf("got %ld elements, want 2\n", kept);
	return kept != 2;
}
