package benchtest

import (
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hpcbench/hpcbench/native"
)

// Missing ends a test that lacks a library or a tool. It skips, unless
// HPCBENCH_TEST_STRICT is set, as it is by make test and in CI: then it fails.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("HPCBENCH_TEST_STRICT") != "" {
		t.Fatal("missing: " + what)
	}
	t.Skip("missing: " + what)
}

// Long skips a test that belongs to .ci/full, which sets HPCBENCH_TEST_LONG.
func Long(t testing.TB) {
	t.Helper()
	if os.Getenv("HPCBENCH_TEST_LONG") == "" {
		t.Skip("a long test: set HPCBENCH_TEST_LONG=1")
	}
}

// LongUnlessSampled is [Long] for about three in four of a table's subtests.
// Their names decide which, so .ci/run always takes the same sample.
func LongUnlessSampled(t testing.TB) {
	t.Helper()
	if crc32.ChecksumIEEE([]byte(t.Name()))%4 != 0 {
		Long(t)
	}
}

// File returns the first file that a pattern matches, or ends the test by [Missing].
func File(t testing.TB, pattern string) string {
	t.Helper()
	matches, _ := filepath.Glob(pattern)
	if len(matches) == 0 {
		Missing(t, pattern)
	}
	return matches[0]
}

// Program returns the path of a program, or ends the test by [Missing].
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name)
	}
	return path
}

// Conda returns the prefix of a conda-forge environment that scripts/deps
// makes, or ends the test by [Missing].
func Conda(t testing.TB, name string) string {
	t.Helper()
	root := os.Getenv("HPCBENCH_DEPS")
	if root == "" {
		cache, _ := os.UserCacheDir()
		root = filepath.Join(cache, "hpcbench-deps")
	}
	return filepath.Dir(File(t, filepath.Join(root, name, "conda-meta")))
}

// Installed returns the first file that a pattern matches under a conda-forge
// environment, or under Debian's /usr for "". It is for libraries to load.
func Installed(t testing.TB, conda, pattern string) string {
	t.Helper()
	NeedsNative(t)
	prefix := "/usr"
	if conda != "" {
		prefix = Conda(t, conda)
	}
	return File(t, filepath.Join(prefix, pattern))
}

// Compile runs a C or C++ compiler with -O2 and args, and returns the path of
// its output, a file with the given name that lasts as long as the test.
func Compile(t testing.TB, compiler, name string, args ...string) string {
	t.Helper()
	out := filepath.Join(t.TempDir(), name)
	cmd := exec.CommandContext(t.Context(), Program(t, compiler), slices.Concat([]string{"-O2", "-o", out}, args)...)
	if log, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", cmd.Args, err, log)
	}
	return out
}

// NeedsNative skips a test in a build without cgo.
func NeedsNative(t testing.TB) {
	t.Helper()
	if !native.Supported {
		t.Skip("this build loads no libraries")
	}
}

// SharedLibrary compiles C into a library for package native to load.
func SharedLibrary(t testing.TB, name string, args ...string) string {
	t.Helper()
	NeedsNative(t)
	return Compile(t, "cc", name, slices.Concat([]string{"-shared", "-fPIC", "-Wl,--no-as-needed"}, args)...)
}

// Slow skips, under go test -short, a test that launches MPI, compiles C++ or
// sweeps a preset.
func Slow(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("a slow test: run without -short")
	}
}
