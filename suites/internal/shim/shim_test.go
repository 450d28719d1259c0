package shim_test

import (
	"errors"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/algos/thrust"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/reprotest"
)

const findings = "../../../docs/findings/"

func requireBackends(t *testing.T, backends ...thrust.Backend) {
	t.Helper()
	benchtest.Slow(t)
	for _, backend := range backends {
		_, err := thrust.OnCPU(backend)
		if _, absent := errors.AsType[*thrust.Absent](err); absent {
			benchtest.Missing(t, err.Error())
		}
	}
}

// wantCheckToPass checks both back ends for a CPU, and allows only the faults that are proved.
func wantCheckToPass(t *testing.T, env []string, args ...string) {
	t.Helper()
	requireBackends(t, thrust.OpenMP, thrust.TBB)
	result := benchtest.Hpcbench(t, env, append([]string{"check", "--impl", "thrust-omp,thrust-tbb", "--new-only"}, args...)...)
	if result.Status != 0 || !strings.Contains(result.Stdout, " 0 failed, 0 skipped") {
		t.Error(result)
	}
}

func TestThrustPasses(t *testing.T) { wantCheckToPass(t, nil) }

func TestTwentySeeds(t *testing.T) {
	benchtest.Long(t)
	for seed := 2; seed <= 20; seed++ {
		wantCheckToPass(t, nil, "--seed", strconv.Itoa(seed))
	}
}

// The toolkits of CUDA have later releases of Thrust than Debian does.
func TestLaterThrustPasses(t *testing.T) {
	benchtest.Long(t)
	for release, folder := range map[string]string{"cuda12": "include", "cuda13": "include/cccl"} {
		t.Run(release, func(t *testing.T) {
			headers := benchtest.File(t, filepath.Join(benchtest.Conda(t, release), "targets", "*", folder))
			wantCheckToPass(t, []string{"CPLUS_INCLUDE_PATH=" + headers})
			wantProofToFail(t, "thrust-negative-ints.cpp", "got 0 first", "-I"+headers)
		})
	}
}

// Thrust 3.2 has the first scan on OpenMP that is parallel.
func TestThrustWithAParallelScan(t *testing.T) {
	benchtest.Long(t)
	headers := benchtest.File(t, filepath.Join(benchtest.Conda(t, "cccl32"), "include", "cccl"))
	env := []string{"CPLUS_INCLUDE_PATH=" + headers}
	wantCheckToPass(t, env)
	result := benchtest.Hpcbench(t, env, "check", "--suite", "scan", "--impl", "thrust-omp")
	if result.Status != 1 || !strings.Contains(result.Stdout, "FAIL  scan-fewer-threads") {
		t.Errorf("the default preset misses the fault: %v", result)
	}
	for flag, status := range map[string]int{"-I" + headers: 1, "-DDEBIANS_THRUST": 0} {
		proof := benchtest.Compile(t, "c++", "proof", "-DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_OMP", "-fopenmp", flag, findings+"thrust-fewer-threads.cpp")
		if result := benchtest.Command(t, nil, proof); result.Status != status {
			t.Errorf("with %s: %v", flag, result)
		}
	}
}

func TestInstantiationOutsideThePresets(t *testing.T) {
	wantCheckToPass(t, nil, "--case", "Reduce/impl=thrust-omp/call=fold/op=max/type=i8/n=1000")
}

func TestSignedZerosAreThrustsFault(t *testing.T) {
	benchtest.Long(t)
	wantProofToFail(t, "thrust-signed-zeros.cpp", "got (-0, 1) (0, 0)")
}

// wantProofToFail runs the proof of a fault on both back ends for a CPU.
func wantProofToFail(t *testing.T, source, output string, flags ...string) {
	t.Helper()
	requireBackends(t, thrust.OpenMP, thrust.TBB)
	for backend, flag := range map[thrust.Backend]string{thrust.OpenMP: "-fopenmp", thrust.TBB: "-ltbb"} {
		args := []string{"-DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_" + string(backend), findings + source, flag}
		proof := benchtest.Compile(t, "c++", "proof", append(args, flags...)...)
		if result := benchtest.Command(t, nil, proof); result.Status != 1 || !strings.HasPrefix(result.Stdout, output) {
			t.Errorf("%s: %v", backend, result)
		}
	}
}

// TestMutants puts faulty headers in front of Thrust's, so each mutant is a real
// shared library.
func TestMutants(t *testing.T) {
	requireBackends(t, thrust.OpenMP)
	for suite, property := range map[string]string{"scan": "prefixes", "reduce": "fold"} {
		t.Run(suite, func(t *testing.T) {
			env := []string{"CPLUS_INCLUDE_PATH=" + filepath.Join("testdata", suite)}
			result := benchtest.Hpcbench(t, env, "check", "--suite", suite, "--impl", "thrust-omp")
			if result.Status != 1 || !strings.Contains(result.Stdout, property+": ") {
				t.Errorf("want a wrong result, got %v", result)
			}
		})
	}
}

func TestReproducersOfMutants(t *testing.T) {
	reprotest.Only(t)
	for _, suite := range []string{"scan", "reduce"} {
		t.Run(suite, func(t *testing.T) {
			env := []string{"CPLUS_INCLUDE_PATH=" + filepath.Join("testdata", suite)}
			reprotest.Run(t, env, "--suite", suite, "--impl", "thrust-omp").RecordMutant(t, reprotest.OnThrust)
		})
	}
}
