package suites_test

import (
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/mpitest"
)

// Four ranks are the fewest on which slices of both A and B travel.
func TestGemmOnAGrid(t *testing.T) {
	benchtest.Slow(t)
	mpitest.Each(t, []mpitest.Library{mpitest.OpenMPI4, mpitest.MPICH5}, func(t *testing.T, l mpitest.Library) {
		result := benchtest.Hpcbench(t, nil, "check", "--suite", "gemm", "--impl", "mpi", "--mpi", l.Path(t), "--preset", "quick", "--set", "ranks=4")
		if result.Status != 0 {
			t.Fatal(result)
		}
	})
}

func TestGemmMutantOfSevenRanksIsCaught(t *testing.T) {
	benchtest.Slow(t)
	wrapper := mpitest.OpenMPI4.Wrapper(t, "testdata/broadcast.c")
	cases := benchtest.PresetCases(t, "gemm", "mpi")
	for ranks, status := range map[string]int{"6": 0, "7": 1} {
		result := benchtest.Hpcbench(t, nil, "check", "--mpi", wrapper, "--cases", cases(t, "home=grid/ranks="+ranks))
		if result.Status != status || strings.Contains(result.Stdout, "the process died") {
			t.Errorf("on %s ranks: %v", ranks, result)
		}
	}
}
