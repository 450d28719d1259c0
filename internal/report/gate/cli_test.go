package gate_test

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hpcbench/hpcbench/internal/report"
	"github.com/hpcbench/hpcbench/internal/report/results"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
)

const oldFile, newFile = "testdata/old.txt", "testdata/new.txt"

func gate(t *testing.T, status int, args ...string) benchtest.Result {
	t.Helper()
	r := benchtest.Hpcbench(t, nil, append([]string{"gate"}, args...)...)
	if r.Status != status {
		t.Fatalf("gate %q: want status %d, got %v", args, status, r)
	}
	return r
}

func write(t testing.TB, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

type record struct {
	Name, Status, Verdict string
	Detail                string
	Old                   float64 `json:"old_ns"`
	New                   float64 `json:"new_ns"`
	Change                float64
	Samples               int `json:"new_samples"`
}

func records(t *testing.T, r benchtest.Result) map[string]record {
	t.Helper()
	all := map[string]record{}
	for line := range strings.Lines(r.Stdout) {
		var one record
		if err := json.Unmarshal([]byte(line), &one); err != nil {
			t.Fatal(err)
		}
		all[one.Name] = one
	}
	return all
}

func TestReports(t *testing.T) {
	for format, golden := range map[string]string{"table": "gate.txt", "markdown": "gate.md", "json": "gate.jsonl", "junit": "gate.xml"} {
		out := gate(t, 1, oldFile, newFile, "--format", format, "--threshold", "Sort/dist=uniform=20%").Stdout
		benchtest.Golden(t, filepath.Join("testdata", golden), out)
		for line := range strings.Lines(out) {
			if format == "table" && utf8.RuneCountInString(line) > report.Width+1 {
				t.Errorf("too wide: %s", line)
			}
		}
		var counts struct {
			Failures int `xml:"failures,attr"`
		}
		if format == "junit" && (xml.Unmarshal([]byte(out), &counts) != nil || counts.Failures != 4) {
			t.Errorf("want 4 failures in\n%s", out)
		}
	}
	gate(t, 0, oldFile, oldFile)
}

func TestRefusals(t *testing.T) {
	dir := t.TempDir()
	empty := write(t, dir+"/empty.txt", "")
	zero := write(t, dir+"/zero.txt", "\nBenchmarkX 1 0 ns/op\nPASS\n")
	const sound = "echo BenchmarkX 1 1 ns/op"
	for want, args := range map[string][]string{
		"no such file":                       {oldFile, dir + "/absent.txt"},
		"empty.txt is empty":                 {empty, newFile},
		"zero.txt:2: the time of X is 0":     {oldFile, zero},
		"is a directory":                     {oldFile, dir},
		"either two results files":           {oldFile},
		"both of --old":                      {"--old", sound},
		"--budget and --save are for":        {oldFile, newFile, "--budget", "1s"},
		"--budget must be positive":          {"--old", sound, "--new", sound, "--budget", "0s"},
		`bad threshold "5"`:                  {oldFile, newFile, "--threshold", "5"},
		"exit status 3":                      {"--old", sound, "--new", sound + "; exit 3"},
		"the cause":                          {"--old", "echo the cause >&2; false", "--new", sound},
		"printed no benchmark results":       {"--old", sound, "--new", "echo hello"},
		"the new command was cut short":      {"--old", sound, "--new", "echo '# format = 1';" + sound},
		"the output of the new command:1":    {"--old", sound, "--new", "echo BenchmarkX 1 NaN ns/op"},
		"different hardware":                 {"--old", "echo cpu: A;" + sound, "--new", "echo cpu: B;" + sound},
		"ended before the first round did":   {"--old", "sleep 100", "--new", "sleep 100", "--budget", "50ms"},
		"the new command have no case in co": {"--old", sound, "--new", "echo BenchmarkY 1 1 ns/op"},
	} {
		if r := gate(t, 2, args...); !strings.Contains(r.Stderr, want) || r.Stdout != "" {
			t.Errorf("want %q, got %v", want, r)
		}
	}
}

// benchstat returns the rows of its table of times: name, old, interval, new, interval, change, p.
func benchstat(t *testing.T, files ...string) (rows [][]string) {
	t.Helper()
	r := benchtest.Command(t, nil, "go", append([]string{"tool", "benchstat", "-format", "csv", "-filter", ".unit:sec/op"}, files...)...)
	table := csv.NewReader(strings.NewReader(r.Stdout))
	table.FieldsPerRecord = -1
	all, err := table.ReadAll()
	if err != nil || r.Status != 0 {
		t.Fatal(err, r)
	}
	for _, row := range all {
		if len(row) == 7 && row[0] != "" && row[0] != "geomean" && row[1] != "" && row[3] != "" {
			rows = append(rows, row)
		}
	}
	return rows
}

func TestMediansAndChangesAreBenchstats(t *testing.T) {
	benchtest.Slow(t)
	ours := records(t, gate(t, 1, oldFile, newFile, "--format", "json"))
	theirs := benchstat(t, oldFile, newFile)
	if len(theirs) < 6 {
		t.Fatalf("benchstat gave %q", theirs)
	}
	for _, row := range theirs {
		r := ours[row[0]]
		for text, ns := range map[string]float64{row[1]: r.Old, row[3]: r.New} {
			if seconds, _ := strconv.ParseFloat(text, 64); !(math.Abs(seconds*1e9/ns-1) < 1e-9) {
				t.Errorf("benchstat has %q, the gate %+v", row, r)
			}
		}
		change := fmt.Sprintf("%+.2f%%", 100*r.Change)
		significant := row[5] != "~"
		if significant && row[5] != change || !significant && r.Verdict == "regression" {
			t.Errorf("benchstat has %q, the gate %+v", row, r)
		}
	}
}

func TestAnyCommandWorks(t *testing.T) {
	benchtest.Slow(t)
	dir := t.TempDir()
	const both = "echo warning: on $$; echo BenchmarkA 1 100 ns/op; echo BenchmarkB 1 "
	got := records(t, gate(t, 1, "--old", both+"100 ns/op", "--new", both+"110 ns/op", "--format", "json", "--save", dir))
	if got["A"].Verdict != "pass" || got["B"].Verdict != "regression" {
		t.Errorf("verdicts %+v", got)
	}
	if rows := benchstat(t, dir+"/old.txt", dir+"/new.txt"); len(rows) != 2 || rows[1][5] != "+10.00%" {
		t.Errorf("benchstat reads the samples as %q", rows)
	}
	// A gate that fails in its first round leaves the saved samples alone.
	gate(t, 2, "--old", both+"100 ns/op", "--new", "false", "--save", dir)
	gate(t, 1, dir+"/old.txt", dir+"/new.txt")
	gate(t, 0, "--old", both+"100 ns/op", "--new", both+"110 ns/op", "--threshold", "B=15%")
	gate(t, 1, "--old", both+"100 ns/op", "--new", both+"100 ns/op; echo --- FAIL: BenchmarkB; exit 1")
}

// The times are replaced, so that the outcome does not depend on this machine.
func TestHpcbenchSamplesTheUndecidedCasesOnly(t *testing.T) {
	benchtest.Slow(t)
	const steady, slowed = "Scan/impl=go/op=sum/type=u32/n=64", "Scan/impl=go/op=sum/type=u32/n=65"
	dir := t.TempDir()
	run := fmt.Sprintf(`'%s' run --case %s --case %s | sed -E 's,[0-9.]+ ns/op.*,100 ns/op,`, benchtest.Binary(t), steady, slowed)
	got := records(t, gate(t, 1, "--old", run+"'", "--new", run+"; /n=65/s,100 ns,200 ns,'", "--format", "json", "--save", dir))
	if a, b := got[steady], got[slowed]; a.Verdict != "pass" || b.Verdict != "regression" || a.Samples <= b.Samples {
		t.Errorf("verdicts %+v", got)
	}
	saved, err := results.ReadFile(dir + "/new.txt")
	if err != nil || saved.Fact("cpu") == "" || len(saved.Find(results.ID{Name: slowed}).Times) != got[slowed].Samples {
		t.Errorf("saved %+v, %v", saved, err)
	}
}

// BenchmarkLargeFiles times whole commands on two files of 20,000 cases with 20 samples each.
func BenchmarkLargeFiles(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	var files []string
	for _, name := range []string{"old.txt", "new.txt"} {
		w := results.NewWriter("Some CPU")
		for i := range 20_000 {
			n := 1 + i/20
			name := fmt.Sprintf("%s/impl=%s/type=%s/n=%d", []string{"Sort", "Scan", "Reduce", "Gemm", "FFT"}[i%5],
				[]string{"go", "vendor"}[i/5%2], []string{"f32", "f64"}[i/10%2], n)
			for range 20 {
				time := float64(100+n) * (1 + 0.02*random.Float64())
				w.Sample(results.Sample{Name: name, Iterations: 1000, Nanoseconds: time, Rate: 8e9 * float64(n) / time, Unit: "B/s"})
			}
		}
		w.Finish(false)
		files = append(files, write(b, filepath.Join(b.TempDir(), name), w.String()))
	}
	binary := benchtest.Binary(b)
	for _, pair := range []string{"gate/table", "gate/json", "gate/junit", "compare/table", "compare/markdown", "compare/csv", "compare/html"} {
		command, format, _ := strings.Cut(pair, "/")
		b.Run(pair, func(b *testing.B) {
			for b.Loop() {
				if r := benchtest.Command(b, nil, binary, command, "--format", format, files[0], files[1]); r.Status != 0 {
					b.Fatalf("status %d: %s", r.Status, r.Stderr)
				}
			}
		})
	}
}
