package harness

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
)

func TestLargeCasesShareOneJob(t *testing.T) {
	laptop := bench.Machine{Cores: 2, Hosts: 1, Ranks: 2}
	cluster := bench.Machine{Cores: 128, Hosts: 8, Ranks: 1024}
	placed := []bench.Sweep{"ranks=2", "ranks=2/nodes=2", "ranks=128", "ranks=8/nodes=8", "ranks=1024/nodes=8"}
	for _, c := range []struct {
		layout layout
		sweeps []bench.Sweep
		want   []string // each job, with its number of cases
	}{
		{layout{machine: laptop}, []bench.Sweep{"ranks=2,5,7,17,8"}, []string{"ranks=2/nodes=1:1", "ranks=5/nodes=1:1", "ranks=17/nodes=1:3"}},
		{layout{machine: laptop}, []bench.Sweep{"ranks=2/nodes=1,2"}, []string{"ranks=2/nodes=1:2"}},
		{layout{machine: cluster, timed: true}, placed, []string{"ranks=2/nodes=1:1", "ranks=1024/nodes=8:3", "ranks=128/nodes=1:1"}},
		{layout{machine: cluster}, placed, []string{"ranks=2/nodes=1:1", "ranks=1024/nodes=8:4"}},
		{layout{machine: cluster}, []bench.Sweep{"ranks=200", "ranks=3/nodes=3"}, []string{"ranks=300/nodes=3:2"}},
		{layout{machine: cluster, exact: true}, []bench.Sweep{"ranks=8,256"}, []string{"ranks=8/nodes=1:1", "ranks=256/nodes=2:1"}},
	} {
		var sweeps []bench.Sweep
		for _, s := range c.sweeps {
			sweeps = append(sweeps, "type=a/n=1/"+s)
		}
		var got []string
		for _, q := range c.layout.queues(resultsOf(t, toyCatalog(t).Bindings[1], sweeps...)) {
			got = append(got, fmt.Sprintf("%v:%d", q.job, len(q.results)))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%v on %+v: got %v, want %v", c.sweeps, c.layout, got, c.want)
		}
	}
}

func TestALargeCaseTakesSixRoundsAndVerifiesAsManyCalls(t *testing.T) {
	schedule := Schedule{Rounds: 10, SparesLarge: true}
	results := resultsOf(t, toyCatalog(t).Bindings[1], "type=a/n=1,1G", "type=a/n=1/nodes=2")
	for i, want := range []int{10, 6, 6} {
		r := results[i]
		calls := 0
		for round := range schedule.Rounds {
			if schedule.includes(round, r.Item) {
				calls += schedule.calls(r)
				r.Samples = slices.Grow(r.Samples, 1)[:len(r.Samples)+1]
			}
		}
		if len(r.Samples) != want || calls < verifiedCalls || !schedule.includes(0, r.Item) {
			t.Errorf("%s: %d rounds and %d calls", r.Name, len(r.Samples), calls)
		}
	}
}

func TestAForecastLearnsFromTheFinishedCases(t *testing.T) {
	results := resultsOf(t, toyCatalog(t).Bindings[0], "type=a,b/n=1..2^39")
	run := runner{forecast: newForecast()}
	f := run.forecast
	f.model = func(sweep.Item) float64 { return 1 }
	f.plan(run.expectedOf(results, func(sweep.Item) int { return 1 }))
	for _, r := range results[:40] {
		f.finish(r.Item, f.since.Add(5*time.Second))
	}
	if left, _ := f.left(); left < 180*time.Second || left > 200*time.Second {
		t.Errorf("%v left for 40 cases that take 5 s each", left)
	}
}
