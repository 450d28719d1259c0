package gemm

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
)

const smallProduct = "Gemm/impl=blas/type=f64/n=8"

// serialBuild returns a file of Debian's serial builds, which scripts/deps
// unpacks beside its environments so that they do not become the system's BLAS.
func serialBuild(t *testing.T, file string) string {
	t.Helper()
	benchtest.NeedsNative(t)
	return benchtest.File(t, filepath.Join(filepath.Dir(benchtest.Conda(t, "mkl")), "serial/usr/lib/*", file))
}

func timeBriefly(t *testing.T, env []string, name string, args ...string) benchtest.Result {
	t.Helper()
	return benchtest.Hpcbench(t, env, append([]string{"run", "--case", name, "--count", "1", "--sample-time", "1ms", "--format", "bench"}, args...)...)
}

// expectFact checks a line of provenance in a run's results against a regular expression.
func expectFact(t *testing.T, r benchtest.Result, key, want string) {
	t.Helper()
	if r.Status != 0 || !regexp.MustCompile(`(?m)^# `+key+` = `+want+`$`).MatchString(r.Stdout) {
		t.Errorf("want %s = %s: %v", key, want, r)
	}
}

const (
	threadedOpenBLAS = `OpenBLAS [\d.]+, kernel \w+`
	serialOpenBLAS   = threadedOpenBLAS + ", serial"
)

func TestASerialBuildIsRecorded(t *testing.T) {
	benchtest.Slow(t)
	mkl := benchtest.Installed(t, "mkl", "lib/libmkl_rt.so")
	for _, c := range []struct {
		name, path, want string
		env              []string
	}{
		{"serial OpenBLAS", serialBuild(t, "openblas-serial/libopenblas.so.0"), serialOpenBLAS, nil},
		{"serial BLIS", serialBuild(t, "blis-serial/libblis.so.4"), `BLIS [\d.]+, kernel \w+, serial`, nil},
		{"serial BLIS as libblas", serialBuild(t, "blis-serial/libblas.so.3"), `libblas.so.3, kernel serial`, nil},
		{"netlib", debianLibraries[0].path(t), `libblas.so[\d.]+, kernel serial`, nil},
		{"sequential MKL", mkl, `MKL .*serial`, []string{"MKL_THREADING_LAYER=sequential"}},
		{"OpenBLAS", debianOpenBLAS.path(t), threadedOpenBLAS, nil},
		{"BLIS", benchtest.Installed(t, "", "lib/*/blis-openmp/libblis.so.4"), `BLIS [\d.]+, kernel \w+`, nil},
		{"BLIS as libblas", benchtest.Installed(t, "", "lib/*/blis-openmp/libblas.so.3"), `libblas.so.3`, nil},
		{"MKL", mkl, `MKL .*`, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			expectFact(t, timeBriefly(t, c.env, smallProduct, "--blas", c.path), "blas", c.want)
			r := timeBriefly(t, c.env, smallProduct+"/threads=2", "--blas", c.path)
			refused := r.Status == 2 && strings.Contains(r.Stderr, "serial build") && !strings.Contains(r.Stdout, "ns/op")
			if refused != strings.HasSuffix(c.want, "serial") {
				t.Errorf("on 2 threads: %v", r)
			}
		})
	}
}

// module returns the environment in which the loader finds some files under other names.
func module(t *testing.T, files map[string]string) []string {
	t.Helper()
	folder := t.TempDir()
	for name, file := range files {
		if err := os.Symlink(file, filepath.Join(folder, name)); err != nil {
			t.Fatal(err)
		}
	}
	return []string{"LD_LIBRARY_PATH=" + folder}
}

func TestTheThreadedBuildIsPreferred(t *testing.T) {
	benchtest.Slow(t)
	rhel := map[string]string{
		"libblas.so.3":      debianLibraries[0].path(t),
		"libopenblas.so.0":  serialBuild(t, "openblas-serial/libopenblas.so.0"),
		"libopenblasp.so.0": debianOpenBLAS.path(t),
	}
	expectFact(t, timeBriefly(t, module(t, rhel), smallProduct), "blas", threadedOpenBLAS)

	fedora := map[string]string{
		"libblis.so.4":  serialBuild(t, "blis-serial/libblis.so.4"),
		"libbliso.so.4": benchtest.Installed(t, "", "lib/*/blis-openmp/libblis.so.4"),
	}
	expectFact(t, timeBriefly(t, module(t, fedora), smallProduct), "blas", `BLIS [\d.]+, kernel \w+`)
}

func TestFlexiBLASShowsItsBackEnd(t *testing.T) {
	benchtest.Slow(t)
	for _, c := range []struct{ name, file, want string }{
		{"OPENBLAS-THREADS", debianOpenBLAS.path(t), threadedOpenBLAS},
		{"/HOME/SOMEONE/SERIAL.SO", serialBuild(t, "openblas-serial/libopenblas.so.0"), serialOpenBLAS},
		{"NETLIB", debianLibraries[0].path(t), "FlexiBLAS on NETLIB, kernel serial"},
		{"MKL", benchtest.Installed(t, "mkl", "lib/libmkl_rt.so"), `MKL \d.*[^l]`},
	} {
		flexible := benchtest.SharedLibrary(t, "libflexiblas.so.3", "testdata/flexiblas.c",
			fmt.Sprintf("-DBACK_END=%q", c.file), fmt.Sprintf("-DNAME=%q", c.name))
		env := module(t, map[string]string{"libflexiblas.so.3": flexible, "libblas.so.3": debianLibraries[0].path(t)})
		r := timeBriefly(t, env, smallProduct)
		expectFact(t, r, "blas", c.want)
		expectFact(t, r, "flexiblas", "3.4.5, back end "+filepath.Base(c.name))
	}
}

// Copies of netlib's BLAS stand in for LibSci, which is known by its files alone.
func TestCrayLibSciIsFound(t *testing.T) {
	benchtest.Slow(t)
	code, err := os.ReadFile(debianLibraries[0].path(t))
	if err != nil {
		t.Fatal(err)
	}
	release := filepath.Join(t.TempDir(), "libsci/24.03.0/lib")
	if err := os.MkdirAll(release, 0o755); err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, c := range []struct{ soname, want string }{
		{"libsci_gnu.so.6", "Cray LibSci 24.03.0, kernel serial"},
		{"libsci_gnu_mp.so.6", "Cray LibSci 24.03.0"},
	} {
		files[c.soname] = filepath.Join(release, c.soname+".0")
		if err := os.WriteFile(files[c.soname], code, 0o755); err != nil {
			t.Fatal(err)
		}
		expectFact(t, timeBriefly(t, module(t, files), smallProduct), "blas", c.want)
	}
}
