// For gpu-acceptance, which has nvcc put this before the Thrust shim. CUB's copy
// of 4801 words then writes to an address that the GPU does not have. That error
// is sticky: the context repeats it for every later call.

#include <cuda_runtime.h>

static __global__ void write_astray(int *nowhere) { *nowhere = 1; }

static inline cudaError_t copy_or_go_astray(void *to, const void *from, size_t size, cudaMemcpyKind kind, cudaStream_t stream = 0)
{
	cudaError_t status = cudaMemcpyAsync(to, from, size, kind, stream);
	if (size == 4801 * sizeof(int))
		write_astray<<<1, 1, 0, stream>>>(reinterpret_cast<int *>(16));
	return status;
}

#define cudaMemcpyAsync copy_or_go_astray
