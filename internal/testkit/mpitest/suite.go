package mpitest

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/reprotest"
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

// CheckMutant runs hpcbench check on a wrapper of a library, with the fault that a name gives it.
// In the step reproducers of .ci/full it also measures the fault's program.
func (s Suite) CheckMutant(t *testing.T, l Library, wrapper, name string, args ...string) benchtest.Result {
	t.Helper()
	env := []string{"MUTANT=" + name}
	if !reprotest.Measuring() {
		return s.Check(t, env, wrapper, args...)
	}
	check := reprotest.Run(t, env, slices.Concat([]string{"--suite", string(s), "--impl", "mpi", "--mpi", wrapper}, args)...)
	check.RecordMutant(t, l.Sound)
	return check.Result
}

// Sound builds a reproducer on the library, and runs it.
func (l Library) Sound(t *testing.T, file string, ranks int) benchtest.Result {
	t.Helper()
	return l.Run(t, ranks, nil, l.Compile(t, file))
}
