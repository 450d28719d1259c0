package report_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
	"github.com/hpcbench/hpcbench/internal/report"
	"github.com/hpcbench/hpcbench/suites"
)

// sampled returns the result of a case that took some nanoseconds in each round.
func sampled(t *testing.T, name, host string, times ...float64) *harness.Result {
	t.Helper()
	catalog, err := sweep.NewCatalog(suites.All(), sweep.Libraries{})
	if err != nil {
		t.Fatal(err)
	}
	items, err := catalog.Resolve(name)
	if err != nil {
		t.Fatal(err)
	}
	r := &harness.Result{Item: items[0], Name: items[0].Name(), Host: host, Verdict: worker.Verdict{Status: worker.Pass}}
	for _, time := range times {
		r.Samples = append(r.Samples, worker.Sample{Iterations: 1, Nanoseconds: time})
	}
	return r
}

// expectTimings holds the words of the tables to some that must be there, and some that must not.
func expectTimings(t *testing.T, o *harness.Outcome, present, absent []string) {
	t.Helper()
	var text strings.Builder
	if err := report.Timings(&text, o); err != nil {
		t.Fatal(err)
	}
	words := strings.Join(strings.Fields(text.String()), " ")
	for _, want := range present {
		if !strings.Contains(words, want) {
			t.Errorf("want %q in\n%s", want, &text)
		}
	}
	for _, unwanted := range absent {
		if strings.Contains(words, unwanted) {
			t.Errorf("want no %q in\n%s", unwanted, &text)
		}
	}
}

func TestTheCeilingIsTheBestCopyOfTheDevice(t *testing.T) {
	// This scan moves as many bytes as this copy.
	scan := func(impl, rest string, time float64) *harness.Result {
		return sampled(t, "Scan/impl="+impl+"/kind=inclusive/op=sum/type=i32/n=1024"+rest, "", time)
	}
	copying := func(impl, rest string, time float64) *harness.Result {
		return sampled(t, "Vector/impl="+impl+"/op=copy/type=u32/n=1024"+rest, "", time)
	}
	copies := []*harness.Result{
		copying("ref", "", 1600), copying("go", "", 200), copying("thrust-omp", "/threads=1", 100),
		copying("thrust", "", 20), copying("cub", "", 10), copying("cub", "/copies=on", 3000),
	}
	for _, c := range []struct {
		name   string
		scan   *harness.Result
		copies []*harness.Result
		want   string
	}{
		{"the oracle", scan("ref", "", 1000), copies, " 10% of copy"},
		{"the CPU", scan("go", "", 400), copies, " 25% of copy"},
		{"the GPU", scan("thrust", "", 25), copies, " 40% of copy"},
		{"with copies", scan("thrust", "/copies=on", 4000), copies, " 75% of copy"},
		{"only the oracle's copy", scan("ref", "", 1000), copies[:1], ""},
		{"only a copy on fewer threads", scan("go", "", 50), copies[2:3], ""},
		{"only another device's copy", scan("go", "", 50), copies[4:5], ""},
		{"ranks", scan("mpi", "/ranks=2", 50), copies[1:2], ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			o := &harness.Outcome{Results: append([]*harness.Result{c.scan}, c.copies...)}
			if c.want == "" {
				expectTimings(t, o, nil, []string{"% of copy"})
			} else {
				expectTimings(t, o, []string{c.want}, nil)
			}
		})
	}
}

const gemmCase = "Gemm/impl=blas/type=f64/n=16"

func TestEachNodeShowsATimeThatAHostHad(t *testing.T) {
	o := &harness.Outcome{}
	for _, host := range []struct {
		name string
		time float64
	}{{"a", 900}, {"b", 100}, {"c", 200}, {"d", 400}} {
		o.Hosts = append(o.Hosts, harness.Host{Name: host.name})
		o.Results = append(o.Results, sampled(t, gemmCase, host.name, host.time, host.time, host.time))
	}
	expectTimings(t, o, []string{"200.0ns ~0%", "median host"}, []string{"95% interval"})

	o.Results[0].Status = worker.Fail
	o.Results[0].Samples = nil
	expectTimings(t, o, []string{"FAIL"}, []string{"0ns"})
}

func TestOnlyAnIntervalIsCalledOne(t *testing.T) {
	for _, c := range []struct {
		times           []float64
		present, absent []string
	}{
		{[]float64{100}, []string{"100.0ns"}, []string{"±", "~", "95% interval"}},
		{[]float64{90, 100, 104}, []string{"100.0ns ~10%", "range"}, []string{"±", "95% interval"}},
		{[]float64{98, 99, 100, 100, 101, 103}, []string{"100.0ns ±3%", "95% interval"}, []string{"~", "noisy"}},
		{[]float64{98, 99, 100, 100, 101, 36703}, []string{"100.0ns noisy"}, []string{"36603"}},
		{[]float64{99, 100, 36703}, []string{"100.0ns noisy"}, []string{"36603"}},
	} {
		o := &harness.Outcome{Results: []*harness.Result{sampled(t, gemmCase, "", c.times...)}}
		expectTimings(t, o, c.present, c.absent)
	}
}

func TestASerialLibraryIsMarked(t *testing.T) {
	o := &harness.Outcome{
		Results:   []*harness.Result{sampled(t, gemmCase, "", 100)},
		Libraries: []harness.Library{{Label: "blas", Info: bench.Info{Version: "OpenBLAS 0.3.21", Kernel: "Zen"}}},
	}
	expectTimings(t, o, nil, []string{"serial"})
	o.Libraries[0].Kernel = "Zen, serial"
	expectTimings(t, o, []string{"serial"}, nil)
}

func TestANarrowTerminalKeepsARowTogether(t *testing.T) {
	o := &harness.Outcome{}
	for _, n := range []string{"64", "128"} {
		for _, impl := range []string{"ref", "go", "thrust-omp", "thrust-tbb", "thrust", "cub"} {
			o.Results = append(o.Results, sampled(t, "Sort/impl="+impl+"/type=u32/n="+n, "", 100, 101, 102))
		}
	}
	for _, width := range []int{60, 80, 132} {
		t.Setenv("COLUMNS", strconv.Itoa(width))
		var text strings.Builder
		if err := report.Timings(&text, o); err != nil {
			t.Fatal(err)
		}
		first, second, _ := strings.Cut(text.String(), "n=128")
		tooWide := slices.ContainsFunc(strings.Split(text.String(), "\n"), func(line string) bool { return utf8.RuneCountInString(line) > width })
		if tooWide || strings.Count(first, "101.0ns") != 6 || strings.Count(second, "101.0ns") != 6 {
			t.Errorf("at %d columns:\n%s", width, &text)
		}
	}
}

func TestTheShareThatOverlapsIsShown(t *testing.T) {
	const name = "Transfer/impl=mpi/call=alltoall/n=65536/ranks=2/mode="
	alone := sampled(t, name+"nonblocking", "", 1000)
	for time, want := range map[float64]string{250: " 75% overlaps", 1100: " 0% overlaps"} {
		exposed := sampled(t, name+"overlapped", "", time)
		expectTimings(t, &harness.Outcome{Results: []*harness.Result{alone, exposed}}, []string{want}, nil)
		expectTimings(t, &harness.Outcome{Results: []*harness.Result{exposed}}, nil, []string{"overlaps"})
	}
}
