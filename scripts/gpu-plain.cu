// The yardstick of gpu-acceptance: some of hpcbench's GPU cases, timed as a
// CUDA programmer would, with the runtime API and none of hpcbench's code.
// It prints a line for each: the case's name, and its median nanoseconds.

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <string>
#include <type_traits>
#include <vector>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cublas_v2.h>
#include <cuda_bf16.h>
#include <cufft.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#define CHECK(call) \
	do { \
		if (int status = (call)) { \
			std::fprintf(stderr, "gpu-plain: %s returned %d\n", #call, status); \
			std::exit(2); \
		} \
	} while (0)

using std::string;
using Step = std::function<void()>;

constexpr size_t M = 1 << 20;
static cudaStream_t stream;

// Integers cover their range and floats [-1, 1), as in hpcbench: a GPU draws
// more power, and so may run slower, on random bits than on zeros.
template <class T> __global__ void randomize(T *data, size_t n)
{
	for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
		uint64_t x = uint64_t(data + i) * 0x9e3779b97f4a7c15;
		x = (x ^ x >> 32) * 0xd6e8feb86659fd93;
		x = (x ^ x >> 32) * 0xd6e8feb86659fd93;
		if constexpr (std::is_integral_v<T>)
			data[i] = T(x >> 32);
		else
			data[i] = T(double(int64_t(x)) * 0x1p-63);
	}
}

// An array lies between guard zones, as in hpcbench. Placement counts: an H100
// multiplies f32 at n = 1024 4% slower if each matrix starts its allocation.
template <class T> struct Array {
	static constexpr size_t guard = 4096 / sizeof(T);
	T *data;
	size_t n;

	explicit Array(size_t n) : n(n)
	{
		CHECK(cudaMalloc(&data, (guard + n + guard) * sizeof(T)));
		data += guard;
		shuffle();
	}
	Array(const Array &) = delete;
	~Array() { CHECK(cudaFree(data - guard)); }
	void shuffle() { randomize<<<1024, 256, 0, stream>>>(data, n); }
};

// flush evicts the L2 cache, which memory-bound work would otherwise measure.
static void flush()
{
	static Array<char> junk([] {
		int size;
		CHECK(cudaDeviceGetAttribute(&size, cudaDevAttrL2CacheSize, 0));
		return size;
	}());
	CHECK(cudaMemsetAsync(junk.data, 0, junk.n, stream));
}

// Thrust waits for the device, so its time starts from an idle one. Other calls
// queue behind this kernel, so that the time of launching them is left out.
__global__ void linger()
{
	for (long long start = clock64(); clock64() - start < 1000000;) {}
}

static void idle() { CHECK(cudaStreamSynchronize(stream)); }
static void busy() { linger<<<1, 1, 0, stream>>>(); }
static void cold_idle() { flush(), idle(); }
static void cold_busy() { busy(), flush(); }

// report times bursts of calls for some milliseconds, after some that do not count.
// Those are as in a sample of hpcbench, so that the GPU's clock is the same.
static void report(const string &name, const Step &before, const Step &call, int burst = 1, float settling = 0, float length = 15)
{
	cudaEvent_t start, stop;
	CHECK(cudaEventCreate(&start));
	CHECK(cudaEventCreate(&stop));
	before(), call();
	std::vector<float> times;
	for (float total = 0; total < settling + length || times.size() < 5;) {
		before();
		CHECK(cudaEventRecord(start, stream));
		for (int i = 0; i < burst; i++)
			call();
		CHECK(cudaEventRecord(stop, stream));
		CHECK(cudaEventSynchronize(stop));
		float milliseconds;
		CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
		if (total >= settling)
			times.push_back(milliseconds / burst);
		total += milliseconds;
	}
	CHECK(cudaGetLastError());
	CHECK(cudaEventDestroy(start));
	CHECK(cudaEventDestroy(stop));
	std::sort(times.begin(), times.end());
	std::printf("%s %.0f\n", name.c_str(), times[times.size() / 2] * 1e6);
}

// report_cub asks a call of CUB for its scratch space, and times it.
template <class Call> void report_cub(const string &name, const Step &before, Call call)
{
	size_t size = 0;
	CHECK(call(nullptr, size));
	Array<char> scratch(size);
	report(name, before, [&] { CHECK(call(scratch.data, size)); });
}

static string of_u32(size_t n) { return "/type=u32/n=" + std::to_string(n); }

static void sort(size_t n)
{
	Array<uint32_t> keys(n), spare(n);
	report("Sort/impl=thrust" + of_u32(n), [&] { keys.shuffle(), cold_idle(); },
	       [&] { thrust::sort(thrust::cuda::par.on(stream), keys.data, keys.data + n); });
	report_cub("Sort/impl=cub" + of_u32(n), [&] { keys.shuffle(), cold_busy(); }, [&](void *scratch, size_t &size) {
		cub::DoubleBuffer<uint32_t> both(keys.data, spare.data);
		return cub::DeviceRadixSort::SortKeys(scratch, size, both, n, 0, 32, stream);
	});
}

static void scan(size_t n)
{
	Array<uint32_t> in(n), out(n);
	const uint32_t *first = in.data;
	report("Scan/impl=thrust/op=sum" + of_u32(n), cold_idle,
	       [&] { thrust::inclusive_scan(thrust::cuda::par.on(stream), first, first + n, out.data); });
	report_cub("Scan/impl=cub/op=sum" + of_u32(n), cold_busy,
	           [&](void *scratch, size_t &size) { return cub::DeviceScan::InclusiveSum(scratch, size, first, out.data, n, stream); });
}

static void fold(size_t n)
{
	Array<uint32_t> in(n), out(1);
	const uint32_t *first = in.data;
	report("Reduce/impl=thrust/call=fold/op=sum" + of_u32(n), cold_idle,
	       [&] { (void)thrust::reduce(thrust::cuda::par.on(stream), first, first + n, 0u); });
	report_cub("Reduce/impl=cub/call=fold/op=sum" + of_u32(n), cold_busy,
	           [&](void *scratch, size_t &size) { return cub::DeviceReduce::Sum(scratch, size, first, out.data, n, stream); });
}

static void copy(size_t n)
{
	Array<uint32_t> in(n), out(n);
	report("Vector/impl=cub/op=copy" + of_u32(n), cold_busy,
	       [&] { CHECK(cudaMemcpyAsync(out.data, in.data, 4 * n, cudaMemcpyDeviceToDevice, stream)); });
}

static void transfer(size_t n, bool up)
{
	Array<uint32_t> device(n);
	void *host;
	CHECK(cudaMallocHost(&host, 4 * n));
	std::memset(host, 0x5a, 4 * n);
	report((up ? "Vector/impl=cuda/op=upload" : "Vector/impl=cuda/op=download") + of_u32(n), cold_busy,
	       [&] { CHECK(cudaMemcpyAsync(up ? device.data : host, up ? host : device.data, 4 * n, cudaMemcpyDefault, stream)); });
	CHECK(cudaFreeHost(host));
}

template <class T, class Scalar> void gemm(cublasHandle_t handle, const string &type, cudaDataType data, cublasComputeType_t compute, int n, int burst)
{
	Array<T> a(size_t(n) * n), b(a.n), c(a.n);
	const Scalar one = 1, zero = 0;
	report("Gemm/impl=cublas/type=" + type + "/n=" + std::to_string(n), busy, [&] {
		CHECK(cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a.data, data, n, b.data, data, n,
		                   &zero, c.data, data, n, compute, CUBLAS_GEMM_DEFAULT));
	}, burst, 300, 300);
}

static void gemms()
{
	int major;
	CHECK(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0));
	cublasHandle_t handle;
	CHECK(cublasCreate(&handle));
	CHECK(cublasSetStream(handle, stream));
	CHECK(cublasSetMathMode(handle, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));
	gemm<float, float>(handle, "f32", CUDA_R_32F, CUBLAS_COMPUTE_32F, 1024, 128);
	gemm<float, float>(handle, "f32", CUDA_R_32F, CUBLAS_COMPUTE_32F, 4096, 20);
	gemm<double, double>(handle, "f64", CUDA_R_64F, CUBLAS_COMPUTE_64F, 4096, 20);
	if (major >= 8)
		gemm<__nv_bfloat16, float>(handle, "bf16", CUDA_R_16BF, CUBLAS_COMPUTE_32F, 8192, 20);
	CHECK(cublasDestroy(handle));
}

static void fft(const string &name, std::vector<int> shape, int batch)
{
	size_t points = batch;
	for (int n : shape)
		points *= n;
	Array<float> in(2 * points), out(2 * points);
	cufftHandle plan;
	CHECK(cufftPlanMany(&plan, shape.size(), shape.data(), nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, batch));
	CHECK(cufftSetStream(plan, stream));
	report("FFT/impl=cufft/type=c64/n=" + name, cold_busy,
	       [&] { CHECK(cufftExecC2C(plan, (cufftComplex *)in.data, (cufftComplex *)out.data, CUFFT_FORWARD)); });
	CHECK(cufftDestroy(plan));
}

int main()
{
	CHECK(cudaStreamCreate(&stream));
	// Small allocations share a block. While one lives, as in any application,
	// Thrust's own do not map and unmap that block in each call.
	Array<char> small(1);
	sort(32 * M);
	scan(128 * M);
	fold(256 * M);
	copy(32 * M);
	transfer(32 * M, true);
	transfer(32 * M, false);
	gemms();
	fft("4096/batch=2048", {4096}, 2048);
	fft("256x256x256", {256, 256, 256}, 1);
}
