package results_test

import (
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/report/results"
)

const goTest = "goos: linux\npkg: p\ncpu: Some CPU\n" +
	"BenchmarkSort-2   \t    1000\t      20.5 ns/op\t       3 allocs/op\n" +
	"Benchmark_parse/a=1-2   \t1000000000\t         7 ns/op\n" +
	"Benchmark_rows-2   \t    1000\t         9 rows\n" +
	"PASS\nok  \tp\t1.0s\n"

// events spells a text as go test -json does, with each line split behind its tabs.
func events(t *testing.T, pkg, text string) []string {
	t.Helper()
	var lines []string
	for _, piece := range regexp.MustCompile(`[^\t\n]*[\t\n]`).FindAllString(text, -1) {
		line, err := json.Marshal(map[string]string{"Action": "output", "Package": pkg, "Output": piece})
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, string(line)+"\n")
	}
	return lines
}

func TestReadGoTestAsPeopleHaveIt(t *testing.T) {
	each := func(prefix, text string) string {
		return regexp.MustCompile(`(?m)^(.)`).ReplaceAllString(text, prefix+"$1")
	}
	between := func(printed string) string { return strings.ReplaceAll(goTest, "-2   \t", "-2   \t"+printed) }
	before := func(printed string) string { return strings.ReplaceAll(goTest, "\nBench", "\n"+printed+"Bench") }
	asJSON := strings.Join(events(t, "p", between("loading\n")), "")
	want := mustRead(t, goTest)
	if len(want.Cases) != 3 {
		t.Fatalf("read %+v", want)
	}
	for name, text := range map[string]string{
		"lines between":       between("loading\nloaded 5 items\n"),
		"numbers between":     between("100 5 items\nstep 3 12.5 ns/op\n"),
		"a name between":      between("BenchmarkSort\nBenchmarkSort 100\nBenchmarkSort\tn=1\n"),
		"JSON between":        between(`{"Action":"load","context":{"id":1}}` + "\n"),
		"a panic that's over": between("panic: recovered\n"),
		"dots between":        between(".."),
		"dots before":         ".." + before(".."),
		"words before":        before("# setting up"),
		"a name before":       before("BenchmarkSort..."),
		"b.Log after":         strings.Replace(goTest, "PASS", "--- BENCH: Benchmark_rows-2\n    a_test.go:9: 10\t5 ns/op\nPASS", 1),
		"spaces for tabs":     strings.ReplaceAll(strings.Replace(goTest, "-2   \t", "-2   \tloading\n", 2), "\t", "    "),
		"colour":              strings.ReplaceAll(each("\x1b[1;32m", goTest), "\t", "\x1b[0m\t"),
		"GitHub":              each("2026-03-01T10:00:00.1234567Z ", between("loading\n")),
		"GitHub's client":     each("Benchmark\tRun it\t2026-03-01T10:00:00.1234567Z ", goTest),
		"GitLab":              each("2026-03-01T10:00:00.123456Z 01O ", goTest),
		"Jenkins":             each("[2026-03-01T10:00:00.123Z] ", goTest),
		"a clock":             each("10:00:00  ", goTest),
		"ts":                  each("Mar 01 10:00:00 ", goTest),
		"events":              asJSON,
		"events in a log":     each("2026-03-01T10:00:00.1234567Z ", asJSON),
	} {
		got, tidy, err := results.ReadTidy(strings.NewReader(text), "f.txt")
		if err != nil || !reflect.DeepEqual(got, want) || !reflect.DeepEqual(mustRead(t, string(tidy)), want) {
			t.Errorf("%s: read %+v, %v, and tidied it to\n%s", name, got, err, tidy)
		}
	}
}

// Printed text touches a count of iterations that fills its column.
func TestReadALongCountBehindPrintedText(t *testing.T) {
	f := mustRead(t, "BenchmarkX-2 \tloaded 5 items1000000000\t 7 ns/op\t 3 p99\t 0 B/op\nPASS\n")
	if got := f.Cases[0].Units(); !slices.Equal(got, []string{results.TimeUnit, "p99", "B/op"}) {
		t.Errorf("read the units %q", got)
	}
}

func TestReadEventsOfPackagesInTurn(t *testing.T) {
	p := events(t, "p", goTest)
	q := events(t, "q", strings.NewReplacer("pkg: p", "pkg: q", "20.5", "30.5").Replace(goTest))
	var mixed strings.Builder
	for i := range p {
		mixed.WriteString(p[i] + q[i])
	}
	f := mustRead(t, mixed.String())
	if got := f.Find(results.ID{Package: "q", Name: "Sort-2"}); len(f.Cases) != 6 || !slices.Equal(got.Times, []float64{30.5}) || !f.Finished {
		t.Errorf("read %+v", f)
	}
	if mustRead(t, strings.Join(slices.Concat(p[:7], q), "")).Finished {
		t.Error("a package that was cut short goes unnoticed")
	}
}

func TestReadACrash(t *testing.T) {
	for text, want := range map[string]string{
		"BenchmarkX-2   \tpanic: oh\n":                     "panic: oh",
		"BenchmarkX-2   \tloading\nfatal error: no room\n": "fatal error: no room",
		"BenchmarkX-2   \t   0\t NaN ns/op\npanic: oh\n":   "panic: oh",
		"BenchmarkX-2\npanic: oh\n":                        "panic: oh",
		"BenchmarkX-2   \tsignal: killed\n":                "signal: killed",
		"BenchmarkX-2   \texit status 3\n":                 "the process ended while it ran",
	} {
		f := mustRead(t, text+"\ngoroutine 7 [running]:\nFAIL\tp\t0.4s\nFAIL\n")
		if len(f.Cases) != 1 || !f.Cases[0].Failed || f.Cases[0].Reason != want || f.Broken != nil {
			t.Errorf("%q: read %+v", text, f)
		}
	}
}

func TestReadDropsNoResultInSilence(t *testing.T) {
	for text, want := range map[string]string{
		"    1000\t 5 ns/op":                             "f.txt:2: this result has no name",
		"marks-2 1000 5 ns/op":                           "f.txt:2: this result has no name",
		"BenchmarkX-2 1 5 ns/op\n    1000\t 5 ns/op":     "f.txt:3: this result has no name",
		"BenchmarkX-2 \tloading":                         "f.txt:3: BenchmarkX-2 starts before this line",
		"BenchmarkX-2 \tloading\nBenchmarkY \t1\t5 B/op": "f.txt:3: BenchmarkX-2 starts before this line",
		"BenchmarkX-2 \tloading\n 1000\t 5,5 ns/op":      "f.txt:3: damaged",
		"Benchmark_x 1000 5 ns/op 3":                     "f.txt:2: damaged",
		`{"Action":"output","Output":"BenchmarkX 1 5`:    "f.txt:2: damaged event",
		"Unit a better=lower\nUnit a better=higher":      "f.txt:3: the unit a has both",
		"Unit a better=less":                             "f.txt:2: the unit a has better=less",

		`{"benchmarks": [` + "\n" + `{"name": "a", "real_time": 1,5}]}`:        "f.txt:3: damaged record",
		`{"benchmarks": [{"real_time": 1}]}`:                                   "f.txt:2: this result has no name",
		`{"benchmarks": [{"name": "a", "cpu_time": 1}]}`:                       "a has no real_time",
		`{"benchmarks": [{"name": "a", "real_time": 1, "cpu_time": "1,5"}]}`:   `cpu_time of a is "1,5"`,
		`{"benchmarks": [{"name": "a", "real_time": 1, "time_unit": "h"}]}`:    `the time unit "h"`,
		`{"benchmarks": [{"name": "a", "real_time": NaN, "time_unit": "ns"}]}`: "is NaN ns/op",
	} {
		_, err := results.Read(strings.NewReader("cpu: One\n"+text+"\nPASS\n"), "f.txt")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want %q", text, err, want)
		}
	}
}

const googleJSON = `{"context": {"num_cpus": 4, "caches": [{"size": 32768}]}, "benchmarks": [
{"name": "a<b c>/8", "run_type": "iteration", "iterations": 9, "threads": 1, "real_time": 2, "cpu_time": 1e6, "time_unit": "us", "bytes_per_second": 8, "my hits": 3},
{"name": "a<b c>/8", "run_type": "iteration", "iterations": 9, "threads": 1, "real_time": 4, "cpu_time": 1, "time_unit": "s", "bytes_per_second": "9", "my hits": "3", "label": "42"},
{"name": "a<b c>/8_mean", "run_name": "a<b c>/8", "run_type": "aggregate", "aggregate_name": "mean", "real_time": 3, "time_unit": "s"},
{"name": "later", "run_name": "later", "skipped": true, "skip_message": "no GPU"}
]}
`

func TestReadGoogleBenchmark(t *testing.T) {
	f := mustRead(t, "Running ./bench\n"+googleJSON)
	want := []*results.Case{
		{ID: results.ID{Name: "a<b_c>/8"}, Times: []float64{2e3, 4e9}, Metrics: []results.Metric{
			{Unit: "B/s", Values: []float64{8, 9}}, {Unit: "cpu-sec/op", Values: []float64{1, 1}}, {Unit: "my_hits", Values: []float64{3, 3}}}},
		{ID: results.ID{Name: "later"}, Skipped: true, Reason: "no GPU"},
	}
	if results.DescribeUnit(results.CPUTimeUnit, f).Better != results.Lower {
		t.Error("the CPU time has no direction")
	}
	if !reflect.DeepEqual(f.Cases, want) || !f.Finished || f.Failed || f.Fact("cpu") != "caches of 32 KiB" {
		t.Errorf("read %+v, %+v", f, f.Cases[0])
	}
	for cut := len(googleJSON) - 2; cut > 0; cut-- {
		f, err := results.Read(strings.NewReader(googleJSON[:cut]), "f.txt")
		if err == nil && f.Finished {
			t.Fatalf("this counts as whole: %s", googleJSON[:cut])
		}
	}
}
