#include <complex.h>
#include <cublas_v2.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "standin.h"

struct cublasContext { cudaStream_t stream; };

/* A batch of column-major matrices, as stored. */
struct matrix { const void *device; char *storage; int rows, columns, ld; long long stride; };

struct gemm {
	cublasOperation_t op_a, op_b;
	int m, n, k, batch;
	double complex alpha, beta;
	struct matrix a, b, c;
	cudaDataType type;
	bool tf32;
};

static size_t size_of(cudaDataType type)
{
	switch (type) {
	case CUDA_R_16F: case CUDA_R_16BF: return 2;
	case CUDA_R_32F: return 4;
	case CUDA_R_64F: case CUDA_C_32F: return 8;
	case CUDA_C_64F: return 16;
	default: return 0;
	}
}

/* Rounds to the nearest number with so many significant bits. */
static double shorten(double x, int bits)
{
	int exponent;
	double fraction = frexp(x, &exponent);
	return ldexp(rint(ldexp(fraction, bits)), exponent - bits);
}

static double complex load(cudaDataType type, const void *p, size_t i)
{
	union { uint32_t bits; float value; } wide;
	switch (type) {
	case CUDA_R_16F: return ((const _Float16 *)p)[i];
	case CUDA_R_16BF: wide.bits = (uint32_t)((const uint16_t *)p)[i] << 16; return wide.value;
	case CUDA_R_32F: return ((const float *)p)[i];
	case CUDA_R_64F: return ((const double *)p)[i];
	case CUDA_C_32F: return ((const float complex *)p)[i];
	default: return ((const double complex *)p)[i];
	}
}

static void store(cudaDataType type, void *p, size_t i, double complex x)
{
	union { float value; uint32_t bits; } wide;
	switch (type) {
	case CUDA_R_16F: ((_Float16 *)p)[i] = creal(x); break;
	case CUDA_R_16BF: wide.value = shorten(creal(x), 8); ((uint16_t *)p)[i] = wide.bits >> 16; break;
	case CUDA_R_32F: ((float *)p)[i] = creal(x); break;
	case CUDA_R_64F: ((double *)p)[i] = creal(x); break;
	case CUDA_C_32F: ((float complex *)p)[i] = x; break;
	default: ((double complex *)p)[i] = x;
	}
}

static size_t extent(const struct gemm *g, const struct matrix *x)
{
	if (!x->rows || !x->columns)
		return 0;
	return size_of(g->type) * ((g->batch - 1) * x->stride + (size_t)(x->columns - 1) * x->ld + x->rows);
}

static bool locate(const struct gemm *g, struct matrix *x)
{
	return !extent(g, x) || (x->storage = standin_storage(x->device, extent(g, x)));
}

/* Returns element (i, j) of op(x), of one matrix of the batch. */
static double complex operand(const struct gemm *g, const struct matrix *x, cublasOperation_t op, int which, size_t i, size_t j)
{
	double complex v = load(g->type, x->storage, which * x->stride + (op == CUBLAS_OP_N ? i + j * x->ld : j + i * x->ld));
	if (g->tf32)
		return shorten(creal(v), 11);
	return op == CUBLAS_OP_C ? conj(v) : v;
}

/* Keeps an infinity in a real product from making its imaginary part NaN. */
static double complex times(double complex x, double complex y) { return cimag(x) || cimag(y) ? x * y : creal(x) * creal(y); }

static void run(void *argument)
{
	struct gemm *g = argument;
	if (!locate(g, &g->a) || !locate(g, &g->b) || !locate(g, &g->c) || !extent(g, &g->c))
		return;
	for (int which = 0; which < g->batch; which++)
		for (size_t j = 0; j < (size_t)g->n; j++)
			for (int i = 0; i < g->m; i++) {
				double complex sum = 0;
				for (int l = 0; l < g->k && g->alpha != 0; l++)
					sum += times(operand(g, &g->a, g->op_a, which, i, l), operand(g, &g->b, g->op_b, which, l, j));
				size_t at = which * g->c.stride + i + j * g->c.ld;
				double complex kept = g->beta != 0 ? times(g->beta, load(g->type, g->c.storage, at)) : 0;
				store(g->type, g->c.storage, at, times(g->alpha, sum) + kept);
			}
	standin_misbehave(g->m, g->a.storage, g->c.storage, extent(g, &g->c), size_of(g->type));
}

static struct matrix stored(const void *device, cublasOperation_t op, int rows, int columns, int ld, long long stride)
{
	return (struct matrix){device, NULL, op == CUBLAS_OP_N ? rows : columns, op == CUBLAS_OP_N ? columns : rows, ld, stride};
}

static bool valid(struct matrix x) { return x.rows >= 0 && x.columns >= 0 && x.ld >= 1 && x.ld >= x.rows; }

cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k,
	const void *alpha, const void *a, cudaDataType type_a, int lda, long long stride_a,
	const void *b, cudaDataType type_b, int ldb, long long stride_b,
	const void *beta, void *c, cudaDataType type, int ldc, long long stride_c,
	int batch, cublasComputeType_t compute, cublasGemmAlgo_t algorithm)
{
	ENTER(CUBLAS_STATUS_EXECUTION_FAILED);
	bool wide = type == CUDA_R_64F || type == CUDA_C_64F, tf32 = type == CUDA_R_32F && compute == CUBLAS_COMPUTE_32F_FAST_TF32;
	if (!size_of(type) || type_a != type || type_b != type || algorithm != CUBLAS_GEMM_DEFAULT || standin_fault("status", m) ||
	    (!tf32 && compute != (wide ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F)))
		return CUBLAS_STATUS_NOT_SUPPORTED;
	cudaDataType scale = size_of(type) == 2 ? CUDA_R_32F : type;
	struct gemm g = {
		op_a, op_b, m, n, k, batch, load(scale, alpha, 0), load(scale, beta, 0),
		stored(a, op_a, m, k, lda, stride_a), stored(b, op_b, k, n, ldb, stride_b), stored(c, CUBLAS_OP_N, m, n, ldc, stride_c),
		type, tf32 || standin_fault("tf32", m),
	};
	if (!valid(g.a) || !valid(g.b) || !valid(g.c) || op_a > CUBLAS_OP_C || op_b > CUBLAS_OP_C || batch < 1)
		return CUBLAS_STATUS_INVALID_VALUE;
	return standin_queue(handle->stream, COMPUTE_COST, run, &g, sizeof g) ? CUBLAS_STATUS_EXECUTION_FAILED : CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k,
	const void *alpha, const void *a, cudaDataType type_a, int lda, const void *b, cudaDataType type_b, int ldb,
	const void *beta, void *c, cudaDataType type, int ldc, cublasComputeType_t compute, cublasGemmAlgo_t algorithm)
{
	return cublasGemmStridedBatchedEx(handle, op_a, op_b, m, n, k, alpha, a, type_a, lda, 0, b, type_b, ldb, 0, beta, c, type, ldc, 0, 1, compute, algorithm);
}

cublasStatus_t cublasCreate(cublasHandle_t *handle)
{
	ENTER(CUBLAS_STATUS_NOT_INITIALIZED);
	*handle = calloc(1, sizeof **handle);
	standin_count(1);
	return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle)
{
	ENTER(CUBLAS_STATUS_INTERNAL_ERROR);
	free(handle);
	standin_count(-1);
	return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream)
{
	ENTER(CUBLAS_STATUS_NOT_INITIALIZED);
	handle->stream = stream;
	return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode)
{
	ENTER(CUBLAS_STATUS_NOT_INITIALIZED);
	return handle && mode == CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;
}

cublasStatus_t cublasGetProperty(libraryPropertyType property, int *value)
{
	*value = property == MAJOR_VERSION ? 13 : property == MINOR_VERSION ? 98 : 99;
	return CUBLAS_STATUS_SUCCESS;
}
