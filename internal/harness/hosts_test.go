package harness

import (
	"slices"
	"testing"

	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

func TestASlowHostIsNamedOnlyFromSeveralSamples(t *testing.T) {
	for rounds, named := range map[int]bool{1: false, 2: false, 3: true} {
		o := &Outcome{Hosts: []Host{{Name: "slow"}, {Name: "usual"}}}
		for host, time := range map[string]float64{"slow": 20, "usual": 10} {
			o.Results = append(o.Results, &Result{Name: "Toy", Host: host, Samples: slices.Repeat([]worker.Sample{{Nanoseconds: time}}, rounds)})
		}
		o.judgeHosts()
		if got := len(o.Hosts[0].Slow) > 0; got != named || o.Hosts[1].Slow != nil {
			t.Errorf("after %d rounds: %+v", rounds, o.Hosts)
		}
	}
}
