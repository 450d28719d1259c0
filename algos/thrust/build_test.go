package thrust_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/hpcbench/hpcbench/algos/thrust"
	"github.com/hpcbench/hpcbench/internal/native/cache"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/native"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

// standInHeaders gives a test an empty cache, and headers that stand in for Thrust's,
// which compile in a fraction of the time. It returns their folder.
func standInHeaders(t *testing.T) string {
	t.Helper()
	benchtest.NeedsNative(t)
	benchtest.Program(t, "c++")
	t.Chdir(t.TempDir())
	t.Setenv("CXX", "")
	t.Setenv(cache.Variable, filepath.Join(t.TempDir(), "a cache"))
	t.Setenv("CPLUS_INCLUDE_PATH", "my headers")
	write(t, "my headers/thrust/version.h", "#define THRUST_VERSION 900102\n")
	write(t, "my headers/thrust/execution_policy.h", "namespace thrust { constexpr int device = 0; }\n")
	writeSortThatThrows(t, "my headers/thrust", `std::runtime_error("first")`)
	return "my headers/thrust"
}

func writeSortThatThrows(t *testing.T, dir, exception string) {
	t.Helper()
	write(t, dir+"/sort.h", "namespace thrust { inline void sort(...) { throw "+exception+"; } inline void stable_sort_by_key(...) {} }\n")
}

var sortUnit = thrust.Unit{Family: thrust.Sort, Instantiations: []string{"u32"}}

// callSort loads the unit as a new process would, and returns its sort's error.
func callSort(compilations *atomic.Int32) error {
	toolchain, err := thrust.OnCPU(thrust.OpenMP)
	if err != nil {
		return err
	}
	unit, err := toolchain.Load(sortUnit, func() func() { return func() { compilations.Add(1) } })
	if err != nil {
		return err
	}
	routine, err := unit.Routine("sort", "u32")
	if err != nil {
		return err
	}
	return routine.Record(thrust.Args{Scratch: 16}).Do()
}

func TestCacheFollowsHeadersAndCompiler(t *testing.T) {
	benchtest.Slow(t)
	headers := standInHeaders(t)
	for _, step := range []struct {
		when         string
		change       func()
		message      string
		compilations int32
	}{
		{"first use", func() {}, "sort_u32: first", 1},
		{"second use", func() {}, "sort_u32: first", 0},
		{"edited header", func() { writeSortThatThrows(t, headers, `std::bad_alloc()`) }, native.ErrNoMemory.Error(), 1},
		{"header in front", func() {
			writeSortThatThrows(t, "front/thrust", `std::logic_error(TEXT)`)
			t.Setenv("CPLUS_INCLUDE_PATH", "front:my headers")
		}, "error: ", 1},
		{"other flags", func() { t.Setenv("CXX", `c++ -DTEXT="third"`) }, "sort_u32: third", 1},
	} {
		step.change()
		var compilations atomic.Int32
		err := callSort(&compilations)
		if err == nil || !strings.Contains(err.Error(), step.message) || compilations.Load() != step.compilations {
			t.Fatalf("%s: got %v after %d compilations, want %q after %d", step.when, err, compilations.Load(), step.message, step.compilations)
		}
	}
}

func TestConcurrentFirstUses(t *testing.T) {
	benchtest.Slow(t)
	standInHeaders(t)
	var compilations atomic.Int32
	var wg sync.WaitGroup
	for range 3 {
		wg.Go(func() {
			if err := callSort(&compilations); err == nil || !strings.Contains(err.Error(), "sort_u32: first") {
				t.Errorf("got %v, want the stand-in's exception", err)
			}
		})
	}
	wg.Wait()
	dir := os.Getenv(cache.Variable)
	if entries, _ := os.ReadDir(dir); len(entries) != 3 {
		t.Errorf("the cache holds %v, want the probe, one list of headers and one library", entries)
	}
	if info, err := os.Stat(dir); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("the cache is not private: %v, %v", info, err)
	}
}

func TestDamagedEntryIsRemade(t *testing.T) {
	benchtest.Slow(t)
	standInHeaders(t)
	toolchain, err := thrust.OnCPU(thrust.OpenMP)
	if err != nil {
		t.Fatal(err)
	}
	if toolchain.Version != "9.1.2" {
		t.Errorf("the version is %s, want 9.1.2", toolchain.Version)
	}
	path, err := toolchain.Build(sortUnit, quietly)
	if err != nil {
		t.Fatal(err)
	}
	write(t, path, "")
	var compilations atomic.Int32
	if err := callSort(&compilations); err == nil || !strings.Contains(err.Error(), "sort_u32: first") || compilations.Load() != 1 {
		t.Errorf("got %v after %d compilations, want the stand-in's exception after 1", err, compilations.Load())
	}
}

func TestBadInput(t *testing.T) {
	standInHeaders(t)
	toolchain, err := thrust.OnCPU(thrust.OpenMP)
	if err != nil {
		t.Fatal(err)
	}
	expect := func(err error, want string, absent bool) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, native.ErrNotFound) != absent {
			t.Errorf("got %#v, want %q with absent = %v", err, want, absent)
		}
	}
	_, err = toolchain.Build(thrust.Unit{Family: "merge"}, quietly)
	expect(err, `unknown family "merge"`, false)
	_, err = toolchain.Build(thrust.Unit{Family: thrust.Sort, Instantiations: []string{"int"}}, quietly)
	expect(err, `"int" is neither a type nor an operator`, false)
	_, err = thrust.OnCPU(thrust.CUB)
	expect(err, "no back end for a CPU", false)
	_, err = thrust.OnGPU(thrust.TBB, "nvcc", 90)
	expect(err, "no back end for a GPU", false)

	t.Setenv("CXX", "c++ -nostdinc")
	_, err = thrust.OnCPU(thrust.TBB)
	expect(err, "apt install libtbb-dev", true)
	t.Setenv("CPLUS_INCLUDE_PATH", t.TempDir())
	_, err = thrust.OnCPU(thrust.OpenMP)
	expect(err, "apt install libthrust-dev", true)
	t.Setenv("PATH", t.TempDir())
	_, err = thrust.OnCPU(thrust.OpenMP)
	expect(err, "the compiler in CXX", false)
	t.Setenv("CXX", "")
	_, err = thrust.OnCPU(thrust.OpenMP)
	expect(err, "no C++ compiler", true)
}
