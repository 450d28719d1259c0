// Package mpitest gives tests the MPI libraries that scripts/deps
// installs, and runs a test's body as the ranks of a job.
package mpitest

import (
	"context"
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
	OpenMPI4 = Library{Name: "openmpi4", family: launcher.OpenMPI, file: "lib/*/libmpi.so.40", include: "lib/*/openmpi/include"}
	MPICH4   = Library{Name: "mpich4", family: launcher.MPICH, file: "lib/*/libmpich.so.12", include: "include/*/mpich"}
	OpenMPI5 = Library{Name: "openmpi5", family: launcher.OpenMPI, conda: "openmpi5", file: "lib/libmpi.so.40", include: "include"}
	MPICH5   = Library{Name: "mpich5", family: launcher.MPICH, conda: "mpich5", file: "lib/libmpi.so.12", include: "include"}
	ABI      = Library{Name: "abi", family: launcher.MPICH, conda: "mpich5", file: "lib/libmpi_abi.so.1", include: "include", flags: []string{"-DMPI_ABI"}}

	IntelMPI = Library{Name: "intelmpi", family: launcher.MPICH, conda: "intelmpi", file: "lib/libmpi.so.12"}
	MVAPICH  = Library{Name: "mvapich", family: launcher.MPICH, conda: "mvapich", file: "lib/libmpi.so.0", include: "include"}

	All = []Library{OpenMPI4, MPICH4, OpenMPI5, MPICH5, ABI, IntelMPI, MVAPICH}
)

// Release returns an old release, by its name in scripts/deps: openmpi-4.1.1.
func Release(name string) Library {
	l := MPICH5
	if strings.HasPrefix(name, "openmpi") {
		l = OpenMPI5
	}
	l.Name = name
	l.conda = name
	return l
}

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
