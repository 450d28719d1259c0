package mpi_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/mpi"
)

// stub has just enough of MPICH's ABI to be opened.
const stub = `
#include <string.h>
int MPIR_Dup_fn(void) { return 0; }
int MPI_Init(void) { return 0; }
int MPI_Get_library_version(char *text, int *length) { strcpy(text, VERSION); return 0; }
`

func stubOf(t *testing.T, version string) string {
	t.Helper()
	return benchtest.SharedLibrary(t, "libstub.so", source(t, stub), `-DVERSION="`+version+`"`)
}

const reportVariable = "HPCBENCH_TEST_REPORT"

// TestOpenAndReport is a child of other tests, since a process holds only one
// MPI and its loader reads LD_LIBRARY_PATH once.
func TestOpenAndReport(t *testing.T) {
	file := os.Getenv(reportVariable)
	if file == "" {
		t.Skip("only for other tests to start")
	}
	library, err := mpi.Open("")
	ok(t, err)
	ok(t, os.WriteFile(file, []byte(library.Path()+"\n"+os.Getenv("MV2_ENABLE_AFFINITY")+os.Getenv("MVP_ENABLE_AFFINITY")), 0o600))
}

// opened returns the file that Open finds, and the values of MVAPICH's two switches afterwards.
func opened(t *testing.T, env ...string) (path, affinity string) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "report")
	result := benchtest.Command(t, append(env, reportVariable+"="+file), os.Args[0], "-test.run=^TestOpenAndReport$")
	report, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(result)
	}
	path, affinity, _ = strings.Cut(string(report), "\n")
	return path, affinity
}

// install gives a library each of the names, under a new folder that it returns.
func install(t *testing.T, library string, names ...string) string {
	t.Helper()
	root := t.TempDir()
	for _, name := range names {
		ok(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700))
		ok(t, os.Symlink(library, filepath.Join(root, name)))
	}
	return root
}

// Each of these must win over the system's Open MPI.
func TestOpenFindsTheModulesLibrary(t *testing.T) {
	library := stubOf(t, "CRAY MPICH")
	for _, c := range []struct{ env, files, want string }{
		{"LD_LIBRARY_PATH=ROOT", "libmpi_gnu_123.so.12 libmpi_gtl_cuda.so libmpi_gtl_cuda.so.0", "libmpi_gnu_123.so.12"},
		{"LD_LIBRARY_PATH=ROOT", "libmpi_gnu.so.12", "libmpi_gnu.so.12"},
		{"LD_LIBRARY_PATH=ROOT", "libmpi_cray.so", "libmpi_cray.so"},
		{"LD_LIBRARY_PATH=ROOT", "libmpi_cray.so.12 libmpi_gnu_91.so.12 libmpi_gnu_123.so.12", "libmpi_gnu_123.so.12"},
		{"LD_LIBRARY_PATH=ROOT PE_ENV=NVIDIA", "libmpi_gnu_123.so.12 libmpi_nvidia.so.12", "libmpi_nvidia.so.12"},
		{"CRAY_MPICH_DIR=ROOT", "lib/libmpi_aocc.so.12", "lib/libmpi_aocc.so.12"},
		{"CRAY_LD_LIBRARY_PATH=ROOT/sci:ROOT/mpich", "sci/libsci_gnu.so mpich/libmpi_intel.so.12", "mpich/libmpi_intel.so.12"},
		{"LD_LIBRARY_PATH=ROOT/own CRAY_MPICH_DIR=ROOT", "own/libmpi.so.12 lib/libmpi_cray.so.12", "own/libmpi.so.12"},
		{"LD_LIBRARY_PATH=ROOT", "libmpi.so.0", "libmpi.so.0"}, // MVAPICH 4
	} {
		root := install(t, library, strings.Fields(c.files)...)
		path, _ := opened(t, strings.Fields(strings.ReplaceAll(c.env, "ROOT", root))...)
		if path != filepath.Join(root, c.want) {
			t.Errorf("with %s and %s: got %s, want %s", c.env, c.files, path, c.want)
		}
	}
}

func TestMVAPICHBindsOnlyIfAsked(t *testing.T) {
	for _, c := range []struct{ version, setting, want string }{
		{"MVAPICH2 Version : 2.3.7", "", "00"},
		{"MVAPICH Version : 3.0", "", "00"},
		{"MVAPICH2 Version : 2.3.7", "MV2_ENABLE_AFFINITY=1", "1"},
		{"MVAPICH2 Version : 2.3.7", "MV2_CPU_MAPPING=0:1", ""},
		{"MVAPICH Version : 3.0", "MVP_CPU_BINDING_POLICY=scatter", ""},
		{"MPICH Version: 4.0.2", "", ""},
	} {
		root := install(t, stubOf(t, c.version), "libmpi.so.12")
		_, got := opened(t, append(strings.Fields(c.setting), "LD_LIBRARY_PATH="+root)...)
		if got != c.want {
			t.Errorf("%s with %q: the switches are %q, want %q", c.version, c.setting, got, c.want)
		}
	}
}

// With GPU support asked for, as some sites do for every user, Cray MPICH aborts
// unless its transport library was there when it was loaded.
func TestOpenLoadsCraysGPUTransportFirst(t *testing.T) {
	library := benchtest.SharedLibrary(t, "libstub.so", source(t, stub+`
		extern int transport __attribute__((weak));
		void _exit(int);
		__attribute__((constructor)) static void require(void) { if (!&transport) _exit(1); }`), `-DVERSION="CRAY MPICH"`)
	root := install(t, library, "libmpi_cray.so.12")
	transport := install(t, benchtest.SharedLibrary(t, "libgtl.so", source(t, "int transport;")), "libmpi_gtl_hsa.so.0")
	path, _ := opened(t, "MPICH_GPU_SUPPORT_ENABLED=1", "CRAY_LD_LIBRARY_PATH="+root+":"+transport)
	equal(t, path, filepath.Join(root, "libmpi_cray.so.12"))
}
