package faults_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/faults"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/mpitest"
	"github.com/hpcbench/hpcbench/internal/testkit/reprotest"
)

// A build is a library that scripts/deps installs, under the name that the catalogue has for its release.
type build struct {
	release string
	impl    string
	// suites are those of the implementation.
	suites    []string
	env, args []string
	sound     reprotest.Sound
}

func mpiBuilds(t *testing.T) (builds []build) {
	for _, b := range []struct {
		release string
		library mpitest.Library
	}{
		{"MPICH 5.0.2", mpitest.MPICH5}, {"Open MPI 4.1.4", mpitest.OpenMPI4}, {"Open MPI 5.0.11", mpitest.OpenMPI5}, {"MPICH 4.0.2", mpitest.MPICH4},
		{"Intel MPI 2021.17", mpitest.IntelMPI}, {"MVAPICH 4.1", mpitest.MVAPICH}, {"Open MPI 4.1.1", mpitest.Release("openmpi-4.1.1")},
		{"Open MPI 5.0.2", mpitest.Release("openmpi-5.0.2")}, {"MPICH 4.1.2", mpitest.Release("mpich-4.1.2")},
	} {
		builds = append(builds, build{b.release, "mpi", []string{"Reduce", "Datatype", "Transfer"}, nil, []string{"--mpi", b.library.Path(t)}, b.library.Sound})
	}
	return builds
}

func hostBuilds(t *testing.T) []build {
	blas := func(release, conda, file string, env ...string) build {
		path := benchtest.Installed(t, conda, file)
		return build{release, "blas", []string{"Gemm"}, env, []string{"--blas", path}, reprotest.OnHost("cc", path, "-Wl,-rpath,"+filepath.Dir(path))}
	}
	thrust := func(release, conda, folder string) build {
		headers := filepath.Dir(benchtest.Installed(t, conda, folder+"/thrust"))
		return build{release: release, impl: "thrust-omp", suites: []string{"Sort", "Scan"}, env: []string{"CPLUS_INCLUDE_PATH=" + headers}}
	}
	return []build{
		blas("netlib's BLAS", "", "lib/*/blas/libblas.so.3"),
		blas("OpenBLAS 0.3.21", "", "lib/*/openblas-pthread/libopenblas.so.0"),
		blas("OpenBLAS 0.3.34", "openblas", "lib/libopenblas.so.0", "OPENBLAS_CORETYPE=Haswell"),
		blas("OpenBLAS 0.3.34", "openblas-openmp", "lib/libopenblas.so.0"),
		blas("BLIS 0.9.0", "", "lib/*/blis-*/libblis.so.4", "BLIS_ARCH_TYPE=3"),
		{release: "Thrust 1.17.2", impl: "thrust-omp", suites: []string{"Sort", "Scan"}, sound: reprotest.OnThrust},
		thrust("Thrust 3.0.1", "cuda13", "targets/*/include/cccl"),
		thrust("Thrust 3.2.0", "cccl32", "include/cccl"),
	}
}

// witnesses returns the arguments that select each witness of the faults that a build is said to have.
// It leaves out those that the build, or a single host, would refuse.
func (b build) witnesses() (args []string) {
	for _, f := range faults.All() {
		for _, trigger := range f.Triggers {
			if !slices.Contains(f.With, b.release) || !slices.Contains(b.suites, trigger.Suite()) {
				continue
			}
			for _, name := range trigger.Witnesses {
				lacksOpenMP := b.impl == "blas" && strings.Contains(name, "granted=one") && !strings.Contains(b.args[1], "openmp")
				if !lacksOpenMP && !strings.Contains(name, "/nodes=") {
					args = append(args, "--case", strings.Replace(name, "/", "/impl="+b.impl+"/", 1))
				}
			}
		}
	}
	return args
}

// Each fault that shows on a build gets a program, which must fail there and pass on a build without the fault.
func TestReproducersOfTheCatalogue(t *testing.T) {
	reprotest.Only(t)
	t.Run("mpi", func(t *testing.T) { measure(t, mpiBuilds(t)) })
	t.Run("host", func(t *testing.T) { measure(t, hostBuilds(t)) })
}

func measure(t *testing.T, builds []build) {
	for _, b := range builds {
		t.Run(b.release, func(t *testing.T) {
			cases := b.witnesses()
			if cases == nil {
				t.Skip("it has no known fault")
			}
			check := reprotest.Run(t, b.env, slices.Concat(b.args, cases, []string{"--timeout", "4s"})...)
			if check.Status == 2 {
				t.Fatal(check.Result)
			}
			for _, f := range faults.All() {
				i := slices.IndexFunc(check.Programs, func(file string) bool {
					return strings.HasSuffix(strings.TrimSuffix(file, filepath.Ext(file)), "-"+f.Name) && slices.Contains(f.With, b.release)
				})
				if i >= 0 {
					t.Run(f.Name, func(t *testing.T) { check.Record(t, f.Name, check.Programs[i], soundFor(f, b, builds)...) })
				} else if b.impl == "mpi" && slices.Contains(f.With, b.release) && f.Triggers != nil {
					t.Logf("%s does not show", f.Name)
				}
			}
		})
	}
}

// soundFor returns the builds of an implementation that are not said to have a fault. The old releases
// at the end of the list are left out, since the catalogue need not name them.
func soundFor(f *faults.Fault, faulty build, builds []build) (sounds []reprotest.Sound) {
	const current = 6
	for _, b := range builds[:current] {
		if b.impl == faulty.impl && b.sound != nil && !slices.Contains(f.With, b.release) {
			sounds = append(sounds, b.sound)
		}
	}
	return sounds
}
