package machine

import (
	"os"
	"regexp"
	"slices"
	"strings"
)

// tuning lists the variables that change speed and name no person, path or host.
var tuning = strings.Fields(`
	HPCBENCH_ISA GOGC GOMAXPROCS
	OMP_PROC_BIND OMP_PLACES OMP_WAIT_POLICY OMP_DYNAMIC OMP_THREAD_LIMIT GOMP_SPINCOUNT KMP_AFFINITY KMP_BLOCKTIME
	OPENBLAS_CORETYPE OPENBLAS_L2_SIZE OPENBLAS_THREAD_TIMEOUT BLIS_ARCH_TYPE FLEXIBLAS
	MKL_ENABLE_INSTRUCTIONS MKL_CBWR MKL_THREADING_LAYER MKL_INTERFACE_LAYER MKL_DYNAMIC
	OMPI_MCA_pml OMPI_MCA_btl OMPI_MCA_mtl OMPI_MCA_coll OMPI_MCA_op OMPI_MCA_mpi_yield_when_idle
	MPIR_CVAR_CH4_PROGRESS_THROTTLE MPIR_CVAR_NOLOCAL I_MPI_FABRICS UCX_TLS FI_PROVIDER
	MV2_CPU_MAPPING MV2_CPU_BINDING_POLICY MVP_CPU_MAPPING MVP_CPU_BINDING_POLICY I_MPI_PIN I_MPI_PIN_DOMAIN I_MPI_PIN_PROCESSOR_LIST
	NVIDIA_TF32_OVERRIDE CUDA_LAUNCH_BLOCKING CUDA_MODULE_LOADING CUBLAS_WORKSPACE_CONFIG
	NCCL_ALGO NCCL_PROTO NCCL_P2P_DISABLE NCCL_P2P_LEVEL NCCL_SHM_DISABLE NCCL_IB_DISABLE NCCL_NET_GDR_LEVEL NCCL_NVLS_ENABLE
	NCCL_BUFFSIZE NCCL_MIN_NCHANNELS NCCL_MAX_NCHANNELS MPICH_GPU_SUPPORT_ENABLED
`)

// emulation starts the variables with which cuBLAS computes f32 and f64 in
// narrower types, such as CUBLAS_EMULATE_DOUBLE_PRECISION.
var emulation = regexp.MustCompile(`^CUBLAS_(EMULAT|FIXEDPOINT_EMULATION)`)

// Tuning returns the known tuning variables that are set, each as NAME=value.
// They are fit for a file that is shared.
func Tuning() []string {
	return variables(func(name, value string) bool {
		return (slices.Contains(tuning, name) || emulation.MatchString(name)) && !strings.Contains(value, "/")
	})
}

// The settings of libraries, by the prefixes that those reserve.
var (
	hostSettings = regexp.MustCompile(`^(HPCBENCH_ISA$|LD_PRELOAD$|(OMP|GOMP|KMP|OPENBLAS|BLIS|MKL)_|FLEXIBLAS)`)
	mpiSettings  = regexp.MustCompile(`^(OMPI_MCA|PRTE_MCA|MPIR_CVAR|MPICH|I_MPI|MV2|MVP|UCX|UCC|HCOLL|FI|PSM2|PSM3)_`)
	gpuSettings  = regexp.MustCompile(`^(NVIDIA_TF32_OVERRIDE$|(CUDA|CUBLAS|CUBLASLT|CUFFT|NCCL)_)`)
	// notSettings matches what modules set to say where and what a library is, what
	// launchers set, and the counts of threads, which give way to a case's own.
	notSettings = regexp.MustCompile(`_(ROOT|HOME|DIR|BASEDIR|PREFIX|PATH|VERSION|NUM_THREADS|INTERFACE_HOSTNAME|mpi_oversubscribe)$`)
)

// Settings returns the variables that may decide what a library computes, each as
// NAME=value: those of libraries on the host, and of MPI and CUDA if asked.
func Settings(mpi, gpu bool) []string {
	return variables(func(name, _ string) bool {
		ofLibrary := hostSettings.MatchString(name) || mpi && mpiSettings.MatchString(name) || gpu && gpuSettings.MatchString(name)
		return ofLibrary && !notSettings.MatchString(name) && !jobVariable.MatchString(name)
	})
}

// startingEnviron lacks what the libraries and their bindings set as they load.
var startingEnviron = os.Environ()

// variables returns, sorted, the variables of the environment that have a value and are wanted.
func variables(wanted func(name, value string) bool) []string {
	set := slices.DeleteFunc(slices.Clone(startingEnviron), func(variable string) bool {
		name, value, _ := strings.Cut(variable, "=")
		return value == "" || !wanted(name, value)
	})
	slices.Sort(set)
	return set
}
