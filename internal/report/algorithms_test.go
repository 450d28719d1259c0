package report

import (
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

func TestAlgorithmsNamesTheFastestItsGainAndItsSetting(t *testing.T) {
	adapter := &bench.Adapter{Impl: &bench.Implementation{Name: "net"}, Collective: func(bench.Case) bench.Collective { return bench.Collective{Name: "bcast"} }}
	target := &sweep.Target{Label: "net", Impl: adapter.Impl, Algorithms: func() []bench.Algorithm {
		return []bench.Algorithm{
			{Collective: "bcast", Name: "ring", Settings: []string{"RULES=1", "BCAST=1"}},
			{Collective: "bcast", Name: "tree", Settings: []string{"RULES=1", "BCAST=2"}},
			{Collective: "bcast", Name: "wrong", Settings: []string{"RULES=1", "BCAST=3"}},
		}
	}}
	binding := sweep.Bind(&bench.Suite{Name: "Toy", Axes: []bench.Axis{bench.Count("n", "", 0)}}, adapter, target)
	// The samples of each case are its first time, and nine more that rise by 1 ns each.
	firstTimes := map[string]map[string]float64{
		"1": {"default": 100, "ring": 200, "tree": 300},
		"2": {"default": 1495.5, "ring": 995.5, "tree": 1200},
		"3": {"default": 101, "ring": 300, "tree": 100},
	}
	items, err := binding.Expand([]bench.Sweep{"n=1,2,3/algorithm=all"})
	if err != nil {
		t.Fatal(err)
	}
	o := &harness.Outcome{}
	for _, item := range items {
		r := &harness.Result{Item: item, Name: item.Name()}
		first, right := firstTimes[item.Get("n")][item.Case.Algorithm()]
		for i := 0; right && i < 10; i++ {
			r.Samples = append(r.Samples, worker.Sample{Nanoseconds: first + float64(i)})
		}
		o.Results = append(o.Results, r)
	}
	var text strings.Builder
	if err := Algorithms(&text, o); err != nil {
		t.Fatal(err)
	}
	got := strings.Join(strings.Fields(text.String()), " ")
	for _, want := range []string{
		"n=1 default 104.5ns 104.5ns nothing", "n=2 ring 1.000µs 1.500µs +50% ", "n=3 tree 104.5ns 105.5ns +1%?", "net bcast ring: RULES=1 BCAST=1",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, &text)
		}
	}
}
