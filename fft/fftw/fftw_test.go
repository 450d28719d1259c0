package fftw_test

import (
	"errors"
	"math/cmplx"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/hpcbench/hpcbench/fft"
	"github.com/hpcbench/hpcbench/fft/fftw"
	"github.com/hpcbench/hpcbench/internal/native/cache"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/native"
	"github.com/hpcbench/hpcbench/reference"
)

func open(t *testing.T) *fftw.Library {
	t.Helper()
	benchtest.NeedsNative(t)
	library, err := fftw.Open("")
	if errors.Is(err, native.ErrNotFound) {
		benchtest.Missing(t, "FFTW")
	} else if err != nil {
		t.Fatal(err)
	}
	return library
}

func pinned(t *testing.T, n int) ([]complex128, unsafe.Pointer) {
	x := make([]complex128, n)
	var pinner runtime.Pinner
	pinner.Pin(&x[0])
	t.Cleanup(pinner.Unpin)
	return x, unsafe.Pointer(&x[0])
}

func TestBothPrecisionsAndThreadsAreFound(t *testing.T) {
	library := open(t)
	for stem, p := range map[string]*fftw.Precision{"libfftw3.so": library.Double, "libfftw3f.so": library.Single} {
		if p == nil || !strings.Contains(p.Path, stem) || !strings.HasPrefix(p.Version, "fftw-3.") || !p.Threaded() || !p.HasWisdom() {
			t.Errorf("%s: %+v", stem, p)
		}
	}
}

func TestAPlanFollowsItsSpec(t *testing.T) {
	spec := fft.Spec{Shape: []int{3, 4}, Batch: 2, Inverse: true, In: fft.Layout{Stride: 2, Pitch: 5}}
	src, in := pinned(t, 60)
	dst, out := pinned(t, 24)
	plan, err := open(t).Double.Plan(spec, out, in, fftw.Estimate)
	if err != nil {
		t.Fatal(err)
	}
	want := make([]complex128, len(dst))
	for i := range want {
		want[i] = complex(float64(i*i%7), float64(i%5))
		src[(i/4*5+i%4)*2] = want[i]
	}
	reference.FFT(want, spec.Shape, true)
	plan.Execute()
	if !slices.EqualFunc(dst, want, func(a, b complex128) bool { return cmplx.Abs(a-b) < 1e-13 }) {
		t.Errorf("got %v, want %v", dst, want)
	}
	if err := errors.Join(plan.Close(), plan.Close()); err != nil {
		t.Errorf("closing twice: %v", err)
	}
}

func TestBadSpecsAreRefused(t *testing.T) {
	for want, spec := range map[string]fft.Spec{"above 2^31-1": {Shape: []int{1 << 31}}, "at least 1": {Shape: []int{0}}} {
		if _, err := open(t).Double.Plan(spec, nil, nil, fftw.Estimate); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: %v, want an error with %q", spec, err, want)
		}
	}
}

// compileLibrary returns the path of a shared library of the given C source.
func compileLibrary(t *testing.T, source string, args ...string) string {
	path := filepath.Join(t.TempDir(), "library.c")
	if err := os.WriteFile(path, []byte(source), 0o644); err != nil {
		t.Fatal(err)
	}
	return benchtest.SharedLibrary(t, "libwrapper.so", append([]string{path}, args...)...)
}

func TestOtherFilesAreRefused(t *testing.T) {
	for want, path := range map[string]string{
		"has no FFTW interface": compileLibrary(t, "int unrelated;"),
		"fftw_plan_many_dft":    compileLibrary(t, "void fftw_execute(void) {}"),
		"absent.so":             filepath.Join(t.TempDir(), "absent.so"),
	} {
		if _, err := fftw.Open(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want an error with %q", err, want)
		}
	}
}

func TestAWrapperIsCompletedByWhatItLinks(t *testing.T) {
	origin := open(t).Double.Path
	wrapper, err := fftw.Open(compileLibrary(t, "void *fftw_plan_many_dft(void) { return 0; }", origin))
	if err != nil {
		t.Fatal(err)
	}
	if p := wrapper.Double; wrapper.Single != nil || !p.Threaded() || !strings.Contains(p.Origin, "libfftw3.so") {
		t.Errorf("double %+v, single %+v", p, wrapper.Single)
	}
	if _, err := wrapper.Double.Plan(fft.Spec{Shape: []int{4}}, nil, nil, fftw.Estimate); !errors.Is(err, fftw.ErrNoPlan) {
		t.Errorf("the wrapper's planner returned NULL, and the error is %v", err)
	}
}

func TestWisdomIsCached(t *testing.T) {
	const wisdomOnly = 1 << 21 // FFTW_WISDOM_ONLY: no plan unless it is known
	folder := t.TempDir()
	t.Setenv(cache.Variable, folder)
	p := open(t).Double
	_, data := pinned(t, 32)
	expect := func(key string, n int, flags fftw.Flags, wantFirst bool, want error) {
		t.Helper()
		err := p.WithWisdom(key, func(first bool) error {
			if first != wantFirst {
				t.Errorf("key %s: first is %t", key, first)
			}
			plan, err := p.Plan(fft.Spec{Shape: []int{n}, Threads: 1}, data, data, flags)
			if err != nil {
				return err
			}
			return plan.Close()
		})
		if !errors.Is(err, want) {
			t.Errorf("key %s, length %d: the error is %v, want %v", key, n, err, want)
		}
	}
	expect("a", 32, wisdomOnly, true, fftw.ErrNoPlan) // A failure leaves no file.
	expect("a", 32, fftw.Measure, true, nil)
	expect("b", 15, fftw.Measure, true, nil)
	expect("a", 32, wisdomOnly, false, nil)
	expect("a", 15, wisdomOnly, false, fftw.ErrNoPlan)

	files, _ := filepath.Glob(filepath.Join(folder, "wisdom-*"))
	if len(files) != 2 {
		t.Fatalf("the cache holds %v, want a file for each key", files)
	}
	for _, file := range files {
		if err := os.WriteFile(file, []byte("(fftw-3 cut short"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	expect("a", 32, fftw.Measure, true, nil)
	expect("a", 32, wisdomOnly, false, nil)
}

func TestCrayFFTWIsFoundWithItsOtherFiles(t *testing.T) {
	benchtest.Slow(t)
	folder := t.TempDir()
	for _, stem := range []string{"libfftw3", "libfftw3f", "libfftw3_omp", "libfftw3f_omp"} {
		file := benchtest.Installed(t, "fftw", "lib/"+stem+".so.3")
		if err := os.Symlink(file, filepath.Join(folder, stem+".so.mpi31.3")); err != nil {
			t.Fatal(err)
		}
	}
	r := benchtest.Hpcbench(t, []string{"LD_LIBRARY_PATH=" + folder}, "doctor")
	_, after, found := strings.Cut(r.Stdout, filepath.Join(folder, "libfftw3.so.mpi31.3")+"\n")
	if !found || strings.HasPrefix(strings.TrimSpace(after), "suspect") {
		t.Error(r)
	}
}

func TestSequentialMKLIsNotThreaded(t *testing.T) {
	benchtest.Slow(t)
	mkl := benchtest.Installed(t, "mkl", "lib/libmkl_rt.so")
	for layer, serial := range map[string]bool{"sequential": true, "intel": false} {
		r := benchtest.Hpcbench(t, []string{"MKL_THREADING_LAYER=" + layer}, "doctor", "--fftw", mkl)
		if strings.Contains(r.Stdout, "on one thread") != serial {
			t.Errorf("with the %s layer: %v", layer, r)
		}
	}
}
