package impl

import "github.com/hpcbench/hpcbench/bench"

// CheckDeviceMemory asks the library. One that does not take device memory would crash on it.
func (l *mpiLibrary) CheckDeviceMemory() error {
	takes, tells := l.TakesCUDAMemory()
	switch {
	case takes:
		return nil
	case tells:
		return &bench.Unfit{Reason: "the library takes no device memory, says MPIX_Query_cuda_support; " +
			"it must be built for CUDA, and may need OMPI_MCA_opal_cuda_support=true or MPICH_GPU_SUPPORT_ENABLED=1"}
	}
	return &bench.Unfit{Reason: "the library does not say that it takes device memory, since it lacks MPIX_Query_cuda_support"}
}
