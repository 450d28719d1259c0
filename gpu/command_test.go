package gpu_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/cudatest"
	"github.com/hpcbench/hpcbench/internal/testkit/mpitest"
)

var everything = []string{cudatest.Driver, cudatest.CuBLAS, cudatest.NVML, cudatest.CuFFT, cudatest.NCCL, cudatest.Nvcc}

// TestCommand runs the real binary on the stand-in, which is built once.
func TestCommand(t *testing.T) {
	benchtest.Slow(t)
	s := cudatest.Build(t)
	t.Run("no GPU", func(t *testing.T) { withoutGPU(t, s.Env(t)) })
	t.Run("doctor", func(t *testing.T) { doctor(t, s) })
	t.Run("a part is missing", func(t *testing.T) { partial(t, s.Env(t, cudatest.Driver, cudatest.CuFFT)) })
	t.Run("times", func(t *testing.T) { times(t, s.Env(t, everything...)) })
	t.Run("edges of the shim", func(t *testing.T) { shimEdges(t, s.Env(t, everything...)) })
	t.Run("faults", func(t *testing.T) { faults(t, s.Env(t, everything...)) })
	t.Run("refusals", func(t *testing.T) { refusals(t, s.Env(t, everything...)) })

	t.Run("steady state", func(t *testing.T) { steadyState(t, s.Env(t, everything...)) })
	t.Run("no NVML", func(t *testing.T) { withoutSensors(t, s.Env(t, cudatest.Driver, cudatest.CuBLAS)) })
	t.Run("a slow device", func(t *testing.T) { slowDevice(t, s.Env(t, everything...)) })
	t.Run("a wrong device", func(t *testing.T) { wrongDevice(t, s.Env(t, everything...)) })
	t.Run("peer copies", func(t *testing.T) { peerCopies(t, s.Env(t, everything...)) })
	t.Run("every device with ranks", func(t *testing.T) { everyDeviceWithRanks(t, s.Env(t, everything...)) })
	t.Run("near CPUs", func(t *testing.T) { nearCPUs(t, s.Env(t, everything...)) })
	t.Run("prebuilt shim", func(t *testing.T) { prebuiltShim(t, s) })
	t.Run("acceptance", func(t *testing.T) { acceptanceSteps(t, s.Env(t, everything...)) })

	t.Run("ranks", func(t *testing.T) {
		j := newJob(t, s, mpitest.OpenMPI5)
		t.Run("NCCL", func(t *testing.T) { ncclIsRight(t, j, "quick") })
		t.Run("times of NCCL", func(t *testing.T) { ncclTimes(t, j) })
		t.Run("wrong collectives", func(t *testing.T) { wrongCollectives(t, j) })
		t.Run("a shared GPU", func(t *testing.T) { sharedGPU(t, j) })
		t.Run("device memory", func(t *testing.T) { deviceMemoryIsRight(t, j, "quick") })
		t.Run("wrong device memory", func(t *testing.T) { wrongDeviceMemory(t, j) })
		t.Run("in the user's job", func(t *testing.T) { inUsersJob(t, j) })
		t.Run("no CUDA in MPI", func(t *testing.T) { plainMPI(t, newJob(t, s, mpitest.MPICH5)) })
		t.Run("standard presets", func(t *testing.T) {
			benchtest.Long(t)
			ncclIsRight(t, j, "standard")
			deviceMemoryIsRight(t, j, "standard")
		})
	})
}

// hpcbench runs a command line with more variables, and requires an exit status.
func hpcbench(t *testing.T, env []string, variables, line string, status int) benchtest.Result {
	t.Helper()
	result := benchtest.Hpcbench(t, slices.Concat(env, strings.Fields(variables)), strings.Fields(line)...)
	if result.Status != status {
		t.Fatalf("%s hpcbench %s: want exit status %d, got %v", variables, line, status, result)
	}
	return result
}

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("want %q in:\n%s", want, text)
		}
	}
}

func withoutGPU(t *testing.T, env []string) {
	result := hpcbench(t, env, "", "run --suite vector,gemm,fft --set n=8 --count 1 --sample-time 1us", 0)
	lines := regexp.MustCompile(`(?im)^.*(nvidia|gpu|cuda).*$`).FindAllString(result.Stdout+result.Stderr, -1)
	if len(lines) != 1 {
		t.Fatalf("want one line about the GPU, got %v", result)
	}
	contains(t, lines[0], "thrust, cub, ", "cublas", "cufft", "cuda", "no NVIDIA driver")
	contains(t, hpcbench(t, env, "", "run --impl cublas", 2).Stderr, "cublas: no NVIDIA driver")
}

func doctor(t *testing.T, s cudatest.StandIn) {
	const tooOld = "missing: the NVIDIA driver is too old: it supports CUDA "
	for _, c := range []struct {
		parts    []string
		variable string
		want     []string
	}{
		{everything[1:], "", []string{"cublas missing: no NVIDIA driver", "thrust missing: no NVIDIA driver"}},
		{everything, "STANDIN_VERSION=11080", []string{"cuda " + tooOld + "11.8, and hpcbench needs CUDA 12"}},
		{everything, "STANDIN_DEVICES=0", []string{"cufft missing: the NVIDIA driver sees no GPU"}},
		{everything, "STANDIN_VERSION=12040", []string{
			"cuda NVIDIA driver for CUDA 12.4",
			"cublas " + tooOld + "12.4, and the installed cuBLAS needs CUDA 13", "cub " + tooOld + "12.4, and nvcc 13.98 needs CUDA 13",
		}},
		{everything[:1], "", []string{"cublas missing: no cuBLAS", "cufft missing: no cuFFT", "thrust missing: no nvcc", "gpu: Stand-in 0"}},
		{everything, "STANDIN_FAIL=cublasCreate_v2=1", []string{
			"BROKEN: cuBLAS 13.98.99: cublasCreate_v2 returned CUBLAS_STATUS_NOT_INITIALIZED (1)", "cufft cuFFT 12.98.99", "cub CUB 3.98.99, nvcc 13.98",
		}},
	} {
		// The exit status is not judged: it also tells of this machine's MPI.
		result := benchtest.Hpcbench(t, append(s.Env(t, c.parts...), strings.Fields(c.variable)...), "doctor")
		contains(t, strings.Join(strings.Fields(result.Stdout), " "), c.want...)
	}
}

func partial(t *testing.T, env []string) {
	result := hpcbench(t, env, "", "run --suite vector,gemm,fft --set n=8 --set batch=1 --count 1 --sample-time 1us", 0)
	contains(t, result.Stdout, "BenchmarkFFT/impl=cufft/", "BenchmarkVector/impl=cuda/")
	contains(t, result.Stderr, "cublas: no cuBLAS", "thrust, cub: no nvcc")
}

// On the stand-in's clock a call takes 2 ms, a copy 3 ms, and a flush of L2 7 ms.
func times(t *testing.T, env []string) {
	milliseconds := map[string]int{
		"Gemm/impl=cublas/type=bf16/n=8":                              2,
		"Gemm/impl=cublas/type=f32/n=8/copies=on":                     2 + 3*3,
		"FFT/impl=cufft/type=f64/n=12/dir=inverse/place=in":           2,
		"FFT/impl=cufft/type=f64/n=12/dir=inverse":                    2,
		"Gemm/impl=cublas/type=f64/n=8/beta=1":                        2,
		"Scan/impl=cub/op=sum/type=u32/n=100/place=in":                2,
		"FFT/impl=cufft/type=c64/n=12/copies=on":                      2 + 2*3,
		"Sort/impl=thrust/type=u32/n=100":                             2,
		"Sort/impl=cub/type=u32/n=100/copies=on":                      2 + 2*3,
		"Scan/impl=cub/op=sum/type=u32/n=100":                         2,
		"Reduce/impl=thrust/call=fold/op=sum/type=u32/n=9/copies=on":  2 + 3,
		"Reduce/impl=cub/call=fold/op=sum/type=u32/n=9/copies=on":     2 + 2*3,
		"Vector/impl=cuda/op=upload/type=u32/n=100":                   3,
		"Vector/impl=cuda/op=download/type=u32/n=100/memory=pageable": 3,
	}
	line := "run --count 2 --sample-time 1ms --device 1 --case " + strings.Join(slices.Sorted(maps.Keys(milliseconds)), " --case ")
	file := hpcbench(t, env, "", line, 0).Stdout
	for name, want := range milliseconds {
		if sample := regexp.MustCompile(fmt.Sprintf(`(?m)^Benchmark%s\s+\d+\s+%d000000 ns/op`, name, want)); len(sample.FindAllString(file, -1)) != 2 {
			t.Errorf("want two samples of %d ms for %s in:\n%s", want, name, file)
		}
	}
	contains(t, file, "# gpu = Stand-in 1\n", "# gpu-driver = for CUDA 13.0\n", "# gpu-clocks = 1500 MHz, memory 2500 MHz",
		"# cublas = cuBLAS 13.98.99, kernel sm_86\n", "# cufft = cuFFT 12.98.99", "# thrust = Thrust 3.98.99, nvcc 13.98")
}

func shimEdges(t *testing.T, env []string) {
	for _, selection := range []string{
		"--suite sort --set op=keys", "--suite scan --set op=sum --set kind=inclusive", "--suite reduce --set op=sum", "--suite vector --set op=copy",
	} {
		hpcbench(t, env, "", "check --preset quick --impl thrust,cub --set type=u32 --set copies=off,on "+selection, 0)
	}
}

// Each fault strikes the second of three cases, and must cost only that one.
func faults(t *testing.T, env []string) {
	const (
		gemm = "Gemm/impl=cublas/type=f32/n=%d"
		fft  = "FFT/impl=cufft/type=c64/n=%d"
		cub  = "Scan/impl=cub/op=sum/type=u32/n=%d"
	)
	for _, c := range []struct{ command, name, fault, want string }{
		{"run", gemm, "sticky", "CUDA_ERROR_ILLEGAL_ADDRESS (700)"},
		{"check", fft, "sticky", "CUDA_ERROR_ILLEGAL_ADDRESS (700)"},
		{"run", "Sort/impl=thrust/type=u32/n=%d", "sticky", "CUDA_ERROR_ILLEGAL_ADDRESS"},
		{"check", gemm, "status", "cublasGemmEx returned CUBLAS_STATUS_NOT_SUPPORTED (15)"},
		{"run", fft, "status", "cufftMakePlanMany64 returned CUFFT_INVALID_SIZE (8)"},
		{"run", gemm, "wrong", "C[47,47]"},
		{"run", gemm, "rare", "C[47,47]"},
		{"run", fft, "rare", "values of the transform"},
		{"run", cub, "rare", "[47]"},
		{"run", "Sort/impl=cub/type=u32/n=%d", "rare", "no permutation"},
		{"run", gemm, "tf32", "C["},
		{"run", fft, "stale", "values of the transform"},
		{"run", cub, "input", "inputs unchanged"},
		{"run", cub, "wrong", "[47]"},
		{"check", cub, "overrun", "past the end of out on the device"},
		{"check", fft, "input", "inputs unchanged"},
	} {
		line := c.command + " --format json"
		if c.command == "run" {
			line += " --count 2 --sample-time 1us"
		}
		line += fmt.Sprintf(strings.Repeat(" --case "+c.name, 3), 47, 48, 49)
		var statuses, detail string
		for text := range strings.Lines(hpcbench(t, env, "STANDIN_TICK=1000 STANDIN_FAULT="+c.fault+"@48", line, 1).Stdout) {
			var entry struct{ Status, Detail string }
			if err := json.Unmarshal([]byte(text), &entry); err != nil {
				t.Fatal(err)
			}
			statuses += entry.Status + " "
			detail += entry.Detail
		}
		if statuses != "pass fail pass " || !strings.Contains(detail, c.want) {
			t.Errorf("%s with a fault of the kind %s: got %q and %q, want the second to fail with %q", line, c.fault, statuses, detail, c.want)
		}
	}
}

func refusals(t *testing.T, env []string) {
	for _, c := range []struct {
		variable, line string
		status         int
		want           string
	}{
		{"", "run --impl cublas --device 2", 2, "there is no GPU 2: the driver sees 2"},
		{"STANDIN_FAIL=cuInit=803", "run --suite gemm", 2, "cuInit returned CUDA_ERROR_SYSTEM_DRIVER_MISMATCH (803)"},
		{"STANDIN_MAJOR=7", "run --case Gemm/impl=cublas/type=bf16/n=8", 2, "needs a GPU of sm_80 or later"},
		{"STANDIN_MEMORY=2000000", "run --case Vector/impl=cuda/op=upload/type=u32/n=1M", 2, "does not fit in the GPU's memory"},
		{"STANDIN_MEMORY=2000000", "run --impl cuda --count 1 --sample-time 1us", 0, "SKIP   does not fit (4 cases"},
		{"", "run --case Vector/impl=go/op=upload/type=u32/n=1", 2, "op=upload is for impl=cuda"},
	} {
		result := hpcbench(t, env, c.variable, c.line, c.status)
		contains(t, strings.Join(strings.Fields(result.Stderr), " "), strings.Join(strings.Fields(c.want), " "))
	}
}
