package cli_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/report"
	"github.com/hpcbench/hpcbench/internal/stats"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/tools/figures/sidebyside"
)

// A plainCase is a case, and how testdata/loop.c runs the same.
type plainCase struct {
	name, kind, n string
	kernel        string // that OpenBLAS is made to use, if any

	ours, plain, idle []float64
}

// BenchmarkPlainC prints the table of docs/timing.md. An iteration runs each case
// in three processes: the command, testdata/loop.c, and that with an idle thread.
func BenchmarkPlainC(b *testing.B) {
	benchtest.File(b, "/usr/include/fftw3.h")
	build := []string{"testdata/loop.c", "-pthread", "-lblas", "-lfftw3", "-lfftw3_threads"}
	plainLoop := benchtest.Compile(b, "cc", "loop", build...)
	idleLoop := benchtest.Compile(b, "cc", "loop", append(build, "-DIDLE_THREAD")...)
	cases := []*plainCase{
		{name: "Gemm/impl=blas/type=f64/n=16/threads=1", kind: "gemm", n: "16", kernel: "Haswell"},
		{name: "Gemm/impl=blas/type=f64/n=16", kind: "gemm", n: "16"},
		{name: "Gemm/impl=blas/type=f64/n=64", kind: "gemm", n: "64"},
		{name: "Gemm/impl=blas/type=f64/n=512", kind: "gemm", n: "512"},
		{name: "FFT/impl=fftw/type=c128/n=256", kind: "fft", n: "256"},
		{name: "FFT/impl=fftw/type=c128/n=1000", kind: "fft", n: "1000"},
	}
	caches := b.TempDir()
	for b.Loop() {
		for i, c := range cases {
			cache := filepath.Join(caches, strconv.Itoa(i))
			c.ours = append(c.ours, c.timeCommand(b, cache))
			c.plain = append(c.plain, c.timeLoop(b, cache, plainLoop))
			c.idle = append(c.idle, c.timeLoop(b, cache, idleLoop))
		}
	}
	sidebyside.Header(os.Stdout, "case", "hpcbench", "C loop", "difference", "C loop with an idle thread", "difference")
	for _, c := range cases {
		title := "`" + c.name + "`"
		if c.kernel != "" {
			title += ", " + c.kernel + " kernel"
		}
		ours := stats.Median(c.ours)
		row := []string{title, report.Time(ours)}
		for _, times := range [][]float64{c.plain, c.idle} {
			theirs := stats.Median(times)
			row = append(row, report.Time(theirs), fmt.Sprintf("%+.1f%%", 100*(ours/theirs-1)))
		}
		sidebyside.Row(os.Stdout, row...)
	}
}

func (c *plainCase) environment() []string {
	var env []string
	if c.kernel != "" {
		env = append(env, "OPENBLAS_CORETYPE="+c.kernel)
	}
	if strings.HasSuffix(c.name, "/threads=1") {
		env = append(env, "OPENBLAS_NUM_THREADS=1")
	}
	return env
}

func (c *plainCase) timeCommand(b *testing.B, cache string) float64 {
	r := benchtest.Hpcbench(b, append(c.environment(), "HPCBENCH_CACHE="+cache), "run", "--count", "1", "--format", "json", "--case", c.name)
	var entry report.Entry
	if err := json.Unmarshal([]byte(r.Stdout), &entry); err != nil || r.Status != 0 {
		b.Fatal(r)
	}
	return entry.Time
}

func (c *plainCase) timeLoop(b *testing.B, cache, loop string) float64 {
	wisdom, _ := filepath.Glob(filepath.Join(cache, "wisdom-*"))
	r := benchtest.Command(b, c.environment(), loop, append([]string{c.kind, c.n}, wisdom...)...)
	time, err := strconv.ParseFloat(strings.TrimSpace(r.Stdout), 64)
	if err != nil {
		b.Fatal(r)
	}
	return time
}
