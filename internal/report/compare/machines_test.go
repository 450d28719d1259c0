package compare_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

// A madeUpMachine writes a results file like that of a standard run.
type madeUpMachine struct {
	label string
	// speed scales all rates.
	speed float64
	// cores also sets the sizes of the caches, and hosts the placements.
	cores, hosts int
	gpu          bool
}

var madeUpMachines = []madeUpMachine{
	{label: "workstation", speed: 1, cores: 8, hosts: 1},
	{label: "accelerated-partition", speed: 3, cores: 64, hosts: 16, gpu: true},
	{label: "Offer B, 2 x 96 cores with 12 channels of DDR5-4800", speed: 14, cores: 192, hosts: 1024},
	{label: "arm", speed: 6, cores: 72, hosts: 4},
	{label: "login01.cluster.example.org", speed: 2, cores: 16, hosts: 1},
	{label: "laptop", speed: 0.4, cores: 4, hosts: 1},
}

// A madeUpCurve is a series of cases. Its work and its bytes grow as a power of n.
type madeUpCurve struct {
	name, unit         string
	first, step        int
	work, bytes        func(n float64) float64
	inCache, inMemory  float64
	libraries, gpuImpl string
}

func linear(factor float64) func(float64) float64 {
	return func(n float64) float64 { return factor * n }
}

func gemmCurve(element string, size float64) madeUpCurve {
	return madeUpCurve{"Gemm/impl=%s/type=" + element + "/n=%d", "GFLOP/s", 16, 4,
		func(n float64) float64 { return 2 * n * n * n / 1e9 }, func(n float64) float64 { return 3 * size * n * n },
		2400 / size, 2200 / size, "go openblas blis mkl", "cublas"}
}

var madeUpCurves = []madeUpCurve{
	{"Sort/impl=%s/type=u32/n=%d", "keys/s", 1024, 8, linear(1), linear(4), 1.5e9, 8e8, "go thrust-omp thrust-tbb", "cub"},
	{"Scan/impl=%s/op=sum/type=u32/n=%d", "B/s", 4096, 8, linear(8), linear(8), 2e11, 3e10, "go thrust-omp thrust-tbb", "cub"},
	gemmCurve("f64", 8),
	gemmCurve("f32", 4),
	{"FFT/impl=%s/type=c64/n=%d", "GFLOP/s", 256, 16, func(n float64) float64 { return 5e-9 * n * math.Log2(n) }, linear(16), 200, 40, "go fftw", "cufft"},
	{"Vector/impl=%s/op=copy/type=u32/n=%d", "B/s", 4096, 8, linear(8), linear(8), 3e11, 4e10, "go thrust-omp", "cub"},
}

func sixSamples(name string, nanoseconds, work float64, unit string) string {
	var text strings.Builder
	for i := range 6 {
		time := nanoseconds * (0.975 + 0.01*float64(i))
		fmt.Fprintf(&text, "Benchmark%s\t1\t%.6g ns/op\t%.6g %s\n", name, time, work/time*1e9, unit)
	}
	return text.String()
}

func (m madeUpMachine) file(t *testing.T) string {
	var text strings.Builder
	fmt.Fprintf(&text, `goos: linux
goarch: amd64
cpu: Made-up(R) Platinum %d-Core Processor @ 2.40GHz
# format = 1
# date = 2026-05-04T09:30:00Z
# commit = 0123456789abcdef0123456789abcdef01234567
# label = %s
# cores = %[1]d
# memory = %[3]d.0 GiB
# caches = L1d=%[1]dx32KiB L1i=%[1]dx32KiB L2=%[1]dx1024KiB L3=%[4]dx16384KiB
# openblas = OpenBLAS 0.3.21, kernel Zen
# mkl = Intel(R) oneAPI Math Kernel Library Version 2025.2-Product Build 20250620 for Intel(R) 64 architecture applications
# mpi = Open MPI 5.0.8
# env.OMP_PROC_BIND = close
`, m.cores, m.label, 4*m.cores, m.cores/4)
	if m.gpu {
		text.WriteString("# gpu = Made-up GPU 80GB\n# gpu-size = 132 multiprocessors, 81079 MiB of memory, 50 MiB of L2\n")
	}
	for _, c := range madeUpCurves {
		for i, impl := range strings.Fields(c.libraries) {
			text.WriteString(c.samples(impl, m.speed/(1+0.3*float64(i)), float64(m.cores*5<<20)))
		}
		if m.gpu {
			fmt.Fprintf(&text, "# %s = Made-up 1.0, kernel sm_90\n%s", c.gpuImpl, c.samples(c.gpuImpl, 100, 50<<20))
		}
	}
	text.WriteString(sixSamples("Gemm/impl=ref/type=f64/n=16", 52000, 8192e-9, "GFLOP/s"))
	text.WriteString(sixSamples("Gemm/impl=go/type=f64/n=256/threads=1", 9e5/m.speed, 0.0335, "GFLOP/s"))
	text.WriteString(m.mpiSamples())
	return write(t, "run.txt", text.String()+"PASS\n")
}

func (c madeUpCurve) samples(impl string, speed, cache float64) string {
	var text strings.Builder
	for n := c.first; c.bytes(float64(n/c.step)) < 2*cache; n *= c.step {
		size := float64(n)
		rate := c.inMemory + (c.inCache-c.inMemory)/(1+c.bytes(size)/cache)
		text.WriteString(sixSamples(fmt.Sprintf(c.name, impl, n), 100+c.work(size)/rate/speed*1e9, c.work(size), c.unit))
	}
	return text.String()
}

func (m madeUpMachine) mpiSamples() string {
	placements := []string{"ranks=2", fmt.Sprint("ranks=", m.cores)}
	if m.hosts > 1 {
		placements = append(placements, "ranks=2/nodes=2", fmt.Sprintf("ranks=%d/nodes=%[1]d", m.hosts), fmt.Sprintf("ranks=%d/nodes=%d", m.hosts*m.cores, m.hosts))
	}
	var text strings.Builder
	for i, placement := range placements {
		latency := 200 * float64(1+i*i)
		text.WriteString(sixSamples("Reduce/impl=mpi/call=allreduce/op=sum/type=f64/n=2/"+placement, 2*latency, 16, "B/s"))
		text.WriteString(sixSamples("Transfer/impl=mpi/call=stream/n=1048576/"+placement, 5e4, 1<<20, "B/s"))
		for n := 8; n == 8 || n < 1<<24 && strings.HasPrefix(placement+"/", "ranks=2/"); n *= 32 {
			text.WriteString(sixSamples(fmt.Sprintf("Transfer/impl=mpi/call=pingpong/n=%d/%s", n, placement), latency+float64(n)/20, float64(n), "B/s"))
		}
	}
	return text.String()
}

func madeUpFiles(t *testing.T, n int) []string {
	var paths []string
	for _, m := range madeUpMachines[:n] {
		paths = append(paths, m.file(t))
	}
	return paths
}

// hostsFile writes a run on each of some hosts. Every fourth is slow, and one has failed.
func hostsFile(t *testing.T, hosts int) string {
	var text strings.Builder
	text.WriteString("cpu: Made-up CPU\n# blas = OpenBLAS 0.3.21, kernel Zen\n# node0001.blas = OpenBLAS 0.3.10, kernel Zen\n")
	for host := range hosts {
		slowness := 1 + float64(host)/1e5
		if host%4 == 3 {
			slowness *= 2
		}
		for _, n := range []float64{256, 1024} {
			work := 2e-9 * n * n * n
			text.WriteString(sixSamples(fmt.Sprintf("Gemm/impl=blas/type=f64/n=%v/host=node%04d", n, host), 1e7*work*slowness, work, "GFLOP/s"))
		}
	}
	return write(t, "nodes.txt", text.String()+"--- FAIL: BenchmarkGemm/impl=blas/type=f64/n=256/host=node0002\nFAIL\n")
}

// historyFiles writes 50 runs of a few cases. Step is 20% slower from run 30 on,
// where the library changes too, and Creep is 1% slower in each run.
func historyFiles(t *testing.T) []string {
	var paths []string
	for run := range 50 {
		factors := map[string]float64{"Step": 1, "Creep": math.Pow(1.01, float64(run))}
		library := "1.0"
		if run >= 30 {
			factors["Step"] = 1.2
			library = "1.1"
		}
		var text strings.Builder
		fmt.Fprintf(&text, "cpu: Made-up CPU\ncommit: %s\n# label = nightly\n# blas = %s\n", commitOf(run), library)
		for i, name := range []string{"Step", "Creep", "Steady", "Steady/with/a/name/that/is/much/longer/than/any/chart/is/wide-128"} {
			noise := 1 + 0.02*math.Sin(float64(run*run*(i+2)))
			fmt.Fprintf(&text, "Benchmark%s 1 %.5g ns/op\n", name, 100*max(factors[name], 1)*noise)
		}
		paths = append(paths, write(t, "run.txt", text.String()+"PASS\n"))
	}
	return paths
}

func commitOf(run int) string { return strings.Repeat(fmt.Sprintf("%02dab", run), 10) }
