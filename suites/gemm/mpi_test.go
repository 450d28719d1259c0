package gemm

import (
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/mpitest"
)

// Four ranks are the fewest on which slices of both A and B travel.
func TestOnAGrid(t *testing.T) {
	benchtest.Slow(t)
	mpitest.Each(t, []mpitest.Library{mpitest.OpenMPI4, mpitest.MPICH5}, func(t *testing.T, l mpitest.Library) {
		result := benchtest.Hpcbench(t, nil, "check", "--suite", "gemm", "--impl", "mpi", "--mpi", l.Path(t), "--preset", "quick", "--set", "ranks=4")
		if result.Status != 0 {
			t.Fatal(result)
		}
	})
}
