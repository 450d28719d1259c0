package suites_test

import (
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/mpitest"
)

func TestCasesOnManyRanksShareOneLaunch(t *testing.T) {
	benchtest.Slow(t)
	mpitest.Each(t, []mpitest.Library{mpitest.OpenMPI4, mpitest.MPICH5}, func(t *testing.T, l mpitest.Library) {
		// The library prints a line as each job ends.
		wrapper := l.Wrapper(t, "testdata/launches.c")
		r := benchtest.Hpcbench(t, nil, "check", "--mpi", wrapper, "--verbose", "--case", "Scan/impl=mpi/op=affine/type=u64/n=100", "--set", "ranks=9,6,8,7")
		if r.Status != 0 || !strings.Contains(r.Stdout, "4 verified") || strings.Count(r.Stderr, "a job of") != 1 || !strings.Contains(r.Stderr, "a job of 9") {
			t.Error(r)
		}
	})
}
