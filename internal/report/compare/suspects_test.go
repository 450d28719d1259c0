package compare_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/report/compare"
	"github.com/hpcbench/hpcbench/internal/report/results"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
)

func lines(name string, times ...float64) (text string) {
	for _, time := range times {
		text += fmt.Sprintf("BenchmarkGemm/%s 1 %v ns/op\n", name, time)
	}
	return text
}

func TestSuspects(t *testing.T) {
	yardstick := lines("impl=go/n=8", 100) + lines("impl=go/n=999", 1e7)
	netlib := "# blas = libblas.so.3.11.0\n"
	slow := lines("impl=blas/n=999", 2.5e7)
	for _, c := range []struct{ name, text, want string }{
		{"a library of no vendor", netlib + slow, "Gemm on blas (libblas.so.3.11.0) runs at 0.4 of the speed of go"},
		{"a generic kernel", "# blas = OpenBLAS 0.3.10, kernel Prescott\n" + slow, "generic kernel"},
		{"a scalar FFTW", "# fftw = FFTW 3.3.10, kernel scalar, serial\n# cores = 1\n" + lines("impl=fftw/n=999", 3e7), "no vector instructions"},
		{"a healthy FFTW", "# fftw = FFTW 3.3.10, kernel sse2-avx\n" + lines("impl=fftw/n=999", 3e7), ""},
		{"a tuned BLAS", "# blas = OpenBLAS 0.3.21, kernel Zen\n" + slow, ""},
		{"a library that is unknown", slow, ""},
		{"a serial library", "# blas = BLIS 0.9.0, kernel zen3, serial\n# cores = 64\n" + slow, "on one thread of 64 CPUs"},
		{"a serial library on one thread", "# blas = BLIS 0.9.0, kernel zen3, serial\n# cores = 64\n" + lines("impl=blas/n=9/threads=1", 1), ""},
		{"a library at over half", netlib + lines("impl=blas/n=999", 1.9e7), ""},
		{"the cost of a call", netlib + lines("impl=blas/n=8", 1e4) + lines("impl=blas/n=999", 1e7), ""},
		{"the oracle", lines("impl=ref/n=999", 1e9), ""},
		{"ranks", lines("impl=mpi/n=999/ranks=2", 1e9), ""},
		{"threads that slow it", lines("impl=go/n=999/threads=1", 4e6), "0.4 of its speed on one thread"},
		{"threads that were slow in some rounds", lines("impl=go/n=99/threads=1", 4e6) + lines("impl=go/n=99", 2e6, 1e7, 1e7), ""},
		{"more threads than CPUs", "# cores = 2\n" + lines("impl=go/n=99/threads=1", 4e6) + lines("impl=go/n=99/threads=64", 1e7), ""},
		{"threads on a small case", lines("impl=go/n=8/threads=1", 10), ""},
		{"noise", lines("impl=go/n=9", 1, 1, 2, 2, 3, 3), "1 of 1 cases vary"},
	} {
		f, err := results.Read(strings.NewReader(yardstick+c.text), "f.txt")
		if got := strings.Join(compare.Suspects(f), "\n"); err != nil || !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s: %q, %v; want %q", c.name, got, err, c.want)
		}
	}
}

func TestASlowHostIsNamed(t *testing.T) {
	text := lines("impl=go/n=9/host=a", 100) + lines("impl=go/n=9/host=b", 200) + lines("impl=go/n=9/host=c", 101)
	out := run(t, write(t, "nodes.txt", text))
	if !strings.Contains(out, "- b: Gemm runs at 0.51 of its speed on the median host") || strings.Count(out, "median host") != 1 || !strings.Contains(out, "cut short") {
		t.Error(out)
	}
}

func TestAHostThatWasSlowInSomeRoundsIsNotNamed(t *testing.T) {
	text := lines("impl=go/n=9/host=a", 100, 100, 100) + lines("impl=go/n=9/host=b", 100, 200, 200)
	if out := run(t, write(t, "nodes.txt", text)); strings.Contains(out, "median host") {
		t.Error(out)
	}
}

// Netlib's BLAS is a plain triple loop.
func TestRunPointsOutASlowLibrary(t *testing.T) {
	benchtest.Slow(t)
	benchtest.NeedsNative(t)
	netlib := benchtest.File(t, "/usr/lib/*/blas/libblas.so.3")
	for _, format := range []string{"table", "bench"} {
		r := benchtest.Hpcbench(t, nil, "run", "--case", "Gemm/type=f32/n=96/threads=1", "--impl", "go,netlib", "--blas", "netlib="+netlib,
			"--count", "3", "--format", format)
		if said := map[string]string{"table": r.Stdout, "bench": r.Stderr}[format]; r.Status != 0 || !strings.Contains(said, "Gemm on netlib") {
			t.Error(r)
		}
	}
}
