package cublas

import (
	"github.com/hpcbench/hpcbench/blas"
	"github.com/hpcbench/hpcbench/internal/native/cuda"
)

var api = cuda.NewComponent("cuBLAS", map[int]string{12: "libcublas.so.12", 13: "libcublas.so.13"}, cuda.API{
	OutOfMemory: "CUBLAS_STATUS_ALLOC_FAILED",
	Statuses: map[int32]string{
		1: "CUBLAS_STATUS_NOT_INITIALIZED", 3: "CUBLAS_STATUS_ALLOC_FAILED", 7: "CUBLAS_STATUS_INVALID_VALUE",
		8: "CUBLAS_STATUS_ARCH_MISMATCH", 11: "CUBLAS_STATUS_MAPPING_ERROR", 13: "CUBLAS_STATUS_EXECUTION_FAILED",
		14: "CUBLAS_STATUS_INTERNAL_ERROR", 15: "CUBLAS_STATUS_NOT_SUPPORTED", 16: "CUBLAS_STATUS_LICENSE_ERROR",
	},
})

var (
	cublasCreate      = api.Declare("cublasCreate_v2", "cublasHandle_t *")
	cublasDestroy     = api.Declare("cublasDestroy_v2", "cublasHandle_t")
	cublasSetStream   = api.Declare("cublasSetStream_v2", "cublasHandle_t, cudaStream_t")
	cublasSetMathMode = api.Declare("cublasSetMathMode", "cublasHandle_t, cublasMath_t")

	cublasGemmEx = api.Declare("cublasGemmEx", "cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int, "+
		"const void *, const void *, cudaDataType, int, const void *, cudaDataType, int, "+
		"const void *, void *, cudaDataType, int, cublasComputeType_t, cublasGemmAlgo_t")
	cublasGemmStridedBatchedEx = api.Declare("cublasGemmStridedBatchedEx", "cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int, "+
		"const void *, const void *, cudaDataType, int, long long, const void *, cudaDataType, int, long long, "+
		"const void *, void *, cudaDataType, int, long long, int, cublasComputeType_t, cublasGemmAlgo_t")
)

var (
	operations = [...]int32{
		blas.NoTrans:   api.Constant("CUBLAS_OP_N", 0),
		blas.Trans:     api.Constant("CUBLAS_OP_T", 1),
		blas.ConjTrans: api.Constant("CUBLAS_OP_C", 2),
	}
	defaultAlgorithm = api.Constant("CUBLAS_GEMM_DEFAULT", -1)
	// Without this, cuBLAS may add the parts of a split sum in 16 bits.
	wideReductions = api.Constant("CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION", 16)

	real32    = api.Constant("CUDA_R_32F", 0)
	compute32 = api.Constant("CUBLAS_COMPUTE_32F", 68)
	compute64 = api.Constant("CUBLAS_COMPUTE_64F", 70)
)

// A format is how cublasGemmEx is told of a [Type].
type format struct {
	data, compute int32
	// capability is the least compute capability that has the type.
	capability int
}

var formats = map[Type]format{
	F32:  {data: real32, compute: compute32},
	F64:  {data: api.Constant("CUDA_R_64F", 1), compute: compute64},
	C64:  {data: api.Constant("CUDA_C_32F", 4), compute: compute32},
	C128: {data: api.Constant("CUDA_C_64F", 5), compute: compute64},
	TF32: {data: real32, compute: api.Constant("CUBLAS_COMPUTE_32F_FAST_TF32", 77), capability: 80},
	F16:  {data: api.Constant("CUDA_R_16F", 2), compute: compute32},
	BF16: {data: api.Constant("CUDA_R_16BF", 14), compute: compute32, capability: 80},
}
