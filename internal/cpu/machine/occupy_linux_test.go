package machine_test

import (
	"os"
	"runtime"
	"slices"
	"testing"

	"github.com/hpcbench/hpcbench/internal/cpu/machine"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/native"
)

func occupy(t *testing.T, placement string) []int {
	t.Helper()
	runtime.LockOSThread()
	cpus := machine.Affinity()
	if len(cpus) < 2 || runtime.GOMAXPROCS(0) < len(cpus) {
		t.Skip("threads are pinned only on several CPUs without a quota")
	}
	t.Setenv("OMP_PLACES", "")
	t.Setenv("OMP_PROC_BIND", placement)
	machine.Occupy(cpus, 2)
	t.Cleanup(func() {
		if err := machine.Unbind(); err != nil {
			t.Error(err)
		}
		if places := os.Getenv("OMP_PLACES"); places != "" {
			t.Errorf("a child process would inherit OMP_PLACES=%s", places)
		}
		machine.Bind(cpus)
	})
	return cpus
}

func TestOpenMPBindsItsThreadsButNotTheCaller(t *testing.T) {
	path := benchtest.SharedLibrary(t, "libteam.so", "-fopenmp", "testdata/team.c")
	cpus := occupy(t, "")
	library, err := native.Open(path, native.Local)
	if err != nil {
		t.Fatal(err)
	}
	counts := make([]int32, 2)
	library.Symbol("count_cpus").Call(native.Slice(counts))
	if int(counts[0]) != len(cpus) || counts[1] != 1 || !slices.Equal(machine.Affinity(), cpus) {
		t.Errorf("the threads have %v of %d CPUs", counts, len(cpus))
	}
}

func TestTheUsersPlacementStands(t *testing.T) {
	occupy(t, "false")
	if os.Getenv("OMP_PROC_BIND") != "false" || os.Getenv("OMP_PLACES") != "" {
		t.Error("the placement has changed")
	}
}
