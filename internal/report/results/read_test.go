package results_test

import (
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/hpcbench/hpcbench/internal/report/results"
)

const oneRun = `goos: linux
goarch: amd64
cpu: Some CPU
# format = 1
# blas = OpenBLAS 0.3.21, kernel Zen
BenchmarkGemm/impl=blas/n=8   12   160 ns/op   6.4 GFLOP/s   1000000000 plan-ns
BenchmarkGemm/impl=blas/n=8   12   170 ns/op   6 GFLOP/s
BenchmarkFFT/impl=fftw/n=9   12   50 ns/op
--- FAIL: BenchmarkFFT/impl=fftw/n=9
    x[0] = 1, want 2
--- SKIP: BenchmarkSort/impl=cub/n=9
FAIL
`

func mustRead(t *testing.T, text string) *results.File {
	t.Helper()
	f, err := results.Read(strings.NewReader(text), "f.txt")
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestRead(t *testing.T) {
	f := mustRead(t, oneRun)
	want := []*results.Case{
		{ID: results.ID{Name: "Gemm/impl=blas/n=8"}, Times: []float64{160, 170},
			Metrics: []results.Metric{{Unit: "GFLOP/s", Values: []float64{6.4, 6}}, {Unit: "plan-sec", Values: []float64{1}}}},
		{ID: results.ID{Name: "FFT/impl=fftw/n=9"}, Failed: true, Reason: "x[0] = 1, want 2"},
		{ID: results.ID{Name: "Sort/impl=cub/n=9"}, Skipped: true},
	}
	if !reflect.DeepEqual(f.Cases, want) || !f.Finished || !f.Failed || f.Fact("blas") != "OpenBLAS 0.3.21, kernel Zen" {
		t.Errorf("read %+v", f)
	}
}

func TestReadFilesAsPeopleKeepThem(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(oneRun)
	if err != nil {
		t.Fatal(err)
	}
	const noise = "warning: no fabric\nBenchmarking on 4 cores\nBenchmark 1: sleep\nBenchmarkGemm\n"
	for name, text := range map[string]string{
		"CRLF":             strings.ReplaceAll(oneRun, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(oneRun, "\n", "\r"),
		"a progress bar":   strings.ReplaceAll(oneRun, "\nBenchmark", "\n 10%\r 20%\rBenchmark"),
		"byte-order mark":  "\uFEFF" + oneRun,
		"UTF-16":           utf16,
		"blank lines":      strings.ReplaceAll(oneRun, "\n", "\n\n"),
		"no last newline":  strings.TrimSpace(oneRun),
		"other output":     noise + strings.Replace(oneRun, "BenchmarkFFT", noise+"BenchmarkFFT", 1) + noise,
		"a very long line": strings.Repeat("x", 1<<20) + "\n" + oneRun,
	} {
		if got := mustRead(t, text); !reflect.DeepEqual(got, mustRead(t, oneRun)) {
			t.Errorf("%s: read %+v", name, got)
		}
	}
}

func TestReadAppendedRuns(t *testing.T) {
	second := "\uFEFFgoos: linux\n# blas = BLIS\nBenchmarkGemm/impl=blas/n=8 1 180 ns/op 5 GFLOP/s\nBenchmarkFFT/impl=fftw/n=9 1 50 ns/op\n"
	f := mustRead(t, oneRun+second)
	if !slices.Equal(f.Cases[0].Times, []float64{160, 170, 180}) || f.Cases[1].Timed() || f.Finished || len(f.Facts["blas"]) != 2 {
		t.Errorf("read %+v", f)
	}
}

func TestReadGoTestOutput(t *testing.T) {
	f := mustRead(t, "goos: linux\npkg: a\nBenchmarkX-2 \t 5\t 7.5 ns/op\t 9 MB/s\t 0 B/op\nPASS\nok  \ta\t1.2s\n"+
		"goos: linux\npkg: b\nBenchmarkX-2 \t 5\t 8 ns/op\npanic: oh\nFAIL\tb\t0.1s\n")
	if name := results.Names(f); len(f.Cases) != 2 || name(f.Cases[1].ID) != "b.X-2" || !f.Failed || !f.Finished {
		t.Errorf("read %+v", f)
	}
}

func TestReadRefusesDamage(t *testing.T) {
	for line, want := range map[string]string{
		"BenchmarkX 1 0 ns/op":      "is 0 ns/op",
		"BenchmarkX 1 NaN ns/op":    "is NaN ns/op",
		"BenchmarkX 1 -3 ns/op":     "is -3 ns/op",
		"BenchmarkX 1 +Inf ns/op":   "is +Inf ns/op",
		"BenchmarkX 1 1,5 ns/op":    "damaged",
		"BenchmarkX 1 15":           "damaged",
		"BenchmarkX 0 15 ns/op":     "damaged",
		"BenchmarkX/impl=go/ty":     "damaged",
		"BenchmarkX 1 15 ns/op 3.2": "damaged",
		"# format = 2":              "newer hpcbench",
		"cpu: Another":              "two machines",
	} {
		_, err := results.Read(strings.NewReader("cpu: One\n# format = 1\n"+line+"\nPASS\n"), "f.txt")
		if err == nil || !strings.HasPrefix(err.Error(), "f.txt:3: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want %q at f.txt:3", line, err, want)
		}
	}
}

func TestReadStatesItsLimit(t *testing.T) {
	const want = "f.txt:2: the line is too long; the limit is 16 MiB"
	_, err := results.Read(strings.NewReader("cpu: One\n"+strings.Repeat("x", 16<<20)+"\nPASS\n"), "f.txt")
	if err == nil || err.Error() != want {
		t.Errorf("error %v, want %q", err, want)
	}
}

func TestReadFileRefusesNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "f.txt")
	if _, err := results.ReadFile(path); err == nil || !strings.Contains(err.Error(), path) {
		t.Errorf("a missing file: %v", err)
	}
	if err := os.WriteFile(path, []byte("PASS\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := results.ReadFile(path); err == nil || !strings.Contains(err.Error(), "empty") {
		t.Errorf("an empty file: %v", err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(oneRun)
	f.Add(goTest)
	f.Add(googleJSON)
	f.Add(osuLatency)
	f.Add(ncclLog)
	f.Add("BenchmarkX 1 1e-9 sec/op 3 B/s\nBenchmarkX 1 2 ns/op\nBenchmarkX 1 2 ns/op 3 B/s\n")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := results.Read(strings.NewReader(text), "f.txt")
		if err != nil {
			return
		}
		for _, c := range file.Cases {
			bad := slices.ContainsFunc(c.Times, func(x float64) bool { return !(x > 0) || math.IsInf(x, 0) })
			if bad || c.Failed && c.Measured() || c.Rate().Unit != "" && len(c.Rate().Values) != len(c.Times) {
				t.Errorf("read %+v", c)
			}
		}
	})
}

// FuzzProvenance holds that a value comes back as it went in, on one line, and
// can forge no case, no other fact and no end of the run.
func FuzzProvenance(f *testing.F) {
	for _, value := range []string{"OpenBLAS 0.3.21, kernel Zen", "a = b", "x\nPASS", "x\r\nBenchmarkX 1 1 ns/op",
		"--- FAIL: BenchmarkX", "x\u2028cpu: Another", "\uFEFF", " ", "\xff\xfe"} {
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, value string) {
		w := results.NewWriter("Some CPU")
		w.Fact("label", value)
		file := mustRead(t, w.String())
		if want := strings.Join(strings.Fields(value), " "); file.Fact("label") != want {
			t.Errorf("label %q, want %q", file.Fact("label"), want)
		}
		delete(file.Facts, "label")
		if bare := mustRead(t, results.NewWriter("Some CPU").String()); !reflect.DeepEqual(file, bare) {
			t.Errorf("read %+v, want %+v", file, bare)
		}

		// The same text, as a damaged file might hold it.
		file, err := results.Read(strings.NewReader("# "+value), "f.txt")
		if err != nil {
			return
		}
		for key, values := range file.Facts {
			if key == "" || strings.ContainsAny(key, " =\n") || slices.Contains(values, "") {
				t.Errorf("read the fact %q = %q", key, values)
			}
		}
	})
}
