package compare_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
)

func TestHistoryNamesTheCommit(t *testing.T) {
	args := append(historyFiles(t), "--history")
	rows := table(t, args...)
	if len(rows) != 3 || strings.Join(rows[0][:3], ",") != "case,at,change" {
		t.Fatalf("rows %q", rows)
	}
	for i, want := range []struct {
		name, at, kind, environment string
		change                      float64
	}{
		{"Creep", commitOf(0), "creep", "", math.Pow(1.01, 49) - 1},
		{"Step", commitOf(30), "step", "blas from 1.0 to 1.1", 0.2},
	} {
		row := rows[i+1]
		change, _ := strconv.ParseFloat(row[2], 64)
		if row[0] != want.name || row[1] != want.at || math.Abs(change-want.change) > 0.02 || row[3] != want.kind || row[7] != want.environment {
			t.Errorf("want %+v, got %q", want, row)
		}
	}
	wantTexts(t, run(t, args...), "Step at "+commitOf(30)[:12]+" (run 31)", "Changed in the environment: blas from 1.0 to 1.1.", "Creep from ", "Changed during the creep, at "+commitOf(30)[:12])
	if plots := strings.Count(run(t, append(args, "--format", "html")...), "<svg"); plots != 4 {
		t.Errorf("the page has %d plots of 4 series", plots)
	}
	wantTexts(t, run(t, append(args, "--suite", "steady")...), "No step or creep")
}

// historyFolder writes 12 runs, whose time doubles in the tenth. Their names sort in another order.
func historyFolder(t *testing.T, head func(run int) string) string {
	dir := t.TempDir()
	for run := 1; run <= 12; run++ {
		text := fmt.Sprintf("# date = 2026-03-%02dT00:00:00Z\n%sBenchmarkX 1 %d ns/op\nPASS\n", run, head(run), 100+100*(run/10))
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("run%d.txt", run)), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestRunsAreLabelledByWhatTellsThemApart(t *testing.T) {
	for want, head := range map[string]func(int) string{
		"c10":                  func(run int) string { return fmt.Sprintf("# commit = c%d\n# label = v%[1]d\n", run) },
		"v10":                  func(run int) string { return fmt.Sprintf("# commit = same\n# label = v%d\n", run) },
		"2026-03-10T00:00:00Z": func(int) string { return "# label = nightly\n" },
		"c3 (2)":               func(run int) string { return fmt.Sprintf("commit: c%d\n", run/3) },
	} {
		if rows := table(t, "--history", historyFolder(t, head)); len(rows) != 2 || rows[1][1] != want || rows[1][2] != "1.0000" {
			t.Errorf("want a step at %s, got %q", want, rows)
		}
	}
}

func TestHistoryWarnings(t *testing.T) {
	byName, _ := filepath.Glob(historyFolder(t, func(int) string { return "" }) + "/*")
	slices.Reverse(byName)
	wantTexts(t, markdown(t, append(byName, "--history")...), "See that the files are given oldest first")

	last := write(t, "last.txt", "cpu: Another\nBenchmarkSteady 1 150 ns/op\n--- FAIL: BenchmarkStep\nFAIL\n")
	wantTexts(t, markdown(t, append(historyFiles(t), last, "--history")...),
		"The last run stands out in 1 case, most of all in Steady (+", "last: 1 case failed", "different hardware",
		"Timed earlier, but not in the last run: 2 cases, such as Creep")
	wantTexts(t, markdown(t, first, second, "--history"), "from 6 runs on", "Without a test: ")
}

func TestFilesWithoutDatesAreOrderedByTheirNumbers(t *testing.T) {
	folder := func(name func(run int) string) string {
		dir := t.TempDir()
		for run := 1; run <= 12; run++ {
			text := fmt.Sprintf("BenchmarkX 1 %d ns/op\nPASS\n", 100+100*(run/7))
			if err := os.WriteFile(filepath.Join(dir, name(run)+".txt"), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		return dir
	}
	numbered := folder(func(run int) string { return fmt.Sprint("run", run) })
	if rows := table(t, "--history", "night="+numbered); len(rows) != 2 || rows[1][1] != "night run7" {
		t.Errorf("rows %q", rows)
	}
	asTheShellSorts, _ := filepath.Glob(numbered + "/*")
	wantTexts(t, markdown(t, append(asTheShellSorts, "--history")...), "Step at run7 (run 7)", "are taken in that of their numbers")

	hashed := folder(func(run int) string { return fmt.Sprintf("%08x", uint32(run)*0x9e3779b9) })
	if r := benchtest.Hpcbench(t, nil, "compare", "--history", hashed); r.Status != 2 || !strings.Contains(r.Stderr, "named by commits") {
		t.Error(r)
	}
}

// undatedFiles writes 12 runs, whose time doubles in the tenth, and returns them as a shell would.
func undatedFiles(t *testing.T, name func(run int) string) []string {
	dir := t.TempDir()
	for run := 1; run <= 12; run++ {
		text := fmt.Sprintf("commit: c%d\nBenchmarkX 1 %d ns/op\nPASS\n", run, 100+100*(run/10))
		if err := os.WriteFile(filepath.Join(dir, name(run)+".txt"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	paths, _ := filepath.Glob(dir + "/*")
	return paths
}

func TestAShellsOrderBlamesNoInnocentCommit(t *testing.T) {
	numbered := undatedFiles(t, func(run int) string { return fmt.Sprint("run", run) })
	if rows := table(t, append(numbered, "--history")...); len(rows) != 2 || rows[1][1] != "c10" {
		t.Errorf("want one step at c10, got %q", rows)
	}
	hashed := undatedFiles(t, func(run int) string { return fmt.Sprintf("%xab12cd3", run*7%16) })
	wantTexts(t, markdown(t, append(hashed, "--history")...), "the alphabetical order of their commits' hashes")
}
