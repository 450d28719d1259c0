package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/mpitest"
)

const rankVariable = "HPCBENCH_TEST_EXAMPLE"

func TestMain(m *testing.M) {
	if os.Getenv(rankVariable) != "" {
		main()
		return
	}
	m.Run()
}

func expect(t *testing.T, l mpitest.Library, ranks int, command []string, lines ...string) {
	t.Helper()
	result := l.Run(t, ranks, []string{rankVariable + "=1"}, command...)
	if result.Status != 0 || slices.ContainsFunc(lines, func(line string) bool { return !strings.Contains(result.Stdout, line) }) {
		t.Errorf("want %q, got %v", lines, result)
	}
}

// Without a path, the binding takes the library that goes with the launcher.
func TestExample(t *testing.T) {
	mpitest.Each(t, []mpitest.Library{mpitest.OpenMPI4, mpitest.MPICH4}, func(t *testing.T, l mpitest.Library) {
		expect(t, l, 5, os.Args[:1],
			"particles: [{0 [-2 -2]} {1 [-1 0]} {0 [0 2]} {1 [1 4]} {0 [2 6]}]\n", "least positive coordinates: [1 2]\n")
	})
}

func TestProfilerSeesTheCalls(t *testing.T) {
	const calls = "calls: MPI_Init MPI_Type_commit MPI_Gather MPI_Op_create MPI_Allreduce MPI_Finalize\n"
	mpitest.Each(t, []mpitest.Library{mpitest.OpenMPI4, mpitest.MPICH4, mpitest.ABI}, func(t *testing.T, l mpitest.Library) {
		profiler := l.Wrapper(t, "testdata/profiler.c")
		expect(t, l, 1, []string{os.Args[0], profiler}, calls)
		expect(t, l, 1, []string{"env", "LD_PRELOAD=" + profiler, os.Args[0]}, calls)
		expect(t, l, 1, []string{"env", "LD_PRELOAD=" + profiler, os.Args[0], l.Path(t)}, calls)
	})
}
