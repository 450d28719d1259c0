package figures

import (
	"encoding/json"
	"flag"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/report"
	"github.com/hpcbench/hpcbench/internal/stats"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/tools/figures/table"
)

var launches = flag.Int("launches", 31, "the processes that time each case")

func BenchmarkFigures(b *testing.B) {
	table.Run(b, "plain", plainTable)
	table.Run(b, "commands", commandsTable)
	table.Run(b, "ranks", ranksTable)
}

// A plainCase is a case, and how testdata/loop.c runs the same.
type plainCase struct {
	name, kind, n string
	kernel        string // that OpenBLAS is made to use, if any

	ours, plain, idle []float64
}

// plainTable runs each case in three processes by turns: the command,
// testdata/loop.c, and the same with an idle thread.
func plainTable(t *table.Table) {
	benchtest.File(t, "/usr/include/fftw3.h")
	build := []string{"testdata/loop.c", "-pthread", "-lblas", "-lfftw3", "-lfftw3_threads"}
	plainLoop := benchtest.Compile(t, "cc", "loop", build...)
	idleLoop := benchtest.Compile(t, "cc", "loop", append(build, "-DIDLE_THREAD")...)
	cases := []*plainCase{
		{name: "Gemm/impl=blas/type=f64/n=16/threads=1", kind: "gemm", n: "16", kernel: "Haswell"},
		{name: "Gemm/impl=blas/type=f64/n=16", kind: "gemm", n: "16"},
		{name: "Gemm/impl=blas/type=f64/n=64", kind: "gemm", n: "64"},
		{name: "Gemm/impl=blas/type=f64/n=512", kind: "gemm", n: "512"},
		{name: "FFT/impl=fftw/type=c128/n=256", kind: "fft", n: "256"},
		{name: "FFT/impl=fftw/type=c128/n=1000", kind: "fft", n: "1000"},
	}
	caches := t.TempDir()
	for range *launches {
		for i, c := range cases {
			cache := filepath.Join(caches, strconv.Itoa(i))
			c.ours = append(c.ours, c.timeCommand(t, cache))
			c.plain = append(c.plain, c.timeLoop(t, cache, plainLoop))
			c.idle = append(c.idle, c.timeLoop(t, cache, idleLoop))
		}
	}
	for _, c := range cases {
		t.Uses(c.library(t))
	}
	t.Header("case", "hpcbench", "C loop", "difference", "C loop with an idle thread", "difference")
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
		t.Row(row...)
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

func (c *plainCase) timeCommand(t *table.Table, cache string) float64 {
	r := benchtest.Hpcbench(t, append(c.environment(), "HPCBENCH_CACHE="+cache), "run", "--count", "1", "--format", "json", "--case", c.name)
	var entry report.Entry
	if err := json.Unmarshal([]byte(r.Stdout), &entry); err != nil || r.Status != 0 {
		t.Fatal(r)
	}
	return entry.Time
}

func (c *plainCase) timeLoop(t *table.Table, cache, loop string) float64 {
	wisdom, _ := filepath.Glob(filepath.Join(cache, "wisdom-*"))
	r := benchtest.Command(t, c.environment(), loop, append([]string{c.kind, c.n}, wisdom...)...)
	time, err := strconv.ParseFloat(strings.TrimSpace(r.Stdout), 64)
	if err != nil {
		t.Fatal(r)
	}
	return time
}

var libraryFact = regexp.MustCompile(`(?m)^# (?:blas|fftw) = ([^,\n]+)`)

// library returns the name and the version of the library that the case runs on.
func (c *plainCase) library(t *table.Table) string {
	r := benchtest.Hpcbench(t, nil, "run", "--count", "1", "--case", c.name)
	match := libraryFact.FindStringSubmatch(r.Stdout)
	if match == nil {
		t.Fatal(r)
	}
	return match[1]
}
