package gemm

import (
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
)

// The work of a product grows faster than its memory, so fitting in memory is not enough.
func TestStandardCasesOnMPISuitLargeMachines(t *testing.T) {
	const mostGigaflopsOfACore = 40 // about a second
	binding := sweep.Bind(Suite, &mpiAdapter, &sweep.Target{Label: "mpi", Impl: mpiAdapter.Impl})
	for _, m := range []bench.Machine{benchtest.Laptop, benchtest.Node, benchtest.Cluster} {
		for _, check := range []bool{false, true} {
			items, err := binding.Expand(binding.Sweeps(bench.Standard, m, check, 1))
			if err != nil {
				t.Fatal(err)
			}
			mostRanks := 0
			for _, item := range items {
				placement := bench.Placement{Ranks: item.Ranks(), Hosts: item.Nodes()}
				mostRanks = max(mostRanks, placement.Ranks)
				if need := memory(item.Case) * float64(placement.RanksPerHost()); need > float64(m.Memory)/4 {
					t.Errorf("%s needs %g bytes of a host's %d", item.Name(), need, m.Memory)
				}
				if each := work(item.Case).Amount / float64(placement.Hosts*m.Cores); each > mostGigaflopsOfACore {
					t.Errorf("%s gives a core %g GFLOP", item.Name(), each)
				}
			}
			if mostRanks < m.Ranks {
				t.Errorf("the cases reach %d of %d ranks", mostRanks, m.Ranks)
			}
		}
	}
}
