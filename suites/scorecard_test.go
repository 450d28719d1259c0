package suites_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/suites"
)

// timedCases returns the cases of the standard run on a machine.
func timedCases(t *testing.T, m bench.Machine) []sweep.Item {
	t.Helper()
	catalog, err := sweep.NewCatalog(suites.All(), sweep.Libraries{})
	if err != nil {
		t.Fatal(err)
	}
	selected, err := catalog.Select(sweep.Selection{Suites: []string{"all"}, Preset: bench.Standard, Machine: m, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	return slices.Collect(selected.All())
}

// isFigureCase reports whether a case has a name of a figure.
func isFigureCase(item sweep.Item, name string) bool {
	parts := strings.Split(name, "/")
	spelled := item.Values()
	for _, part := range parts[1:] {
		axis, value, _ := strings.Cut(part, "=")
		if value != "*" && spelled[axis] != value {
			return false
		}
		delete(spelled, axis)
	}
	return item.Suite() == parts[0] && len(spelled) == 0
}

func footprintOf(item sweep.Item) float64 {
	spelled := item.Values()
	recorded := bench.RecordedCase{Suite: item.Suite(), Get: func(axis string) string { return spelled[axis] }}
	if work := item.Def.Work(item.Case); work.Unit == "B/s" {
		recorded.Bytes = work.Amount
	}
	return suites.Scorecard().Footprint(recorded)
}

func TestTheStandardRunFillsTheScorecard(t *testing.T) {
	for _, m := range []bench.Machine{benchtest.Laptop, benchtest.Node, benchtest.Cluster} {
		items := timedCases(t, m)
		for _, figure := range suites.Scorecard().Figures {
			found := false
			largestOnCPU := 0.0
			for _, item := range items {
				if !isFigureCase(item, figure.Cases[0]) {
					continue
				}
				found = true
				if !item.Target.Impl.GPU {
					largestOnCPU = max(largestOnCPU, footprintOf(item))
				}
			}
			needsHosts := strings.Contains(figure.Cases[0], "nodes=2")
			if !found && (m.Hosts > 1 || !needsHosts) {
				t.Errorf("%+v has no case of %s", m, figure.Name)
			}
			if figure.OutOfCache && largestOnCPU <= float64(m.Cache) {
				t.Errorf("%+v takes %s in cache, on %.0f bytes", m, figure.Name, largestOnCPU)
			}
		}
	}
}
