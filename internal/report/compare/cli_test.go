package compare_test

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
)

// The times in these files are made up.
const runs, first, second = "testdata/runs", "testdata/runs/a.txt", "testdata/runs/b.txt"

func run(t *testing.T, args ...string) string {
	t.Helper()
	r := benchtest.Hpcbench(t, nil, append([]string{"compare"}, args...)...)
	if r.Status != 0 {
		t.Fatalf("compare %q: %v", args, r)
	}
	return r.Stdout
}

func write(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func table(t *testing.T, args ...string) [][]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(run(t, append(args, "--format", "csv")...))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func TestReports(t *testing.T) {
	t.Setenv("COLUMNS", "")
	for golden, args := range map[string][]string{
		"machines.txt": {runs},
		"machines.md":  {runs, "--format", "markdown"},
		"machines.csv": {runs, "--format", "csv"},
		"one.txt":      {first},
		"impls.txt":    {runs, "--by", "impl", "--suite", "gemm"},
	} {
		benchtest.Golden(t, filepath.Join("testdata", golden), run(t, args...))
	}
}

func TestRatiosAndMeansAreOverTheCommonCases(t *testing.T) {
	a := write(t, "a.txt", "BenchmarkS/impl=x/n=1 1 8 ns/op\nBenchmarkS/impl=x/n=2 1 2 ns/op\nBenchmarkS/impl=x/n=3 1 999 ns/op\nPASS\n")
	b := write(t, "b.txt", "BenchmarkS/impl=x/n=1 1 1 ns/op\nBenchmarkS/impl=x/n=2 1 4 ns/op\nPASS\n")
	const want = `case,unit,best,a,a low,a high,a ratio,b,b low,b high,b ratio
S/impl=x/n=1,ns/op,b,8,,,1,1,,,8
S/impl=x/n=2,ns/op,a,2,,,1,4,,,0.5
S/impl=x/n=3,ns/op,,999,,,1,,,,
S geomean,ns/op,b,4,,,1,2,,,2
`
	if got := run(t, a, b, "--format", "csv"); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestRatesAgreeWithRatiosAndAJobNarrowsNoMean(t *testing.T) {
	path := write(t, "a.txt", `BenchmarkS/impl=mpi/n=1/ranks=2 1 1 ns/op 12 B/s
BenchmarkS/impl=go/n=1 1 2 ns/op 6 B/s
BenchmarkS/impl=go/n=1 1 6 ns/op 2 B/s
BenchmarkS/impl=go/n=2 1 4 ns/op 3 B/s
BenchmarkS/impl=lib/n=1 1 12 ns/op 1 B/s
BenchmarkS/impl=lib/n=2 1 3 ns/op 4 B/s
`)
	rows := table(t, path)
	first := strings.Join(rows[1], ",")
	mean := strings.Join(rows[3], ",")
	if first != "S/n=1,B/s,mpi ranks=2,3,,,1,1,,,0.3333333,12,,,4" || mean != "S geomean,B/s,go,3,,,1,2,,,0.6666667,,,," {
		t.Errorf("rows %q", rows)
	}
}

func TestSelection(t *testing.T) {
	for flags, want := range map[string][]string{
		"--suite gemm --impl go --set n=128,1K":  {"Gemm/impl=go/type=f64/n=128", "Gemm/impl=go/type=f64/n=1024"},
		"--suite sort --set dist=few":            {"Sort/impl=go/type=u32/n=1048576/dist=few"},
		"--impl mpi --set ranks=4":               {"Sort/impl=mpi/type=u32/n=1048576/ranks=4"},
		"--case Gemm/n=1K/type=f64/trans=nn":     {"Gemm/impl=go/type=f64/n=1024", "Gemm/impl=blas/type=f64/n=1024"},
		"--case Sort/impl=go/type=u32/n=1048576": {"Sort/impl=go/type=u32/n=1048576"},
	} {
		var names []string
		for _, row := range table(t, append(strings.Fields(flags), runs, "--by", "machine")...)[1:] {
			if !strings.HasSuffix(row[0], " geomean") {
				names = append(names, row[0])
			}
		}
		if !slices.Equal(names, want) {
			t.Errorf("%s selects %q", flags, names)
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, args := range map[string][]string{
		"needs a results file":             {},
		"absent.txt: no such file":         {"x=absent.txt"},
		"holds no results files":           {t.TempDir()},
		"bad.txt:1: damaged":               {write(t, "bad.txt", "BenchmarkX 1 2\n")},
		`no suite "fft"; choose from`:      {runs, "--suite", "fft"},
		`no implementation "mkl"`:          {runs, "--impl", "mkl"},
		`no axis "size"`:                   {runs, "--set", "size=1"},
		"the selection holds no case":      {runs, "--set", "n=7"},
		"has only one":                     {"--history", first},
		"--history has none":               {"--history", runs, "--by", "impl"},
		"match no case of hpcbench":        {write(t, "a.log", "# OSU MPI Multi-threaded Latency Test\n# Size Latency (us)\n8 2.00\n")},
		"choose from table, markdown, csv": {runs, "--format", "pdf"},
	} {
		if r := benchtest.Hpcbench(t, nil, append([]string{"compare"}, args...)...); r.Status != 2 || !strings.Contains(r.Stderr, want) || r.Stdout != "" {
			t.Errorf("want %q, got %v", want, r)
		}
	}
}

func TestTablesFitTheTerminal(t *testing.T) {
	inputs := [][]string{madeUpFiles(t, 1), madeUpFiles(t, 6), append(madeUpFiles(t, 2), "--by", "impl"), append(historyFiles(t), "--history")}
	for _, width := range []int{60, 80, 200} {
		t.Setenv("COLUMNS", strconv.Itoa(width))
		for _, args := range inputs {
			out := run(t, args...)
			for line := range strings.SplitSeq(out, "\n") {
				if utf8.RuneCountInString(line) > width {
					t.Fatalf("wider than %d: %s", width, line)
				}
			}
			if n := strings.Count(out, "geomean of"); n > len(madeUpCurves)+2 {
				t.Errorf("at %d columns the tables are in %d parts", width, n)
			}
		}
	}
}

func TestARowsContendersStayTogether(t *testing.T) {
	var args []string
	for i := range 7 {
		args = append(args, fmt.Sprintf("m%d=%s", i, write(t, "a.txt", lines("impl=go/n=1", 10, 11)+lines("impl=go/n=2", 20, 22))))
	}
	for _, width := range []string{"50", "200"} {
		t.Setenv("COLUMNS", width)
		out := run(t, args...)
		if strings.Count(out, "10.50") != 7 || strings.LastIndex(out, "10.50") > strings.Index(out, "21.00") {
			t.Error(out)
		}
	}
}

func TestAResultWithNoTimeIsListed(t *testing.T) {
	const untimed = "BenchmarkSize/impl=go/n=8 1 512 text-bytes 3 rows/s\n"
	for _, text := range []string{untimed, untimed + "BenchmarkSize/impl=go/n=9 1 5 ns/op\n"} {
		path := write(t, "a.txt", text+"PASS\n")
		for _, format := range []string{"table", "markdown", "csv", "html"} {
			wantTexts(t, run(t, path, "b="+path, "--format", format), "no time")
		}
	}
}

// markupLabel and markupRun put markup wherever a user's text can stand.
const (
	markupLabel = `=1+1|<i id="label">`
	markupRun   = "cpu: <i>|cpu\n" +
		"Benchmark=S|<i>/impl=<i>|x/type=</svg><i>/n=1 1 8 ns/op 1 <i>/s\n" +
		"Benchmark=S|<i>/impl=<i>|x/type=</svg><i>/n=2 1 9 ns/op 2 <i>/s\nPASS\n"
)

func TestMarkupStaysText(t *testing.T) {
	path := write(t, "run.txt", markupRun)
	args := []string{markupLabel + "=" + path, "plain=" + path, first}
	for _, format := range []string{"html", "markdown"} {
		if out := run(t, append(args, "--format", format)...); strings.Contains(out, "<i>") || strings.Contains(out, "<i ") || !strings.Contains(out, "&lt;i id=") {
			t.Errorf("%s:\n%s", format, out)
		}
	}
	bars := 0
	for line := range strings.Lines(run(t, append(args, "--format", "markdown")...)) {
		n := strings.Count(line, "|") - strings.Count(line, `\|`)
		if n > 0 && bars > 0 && n != bars {
			t.Errorf("a row has a cell too many: %s", line)
		}
		bars = n
	}
	rows := table(t, args...)
	if rows[0][3] != "'"+markupLabel || slices.ContainsFunc(slices.Concat(rows...), func(field string) bool { return strings.HasPrefix(field, "=") }) {
		t.Errorf("CSV: %q", rows)
	}
}
