package reprotest

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/faults"
)

// TestTargets judges the rows that the other tests have written.
func TestTargets(t *testing.T) {
	Only(t)
	var lines []int
	var mutants, provedMutants, pairs int
	tried := map[string]bool{}
	for line := range strings.Lines(read(t, os.Getenv(Variable))) {
		var row Row
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			t.Fatal(err)
		}
		switch {
		case row.Fault != "":
			pairs++
			tried[row.Fault] = true
			if row.Flaw != "" {
				t.Errorf("%s: %s", row.Name, row.Flaw)
			}
		case row.Unsteady:
			t.Logf("%s does not fail alone and every time", row.Name)
			continue
		case row.Flaw != "":
			mutants++
			t.Logf("%s: %s", row.Name, row.Flaw)
		default:
			mutants++
			provedMutants++
		}
		lines = append(lines, row.Lines)
	}
	if mutants == 0 || pairs == 0 {
		t.Fatalf("there are rows of %d mutants and %d faults", mutants, pairs)
	}
	for _, f := range faults.All() {
		if !tried[f.Name] {
			t.Logf("%s does not show here", f.Name)
		}
	}
	slices.Sort(lines)
	median := lines[len(lines)/2]
	t.Logf("%d of %d mutants are proved; %d faults were tried, in %d programs; the median program has %d lines, and the longest %d",
		provedMutants, mutants, len(tried), pairs, median, lines[len(lines)-1])
	if 10*provedMutants < 9*mutants || median >= 60 {
		t.Error("want 9 of 10 mutants, and a median under 60 lines")
	}
}
