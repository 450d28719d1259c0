package mpitest_test

import (
	"errors"
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/hpcbench/hpcbench/internal/testkit/mpitest"
	"github.com/hpcbench/hpcbench/mpi"
)

// A rank that is alone on its host must keep all CPUs for its threads, whatever
// its launcher and MPI_Init do by default.
func TestALoneRankKeepsItsCPUs(t *testing.T) {
	mpitest.Jobs(t, mpitest.All, []int{1}, func(t *testing.T, _ *mpi.Comm) {
		var own, launchers unix.CPUSet
		if err := errors.Join(unix.SchedGetaffinity(0, &own), unix.SchedGetaffinity(os.Getppid(), &launchers)); err != nil {
			t.Fatal(err)
		}
		if own.Count() < launchers.Count() {
			t.Errorf("the rank has %d of %d CPUs", own.Count(), launchers.Count())
		}
	})
}
