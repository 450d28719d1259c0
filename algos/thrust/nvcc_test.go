package thrust_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/hpcbench/hpcbench/algos/thrust"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
)

// units reach every line of the shim: a number and a structure, and an operator
// that commutes and one that does not.
var units = []struct {
	thrust.Unit
	algorithm string
}{
	{thrust.Unit{Family: thrust.Sort, Instantiations: []string{"f32"}}, "sortpairs"},
	{thrust.Unit{Family: thrust.Scan, Instantiations: []string{"argmin_f64"}}, "segmented"},
	{thrust.Unit{Family: thrust.Fold, Instantiations: []string{"sum_f32", "affine_u32"}}, "fold"},
	{thrust.Unit{Family: thrust.Vector, Instantiations: []string{"i32"}}, "unique"},
}

func TestCompilesWithNvcc(t *testing.T) {
	benchtest.Slow(t)
	for _, release := range []string{"cuda13", "cuda12"} {
		for _, backend := range []thrust.Backend{thrust.CUDA, thrust.CUB} {
			for _, u := range units {
				name := release + "/" + string(backend) + "/" + string(u.Family)
				t.Run(name, func(t *testing.T) {
					if name != "cuda13/CUDA/fold" && name != "cuda12/CUB/sort" {
						benchtest.Long(t)
					}
					nvcc := benchtest.File(t, filepath.Join(benchtest.Conda(t, release), "bin", "nvcc"))
					toolchain, err := thrust.OnGPU(backend, nvcc, 90)
					if err != nil {
						t.Fatal(err)
					}
					if want := release[len("cuda"):]; toolchain.Compiler[:len("nvcc 13")] != "nvcc "+want {
						t.Errorf("the compiler is %q, want nvcc %s", toolchain.Compiler, want)
					}
					unit, err := toolchain.Load(u.Unit, quietly)
					if err != nil {
						t.Fatal(err)
					}
					if _, err := unit.Routine(u.algorithm, u.Instantiations[0]); err != nil {
						t.Error(err)
					}
					toolchain, err = thrust.OnGPU(backend, nvcc, 90)
					if err != nil {
						t.Fatal(err)
					}
					library, err := toolchain.Build(u.Unit, func() func() { return func() { t.Error("the second use compiled again") } })
					if err != nil {
						t.Fatal(err)
					}
					if u.Family == thrust.Fold {
						passesOwnSum(t, library)
					}
				})
			}
		}
	}
}

// passesOwnSum reads the operators off the mangled names of a library's kernels.
func passesOwnSum(t *testing.T, library string) {
	t.Helper()
	code, err := os.ReadFile(library)
	if err != nil {
		t.Fatal(err)
	}
	kernel := func(operator string) bool {
		return regexp.MustCompile(`Device(Reduce|Scan)\w*Kernel\w*` + operator).Match(code)
	}
	if !kernel("4plusI") || kernel("7sum_f32") || !kernel("10affine_u32") {
		t.Error("want kernels with the library's plus and with our affine, and none with our sum")
	}
}

func quietly() func() { return func() {} }
