package gemm

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
)

// A library is a BLAS that scripts/deps installs, and the variables that it is tested with.
type library struct {
	name  string
	conda string // the environment, or "" for Debian's
	file  string // under the prefix
	env   []string
}

var debianOpenBLAS = library{"openblas-debian", "", "lib/*/openblas-pthread/libopenblas.so.0", nil}

func (l library) path(t *testing.T) string {
	t.Helper()
	return benchtest.Installed(t, l.conda, l.file)
}

// check fails the test if hpcbench check finds a fault that is not a known one.
func (l library) check(t *testing.T, args ...string) {
	t.Helper()
	args = append([]string{"check", "--suite", "gemm", "--impl", "blas", "--blas", l.path(t), "--new-only"}, args...)
	if result := benchtest.Hpcbench(t, l.env, args...); result.Status != 0 {
		t.Fatal(result)
	}
}

var debianLibraries = []library{
	{"netlib", "", "lib/*/blas/libblas.so.3", nil},
	debianOpenBLAS,
	{"blis-debian", "", "lib/*/blis-*/libblis.so.4", nil},
}

func TestDebianLibraries(t *testing.T) {
	benchtest.Slow(t)
	for _, l := range debianLibraries {
		t.Run(l.name, func(t *testing.T) { l.check(t, "--preset", "quick") })
	}
}

func TestLibrariesWith64BitIntegers(t *testing.T) {
	benchtest.Long(t)
	for _, l := range []library{
		{"openblas", "openblas64", "lib/libopenblas64_.so.0", nil},
		{"mkl", "mkl", "lib/libmkl_rt.so", []string{"MKL_INTERFACE_LAYER=ILP64"}},
	} {
		t.Run(l.name, func(t *testing.T) { l.check(t) })
	}
}

func TestTwentySeeds(t *testing.T) {
	benchtest.Long(t)
	for _, l := range append([]library{
		{"openblas", "openblas", "lib/libopenblas.so.0", nil},
		{"blis", "blis", "lib/libblis.so", nil},
		{"mkl", "mkl", "lib/libmkl_rt.so", nil},
	}, debianLibraries...) {
		t.Run(l.name, func(t *testing.T) {
			for seed := 1; seed <= 20; seed++ {
				l.check(t, "--seed", fmt.Sprint(seed))
			}
		})
	}
}

func TestALibraryWithoutGemmIsRefused(t *testing.T) {
	benchtest.Slow(t)
	libm := library{file: "lib/*/libm.so.6"}
	result := benchtest.Hpcbench(t, nil, "check", "--suite", "gemm", "--blas", libm.path(t))
	if result.Status != 2 || !strings.Contains(result.Stderr, "is not a BLAS") {
		t.Fatal(result)
	}
}

// The fault shows only with some kernels, so the proof in C and the check must both see it or both miss it.
func TestAlphaZeroAgreesWithItsProof(t *testing.T) {
	benchtest.Slow(t)
	for _, l := range debianLibraries {
		path := l.path(t)
		proof := benchtest.Compile(t, "cc", "proof", "../../docs/findings/openblas-alpha-zero.c", path, "-Wl,-rpath,"+filepath.Dir(path))
		plain := benchtest.Command(t, nil, proof)
		checked := benchtest.Hpcbench(t, nil, "check", "--blas", path, "--case", "Gemm/impl=blas/type=f64/n=1/alpha=0/data=special")
		if plain.Status != checked.Status {
			t.Errorf("%s: the proof has %v\nand the check has %v", l.name, plain, checked)
		}
	}
}

// The check must find the hang where the proof in C does, and nowhere else.
func TestOneThreadGrantedAgreesWithItsProof(t *testing.T) {
	benchtest.Long(t)
	cases := benchtest.PresetCases(t, "gemm", "blas")(t, "type=f64/granted=one")
	for _, c := range []struct {
		library
		hangs bool
	}{
		{library{"openblas-openmp", "openblas-openmp", "lib/libopenblas.so.0", nil}, true},
		{library{"blis-openmp", "", "lib/*/blis-openmp/libblis.so.4", nil}, false},
		{library{"mkl", "mkl", "lib/libmkl_rt.so", nil}, false},
	} {
		path := c.path(t)
		proof := benchtest.Compile(t, "cc", "proof", "../../docs/findings/openblas-fewer-threads.c", path, "-Wl,-rpath,"+filepath.Dir(path))
		plain := benchtest.Command(t, []string{"OMP_NUM_THREADS=2", "OMP_THREAD_LIMIT=1"}, proof)
		checked := benchtest.Hpcbench(t, nil, "check", "--blas", path, "--cases", cases, "--timeout", "5s")
		if (plain.Status != 0) != c.hangs || (checked.Status != 0) != c.hangs || strings.Contains(checked.Stdout, "no answer") != c.hangs {
			t.Errorf("%s: the proof has %v\nand the check has %v", c.name, plain, checked)
		}
	}
}
