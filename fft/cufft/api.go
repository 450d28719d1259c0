package cufft

import "github.com/hpcbench/hpcbench/internal/native/cuda"

// cuFFT's major version is one below that of its CUDA.
var api = cuda.NewComponent("cuFFT", map[int]string{12: "libcufft.so.11", 13: "libcufft.so.12"}, cuda.API{
	OutOfMemory: "CUFFT_ALLOC_FAILED",
	Statuses: map[int32]string{
		1: "CUFFT_INVALID_PLAN", 2: "CUFFT_ALLOC_FAILED", 3: "CUFFT_INVALID_TYPE", 4: "CUFFT_INVALID_VALUE",
		5: "CUFFT_INTERNAL_ERROR", 6: "CUFFT_EXEC_FAILED", 7: "CUFFT_SETUP_FAILED", 8: "CUFFT_INVALID_SIZE",
		9: "CUFFT_UNALIGNED_DATA", 10: "CUFFT_INCOMPLETE_PARAMETER_LIST", 11: "CUFFT_INVALID_DEVICE",
		12: "CUFFT_PARSE_ERROR", 13: "CUFFT_NO_WORKSPACE", 14: "CUFFT_NOT_IMPLEMENTED", 15: "CUFFT_LICENSE_ERROR",
		16: "CUFFT_NOT_SUPPORTED", 17: "CUFFT_MISSING_DEPENDENCY", 18: "CUFFT_NVRTC_FAILURE",
		19: "CUFFT_NVJITLINK_FAILURE", 20: "CUFFT_NVSHMEM_FAILURE",
	},
})

var (
	cufftCreate         = api.Declare("cufftCreate", "cufftHandle *")
	cufftDestroy        = api.Declare("cufftDestroy", "cufftHandle")
	cufftSetStream      = api.Declare("cufftSetStream", "cufftHandle, cudaStream_t")
	cufftMakePlanMany64 = api.Declare("cufftMakePlanMany64", "cufftHandle, int, long long *, "+
		"long long *, long long, long long, long long *, long long, long long, cufftType, long long, size_t *")

	forward = api.Constant("CUFFT_FORWARD", -1)
	inverse = api.Constant("CUFFT_INVERSE", 1)
)

// A kind is a cufftType and the function that executes its plans.
type kind struct {
	code    int32
	execute *cuda.Function
}

// kinds are those of one precision.
type kinds struct{ complex, fromReal, toReal kind }

var precisions = map[Precision]kinds{
	Single: {
		complex:  kind{api.Constant("CUFFT_C2C", 0x29), api.Declare("cufftExecC2C", "cufftHandle, cufftComplex *, cufftComplex *, int")},
		fromReal: kind{api.Constant("CUFFT_R2C", 0x2a), api.Declare("cufftExecR2C", "cufftHandle, cufftReal *, cufftComplex *")},
		toReal:   kind{api.Constant("CUFFT_C2R", 0x2c), api.Declare("cufftExecC2R", "cufftHandle, cufftComplex *, cufftReal *")},
	},
	Double: {
		complex:  kind{api.Constant("CUFFT_Z2Z", 0x69), api.Declare("cufftExecZ2Z", "cufftHandle, cufftDoubleComplex *, cufftDoubleComplex *, int")},
		fromReal: kind{api.Constant("CUFFT_D2Z", 0x6a), api.Declare("cufftExecD2Z", "cufftHandle, cufftDoubleReal *, cufftDoubleComplex *")},
		toReal:   kind{api.Constant("CUFFT_Z2D", 0x6c), api.Declare("cufftExecZ2D", "cufftHandle, cufftDoubleComplex *, cufftDoubleReal *")},
	},
}
