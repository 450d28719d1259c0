package mpitest

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
)

// A Suite names a suite whose MPI cases a test checks with the hpcbench command.
type Suite string

// Check runs hpcbench check on a library, with env added to the environment.
func (s Suite) Check(t *testing.T, env []string, library string, args ...string) benchtest.Result {
	t.Helper()
	benchtest.Slow(t)
	return benchtest.Hpcbench(t, env, slices.Concat([]string{"check", "--suite", string(s), "--impl", "mpi", "--mpi", library}, args)...)
}

// FailsOnlyKnown fails the test for any failure that the catalogue of faults does not explain.
func (s Suite) FailsOnlyKnown(t *testing.T, l Library, args ...string) {
	t.Helper()
	if r := s.Check(t, nil, l.Path(t), slices.Concat(args, []string{"--new-only"})...); r.Status != 0 {
		t.Error(r)
	}
}

// TwentySeeds is FailsOnlyKnown on every library, for the seeds from 1 to 20.
func (s Suite) TwentySeeds(t *testing.T) {
	Each(t, All, func(t *testing.T, l Library) {
		for seed := 1; seed <= 20; seed++ {
			t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) { s.FailsOnlyKnown(t, l, "--seed", strconv.Itoa(seed)) })
		}
	})
}
