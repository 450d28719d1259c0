package compare_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func markdown(t *testing.T, args ...string) string {
	t.Helper()
	return run(t, append(args, "--format", "markdown")...)
}

func wantTexts(t *testing.T, got string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(got, text) {
			t.Errorf("want %q in\n%s", text, got)
		}
	}
}

// copyOf returns the samples of a copy of n elements at a rate in GB/s.
func copyOf(impl string, n int, rate float64) string {
	return sixSamples(fmt.Sprintf("Vector/impl=%s/op=copy/type=u32/n=%d", impl, n), 8*float64(n)/rate, 8*float64(n), "B/s")
}

func gemmOf(impl, element string, n, rate float64) string {
	work := 2e-9 * n * n * n
	return sixSamples(fmt.Sprintf("Gemm/impl=%s/type=%s/n=%v", impl, element, n), 1e9*work/rate, work, "GFLOP/s")
}

func TestARowOfTheScorecardIsTheSameWork(t *testing.T) {
	const (
		caches = "# caches = L1d=2x32KiB L2=2x512KiB L3=1x31744KiB\n"
		gpu    = "# gpu-size = 50 MiB of L2\n# cub = CUB 3, kernel sm_90\n# cublas = cuBLAS 13, kernel sm_90\n"
	)
	files := map[string]string{
		"cpu": caches + copyOf("go", 4096, 300) + copyOf("go", 16<<20, 20) + copyOf("thrust-omp", 16<<20, 30) + copyOf("ref", 32<<20, 1) +
			gemmOf("go", "c64", 256, 500) + gemmOf("go", "f64", 256, 260) + gemmOf("blas", "f64", 1024, 200),
		// The CPUs have run a larger copy, which must not hide the GPU's.
		"gpu":   caches + gpu + copyOf("go", 256<<20, 20) + copyOf("cub", 128<<20, 3000) + gemmOf("cublas", "f64", 4096, 61000) + gemmOf("cublas", "bf16", 8192, 808065),
		"small": caches + copyOf("go", 4<<20, 100),
		"old":   "cpu: Another\n" + copyOf("go", 4<<20, 100) + "--- FAIL: BenchmarkGemm/impl=blas/type=f64/n=8\n",
	}
	var args []string
	for _, label := range []string{"cpu", "gpu", "small", "old"} {
		args = append(args, write(t, label+".txt", files[label]+"PASS\n"))
	}
	got := markdown(t, args...)
	wantTexts(t, got, "| Measured on | – | 1 GPU | – | – |", "### Scorecard\n\n| figure | cpu | gpu | small | old |",
		"| Gemm, f64 | 200.0 GFLOP/s (blas, n=1K) | 61.00 TFLOP/s (cublas, n=4K) | – | FAIL (blas, n=8) |",
		"| Gemm, bf16 | – | 808.1 TFLOP/s (cublas, n=8K) | – | – |",
		"| 30.00 GB/s (thrust-omp, n=16M) | 3.000 TB/s (cub, n=128M) | 100.0 GB/s (go, n=4M; in cache) | 100.0 GB/s (go, n=4M; may be in cache) |",
		"Not run on any of these: Gemm, f32;")
	if strings.Contains(got, "808065") || strings.Contains(got, "1 common case") {
		t.Error(got)
	}
}

func TestMPIFiguresKeepTheirPlacementsApart(t *testing.T) {
	wantTexts(t, markdown(t, madeUpFiles(t, 2)...),
		"| MPI latency in a host | 200.4 ns (mpi, n=8) | 200.4 ns (mpi, n=8) |",
		"| MPI latency between hosts | – | 1.000 µs (mpi, n=8) |",
		"| 800.0 ns (mpi, n=2; 8 ranks) | 6.800 µs (mpi, n=2; 1024 ranks; on 16 hosts) |")
}

func TestNCCLStandsInNoRowOfMPI(t *testing.T) {
	const latency = "BenchmarkTransfer/impl=%s/call=pingpong/n=8/ranks=2 1 %d ns/op\n"
	path := write(t, "a.txt", fmt.Sprintf(latency+latency+"PASS\n", "mpi", 900, "nccl", 300))
	wantTexts(t, markdown(t, path), "| MPI latency in a host | 900.0 ns (mpi, n=8")
}

func TestTheFastestGPUStandsForARunOnEveryDevice(t *testing.T) {
	var text strings.Builder
	text.WriteString("# cublas = cuBLAS 13, kernel sm_90\n")
	for device, rate := range map[string]float64{"0": 30000, "1": 60000, "all": 61000} {
		text.WriteString(strings.ReplaceAll(gemmOf("cublas", "f64", 4096, rate), "n=4096", "n=4096/device="+device))
	}
	wantTexts(t, markdown(t, write(t, "a.txt", text.String()+"PASS\n")),
		"| Measured on | 1 GPU |", "| Gemm, f64 | 60.00 TFLOP/s (cublas, n=4K; device=1) |")
}

func TestTheWinnerAmongLibrariesIsALibrary(t *testing.T) {
	var text strings.Builder
	for _, n := range []float64{64, 512} {
		text.WriteString(gemmOf("go", "f64", n, 400) + gemmOf("openblas", "f64", n, 100) + gemmOf("mkl", "f64", n, 200))
	}
	path := write(t, "a.txt", text.String()+"PASS\n")
	wantTexts(t, markdown(t, path),
		"| Gemm, f64 | 200.0 GFLOP/s (mkl, n=512) | 400.0 GFLOP/s (go, n=512) |",
		"| Gemm | a | mkl | 2.00× openblas (2 cases) | 0.50× go (2 cases) |",
		"| 400.0 ±3% | 100.0 ±3% 0.25× | **200.0** ±3% 0.50× |")
	for _, row := range table(t, path)[1:] {
		if row[2] != "mkl" {
			t.Errorf("the best is not mkl: %q", row)
		}
	}
}

func TestLibrariesInFilesOfTheirOwnStandBesideTheYardstick(t *testing.T) {
	file := func(library string, rate float64) string {
		return write(t, library+".txt", "# blas = "+library+"\n"+gemmOf("go", "f64", 64, 400)+gemmOf("blas", "f64", 64, rate)+"PASS\n")
	}
	wantTexts(t, markdown(t, file("one", 100), file("two", 200)),
		"| Gemm, f64 | 100.0 GFLOP/s (blas, n=64; one) | 200.0 GFLOP/s (blas, n=64; two) | 400.0 GFLOP/s (go, n=64) |",
		"| Gemm | all files | blas of two | 2.00× blas of one (1 case) | 0.50× go (1 case) |")
}

func TestTheSpecificationIsReadable(t *testing.T) {
	wantTexts(t, markdown(t, madeUpFiles(t, 1)...),
		"| Caches | L1d 8 × 32 KiB, L1i 8 × 32 KiB, L2 8 × 1 MiB, L3 2 × 16 MiB |", "| Memory | 32.0 GiB |", `| OMP\_PROC\_BIND | close |`)
}

func TestAThousandHostsFitAFewScreens(t *testing.T) {
	path := hostsFile(t, 1024)
	got := markdown(t, path)
	wantTexts(t, got, "| median of 1024 hosts | slowest host | fastest host |", "FAIL (node0002)", "(node1023)", "(node0000)",
		"- node1023: Gemm runs at 0.5 of its speed on the median host", "Likewise 255 more hosts: node1019, ",
		"node0001: blas is OpenBLAS 0.3.10")
	if lines := strings.Count(got, "\n"); lines > 60 {
		t.Errorf("the report has %d lines", lines)
	}
	if header := table(t, path)[0]; !slices.Contains(header, "node0777 ratio") {
		t.Error("the CSV lacks a host")
	}
}

const osuLatency = "# OSU MPI Latency Test v7.4\n# Datatype: MPI_CHAR.\n# Size       Avg Latency(us)\n8                       2.00\n"

func TestAVendorsLogStandsBesideOurRun(t *testing.T) {
	ours := madeUpMachines[3].file(t)
	latency := "vendor=" + write(t, "latency.log", osuLatency)
	allreduce := "vendor=" + write(t, "allreduce.log", "# ranks = 512\n# nodes = 4\n# OSU MPI Allreduce Latency Test v5.6.2\n# Size Avg Latency(us)\n16 9.00\n")
	wantTexts(t, markdown(t, ours, latency, allreduce), "| figure | arm | vendor (unverified) |",
		"| MPI latency between hosts | 1.000 µs (mpi, n=8) | 2.000 µs (mpi, n=8; hosts unstated) |",
		"| MPI latency in a host | 200.4 ns (mpi, n=8) | 2.000 µs (mpi, n=8; hosts unstated) |",
		"| 9.000 µs (mpi, n=4; 512 ranks; on 4 hosts) |",
		"| impl=mpi call=pingpong n=8 ranks=2 nodes=2 | µs | 1.000 ±3% | 2.000 (hosts unstated) |",
		"hpcbench has not verified their results", "does not say where its ranks ran")

	stated := markdown(t, ours, write(t, "stated.log", "# nodes = 1\n"+osuLatency))
	wantTexts(t, stated, "| MPI latency in a host | 200.4 ns (mpi, n=8) | 2.000 µs (mpi, n=8) |", "**200.4** ±3% | 2000 0.10× |")
	if strings.Contains(stated, "does not say") {
		t.Error(stated)
	}
}

func TestALogIsNotGivenOurRanks(t *testing.T) {
	log := write(t, "v.log", "# OSU MPI Allreduce Latency Test v5.6.2\n# Size Avg Latency(us)\n16 9.00\n")
	wantTexts(t, markdown(t, madeUpMachines[3].file(t), log), "| 9.000 µs (mpi, n=4; ranks unstated) |", "ranks=? nodes=?")
}

func TestALeadWithinTheNoiseIsNoWin(t *testing.T) {
	near := gemmOf("one", "f64", 64, 100) + gemmOf("two", "f64", 64, 101)
	noisy := lines("impl=one/n=9", 100, 200, 300) + lines("impl=two/n=9", 80, 160, 240)
	for _, text := range []string{near, noisy} {
		wantTexts(t, markdown(t, write(t, "a.txt", text)), "| two or one (too close to call) |")
	}
}

func TestACellShowsEveryCaveat(t *testing.T) {
	text := "# cores = 4\n# blas = B, kernel K, serial\n" + lines("impl=blas/type=f64/n=8", 1, 1, 2, 2, 3, 3) + "--- FAIL: BenchmarkGemm/impl=blas/type=f64/n=64\n"
	wantTexts(t, markdown(t, write(t, "a.txt", text)), "| Measured on | 4 CPUs |", "(blas, n=8; serial; noisy; larger case failed)")
}

func TestFFTWStandsInTheScorecardOutOfCache(t *testing.T) {
	path := write(t, "a.txt", "# caches = L2=2x512KiB L3=1x32768KiB\n"+
		sixSamples("FFT/impl=fftw/type=c64/n=524288", 1e6, 0.05, "GFLOP/s")+
		sixSamples("FFT/impl=fftw/type=c64/n=8388608/planner=estimate", 1e8, 1, "GFLOP/s")+"PASS\n")
	wantTexts(t, markdown(t, path), "| FFT, c64 | 10.00 GFLOP/s (fftw, n=8M; planner=estimate) |")
}

func TestALogOfOSUSaysWhereItsMethodDiffers(t *testing.T) {
	const note = "OSU reuses one buffer"
	allreduce := write(t, "a.log", "# OSU MPI Allreduce Latency Test v5.6.2\n# Size Avg Latency(us)\n16 9.00\n")
	// A short message shows its time, even where the log does not give the ranks.
	wantTexts(t, markdown(t, allreduce), note, "| µs | 9.000 ")
	if got := markdown(t, write(t, "b.log", osuLatency)); strings.Contains(got, note) {
		t.Error(got)
	}
}
