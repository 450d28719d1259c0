package cudatest

import (
	"embed"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/hpcbench/hpcbench/internal/native/cache"
	"github.com/hpcbench/hpcbench/internal/native/cuda"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/native"
)

//go:embed testdata
var sources embed.FS

// The stand-in's parts, by the names of their files.
const (
	Driver = "libcuda.so.1"
	NVML   = "libnvidia-ml.so.1"
	NCCL   = "libnccl.so.2"
	CuBLAS = "libcublas.so.13"
	CuFFT  = "libcufft.so.12"
	Nvcc   = "nvcc"
)

// A StandIn is the path of each file that [Build] made, by its name.
// testdata/standin.h says how they behave, and which variables inject faults.
type StandIn map[string]string

// Build compiles the stand-in against the headers of CUDA 13.
func Build(t testing.TB) StandIn {
	t.Helper()
	s, build := buildLibraries(t)
	build(NVML, "nvml.c", s[Driver], "-isystem", filepath.Join(Target(t, "nvml12"), "include"))
	build(NCCL, "nccl.c", s[Driver], "-O0", "-isystem", filepath.Join(benchtest.Conda(t, "nccl"), "include"))
	build("thrust.so", "shim.c", s[Driver])
	build("cub.so", "shim.c", s[Driver], "-DHB_CUB")
	return s
}

// buildLibraries compiles the parts that a test may load into its own process. It also
// returns the function that adds another.
func buildLibraries(t testing.TB) (StandIn, func(soname, source string, more ...string)) {
	t.Helper()
	include := filepath.Join(Toolkit(t, 13), "include")
	dir := t.TempDir()
	if err := os.CopyFS(dir, sources); err != nil {
		t.Fatal(err)
	}
	s := StandIn{Nvcc: filepath.Join(dir, "testdata", Nvcc)}
	if err := os.Chmod(s[Nvcc], 0o700); err != nil {
		t.Fatal(err)
	}
	build := func(soname, source string, more ...string) {
		args := []string{"-Wall", "-Wextra", "-Werror", "-isystem", include, "-Wl,-soname," + soname, filepath.Join(dir, "testdata", source), "-lm"}
		s[soname] = benchtest.SharedLibrary(t, soname, append(args, more...)...)
	}
	build(Driver, "driver.c", filepath.Join(dir, "testdata", "driver_mpi.c"))
	build(CuBLAS, "cublas.c", s[Driver])
	build(CuFFT, "cufft.c", s[Driver])
	return s, build
}

// Env returns the variables with which a command finds the named parts of the
// stand-in, an empty cache, and no other CUDA or program.
func (s StandIn) Env(t testing.TB, parts ...string) []string {
	t.Helper()
	for _, installed := range []string{"/usr/local/cuda", "/proc/driver/nvidia"} {
		if _, err := os.Stat(installed); err == nil {
			t.Skip("the command would find the CUDA that is installed here")
		}
	}
	dir := t.TempDir()
	for _, name := range append([]string{"thrust.so", "cub.so"}, parts...) {
		if err := os.Symlink(s[name], filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	return []string{
		"LD_LIBRARY_PATH=" + dir, "PATH=" + dir, "CUDA_HOME=", "CUDA_PATH=", cache.Variable + "=" + filepath.Join(dir, "cache"),
		"STANDIN_MAILBOX=" + dir,
		"OMPI_MCA_plm=isolated", // or Open MPI 4 looks for ssh
	}
}

// Load builds the stand-in, and makes it the CUDA of this process for good: the
// dynamic loader answers a soname with the library that it already has.
func Load(t testing.TB) {
	t.Helper()
	if loaded {
		return
	}
	s, _ := buildLibraries(t)
	for _, soname := range []string{Driver, CuBLAS, CuFFT} {
		if _, err := native.Open(s[soname], native.Local); err != nil {
			t.Fatal(err)
		}
	}
	loaded = true
}

var loaded bool

// Open returns a device of the stand-in, which lasts as long as the test. The
// test fails if it leaks anything there.
func Open(t testing.TB) *cuda.Device {
	t.Helper()
	Load(t)
	runtime.LockOSThread()
	d, err := cuda.Open(0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := errors.Join(d.Do(), d.Close()); err != nil {
			t.Error(err)
		}
		runtime.UnlockOSThread()
	})
	return d
}
