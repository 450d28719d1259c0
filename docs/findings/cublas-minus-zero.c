// cuBLAS reads C when beta is -0.
//
//   nvcc cublas-minus-zero.c -lcublas && ./a.out
//
// The result is NaN where C held one. With beta = +0 it is right. A caller gets -0 by negating a beta
// of 0.
//
// cuBLAS describes the argument with "If beta==0, C does not have to be a valid input", and -0 equals
// 0.
//
// Case: Gemm/impl=cublas/type=f64/n=37x35x33/beta=minuszero/data=exact
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <math.h>
#include <stdio.h>

enum { M = 37, N = 35, K = 33 };

/* product multiplies matrices of ones into one of NaNs, and returns its first element. */
static double product(cublasHandle_t handle, double beta)
{
	double alpha = 1, *ones, *c;
	if (cudaMallocManaged((void **)&ones, sizeof(double[M * K]), cudaMemAttachGlobal) ||
	    cudaMallocManaged((void **)&c, sizeof(double[M * N]), cudaMemAttachGlobal))
		return -1;
	for (int i = 0; i < M * K; i++)
		ones[i] = 1;
	for (int i = 0; i < M * N; i++)
		c[i] = NAN;
	if (cublasDgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, M, N, K, &alpha, ones, M, ones, K, &beta, c, M) || cudaDeviceSynchronize())
		return -1;
	return c[0];
}

int main(void)
{
	cublasHandle_t handle;
	if (cublasCreate(&handle))
		return puts("no GPU"), 2;
	double plus = product(handle, 0.0), minus = product(handle, -0.0);
	printf("got %g with beta = 0 and %g with beta = -0, want %d with both\n", plus, minus, K);
	return plus != K || minus != K;
}
