// Package mpitest gives tests the MPI libraries that scripts/deps
// installs, and runs a test's body as the ranks of a job.
package mpitest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness/launcher"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/mpi"
)

// A Library is one installed MPI. Its methods end the test by
// [benchtest.Missing] if it is absent.
type Library struct {
	Name   string
	family *launcher.Family
	conda  string // the environment, or "" for Debian's
	file   string // under the environment's prefix, as include is
	// include is the folder of mpi.h, and flags select its declarations. Intel's
	// package has no header, so its programs take that of MPICH 4, whose ABI it has.
	include string
	flags   []string
}

// The libraries. ABI is MPICH 5 behind the standard ABI.
var (
	OpenMPI4 = Library{"openmpi4", launcher.OpenMPI, "", "lib/*/libmpi.so.40", "lib/*/openmpi/include", nil}
	MPICH4   = Library{"mpich4", launcher.MPICH, "", "lib/*/libmpich.so.12", "include/*/mpich", nil}
	OpenMPI5 = Library{"openmpi5", launcher.OpenMPI, "openmpi5", "lib/libmpi.so.40", "include", nil}
	MPICH5   = Library{"mpich5", launcher.MPICH, "mpich5", "lib/libmpi.so.12", "include", nil}
	ABI      = Library{"abi", launcher.MPICH, "mpich5", "lib/libmpi_abi.so.1", "include", []string{"-DMPI_ABI"}}

	IntelMPI = Library{"intelmpi", launcher.MPICH, "intelmpi", "lib/libmpi.so.12", "", nil}
	MVAPICH  = Library{"mvapich", launcher.MPICH, "mvapich", "lib/libmpi.so.0", "include", nil}

	All = []Library{OpenMPI4, MPICH4, OpenMPI5, MPICH5, ABI, IntelMPI, MVAPICH}
)

// Each runs f as a subtest for each library, named after it, so that
// -run 'Test/mvapich' picks one. Intel MPI and MVAPICH are for the long tests alone.
func Each(t *testing.T, libraries []Library, f func(*testing.T, Library)) {
	t.Helper()
	for _, library := range libraries {
		t.Run(library.Name, func(t *testing.T) {
			if library.Name == IntelMPI.Name || library.Name == MVAPICH.Name {
				benchtest.Long(t)
			}
			f(t, library)
		})
	}
}

func (l Library) find(t testing.TB, pattern string) string {
	t.Helper()
	return benchtest.Installed(t, l.conda, pattern)
}

// Path returns the library's file, as --mpi takes it.
func (l Library) Path(t testing.TB) string {
	t.Helper()
	return l.find(t, l.file)
}

// HasHeader reports whether the library comes with its own mpi.h.
func (l Library) HasHeader() bool { return l.include != "" }

func (l Library) compilerFlags(t testing.TB) []string {
	t.Helper()
	headers := l
	if !l.HasHeader() {
		headers = MPICH4
	}
	return slices.Concat(l.flags, []string{"-I" + headers.find(t, headers.include), l.Path(t), "-Wl,-rpath," + filepath.Dir(l.Path(t)), "-lm"})
}

// Compile builds a C program on the library, and returns its path.
func (l Library) Compile(t testing.TB, args ...string) string {
	t.Helper()
	return benchtest.Compile(t, "cc", "program", slices.Concat(args, l.compilerFlags(t))...)
}

// Wrapper builds C into a profiling library that links this one, and returns its path.
func (l Library) Wrapper(t testing.TB, args ...string) string {
	t.Helper()
	benchtest.Slow(t)
	return benchtest.SharedLibrary(t, "libwrapper.so", slices.Concat(args, l.compilerFlags(t))...)
}

// Launch returns the library's launcher for a number of ranks. Under go test -short
// it skips the test.
func (l Library) Launch(t testing.TB, ranks int) bench.Launch {
	t.Helper()
	benchtest.Slow(t)
	launch, err := l.family.Launch(bench.Job{Library: bench.Info{Path: l.Path(t)}, Ranks: ranks, CPUs: runtime.NumCPU()})
	if err != nil {
		benchtest.Missing(t, err.Error())
	}
	return launch
}

// Run runs a program as a job of at most five minutes, with env added to the
// environment. All that the job prints is in the result's Stdout.
func (l Library) Run(t testing.TB, ranks int, env []string, command ...string) benchtest.Result {
	t.Helper()
	launch := l.Launch(t, ranks)
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, launch.Command[0], slices.Concat(launch.Command[1:], command)...)
	cmd.Env = slices.Concat(os.Environ(), launch.Env, env)
	// A launcher passes SIGTERM on to its ranks, which SIGKILL would leave spinning.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 10 * time.Second
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil || ctx.Err() != nil {
		t.Fatalf("%v: %v\n%s", cmd.Args, err, out)
	}
	return benchtest.Result{Stdout: string(out), Status: cmd.ProcessState.ExitCode()}
}

// libraryVariable holds the library's path in a test binary that is a rank.
const libraryVariable = "HPCBENCH_TEST_MPI"

// Jobs runs body on every rank of a job, for each library and number of ranks.
// The ranks are copies of the test binary that run the calling test alone,
// which must be a top-level test that does nothing else. A rank whose body
// fails aborts its job.
func Jobs(t *testing.T, libraries []Library, ranks []int, body func(t *testing.T, world *mpi.Comm)) {
	t.Helper()
	if AsRank(t, body) {
		return
	}
	Each(t, libraries, func(t *testing.T, l Library) {
		for _, n := range ranks {
			t.Run(fmt.Sprint("ranks=", n), func(t *testing.T) { l.Job(t, n, l.Path(t)) })
		}
	})
}

// Job starts ranks that run the top-level test of t, which begins with [AsRank].
// They open the library at path, and they alone have env added to their environment.
func (l Library) Job(t *testing.T, ranks int, path string, env ...string) {
	t.Helper()
	test, _, _ := strings.Cut(t.Name(), "/")
	// With -test.v a failure is printed at once, and so before the abort.
	command := slices.Concat([]string{"env", libraryVariable + "=" + path}, env, []string{os.Args[0], "-test.v", "-test.run=^" + test + "$"})
	result := l.Run(t, ranks, nil, command...)
	if result.Status != 0 || strings.Count(result.Stdout, finished(ranks)) != ranks {
		t.Fatal(result)
	}
}

// AsRank runs body if this process is a rank that [Library.Job] has started,
// and reports whether it is.
func AsRank(t *testing.T, body func(t *testing.T, world *mpi.Comm)) bool {
	path := os.Getenv(libraryVariable)
	if path == "" {
		return false
	}
	runRank(t, path, body)
	return true
}

func finished(ranks int) string { return fmt.Sprintf("one rank of %d has finished\n", ranks) }

// runRank joins the job, runs body, and says so once this rank has left the job.
func runRank(t *testing.T, path string, body func(*testing.T, *mpi.Comm)) {
	library, err := mpi.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	world, err := library.InitThread(mpi.Serialized) // Subtests have goroutines of their own.
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		if t.Failed() {
			t.Fatal(world.Abort(1))
		}
	}()
	body(t, world)
	if t.Failed() {
		return
	}
	if err := library.Finalize(); err != nil {
		t.Fatal(err)
	}
	fmt.Print(finished(world.Size()))
}
