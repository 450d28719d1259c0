package suites_test

import (
	"os"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/mpitest"
)

// A fixedFault is one that a later release has mended, with cases of the default preset that
// find it. docs/algorithms.md describes each.
type fixedFault struct {
	name, release string
	suite         mpitest.Suite
	where         string
}

var fixedFaults = []fixedFault{
	{"alltoallw-in-place", "openmpi-4.1.1", "transfer", "call=alltoallw/n=2/types=mixed/place=in/ranks=2"},
	{"alltoallv-in-place", "openmpi-4.1.2", "transfer", "call=alltoallv/n=3/parts=single/place=in/ranks=2"},
	{"ialltoallw-at-bottom", "openmpi-4.1.2", "transfer", "origin=bottom/ranks=2"},
	{"persistent-allgather", "mpich-4.0.3", "transfer", "call=allgather/mode=persistent/repeat=8"},
	{"ialltoallw-types", "mpich-4.0.3", "transfer", "call=alltoallw/n=5/mode=nonblocking/types=mixed/place=in/ranks=3"},
	{"persistent-gather", "mpich-4.1.2", "transfer", "call=gather/n=5/mode=persistent/ranks=2"},
	{"persistent-scatter", "mpich-4.3.1", "transfer", "call=scatter/mode=persistent/repeat=8"},
	{"recursive-multiplying", "mpich-4.3.1", "reduce", "call=allreduce/layout=padded/algorithm=all"},
}

// mended returns the newest library of a release's family.
func mended(release string) mpitest.Library {
	if strings.HasPrefix(release, "openmpi") {
		return mpitest.OpenMPI5
	}
	return mpitest.MPICH5
}

func TestTheDefaultCheckFindsFixedFaults(t *testing.T) {
	benchtest.Long(t)
	for _, f := range fixedFaults {
		t.Run(f.name, func(t *testing.T) {
			cases := benchtest.PresetCases(t, string(f.suite), "mpi")(t, f.where)
			for l, want := range map[string]int{mpitest.Release(f.release).Path(t): 1, mended(f.release).Path(t): 0} {
				if r := f.suite.Check(t, nil, l, "--cases", cases, "--timeout", "3s"); r.Status != want {
					t.Errorf("want the exit status %d on %s, got %v", want, l, r)
				}
			}
		})
	}
}

// These faults lie in the way that a library joins its work within hosts to that between them.
var fixedFaultsOnTwoHosts = []fixedFault{
	{"reduce-lone-root", "mpich-4.1.2", "reduce", "/call=reduce/.*/ranks=3/nodes=2"},
	{"han-scatter", "openmpi-5.0.2", "transfer", "/call=scatter/.*/ranks=4/nodes=2"},
}

func TestTheDefaultCheckFindsFixedFaultsOnTwoHosts(t *testing.T) {
	benchtest.Long(t)
	benchtest.Program(t, "slurmd")
	if os.Geteuid() != 0 {
		t.Skip("scripts/cluster needs root")
	}
	const script = `"$0" list --check --suite "$1" --impl mpi | grep -e "$2" | "$0" check --cases - --timeout 5s --mpi "$3"`
	for _, f := range fixedFaultsOnTwoHosts {
		t.Run(f.name, func(t *testing.T) {
			for l, want := range map[string]int{mpitest.Release(f.release).Path(t): 1, mended(f.release).Path(t): 0} {
				r := benchtest.Command(t, []string{"OMPI_MCA_mpi_yield_when_idle=1"}, "../scripts/cluster", "--slurm", "salloc", "-N", "2", "-n", "8",
					"sh", "-c", script, benchtest.Binary(t), string(f.suite), f.where, l)
				if r.Status != want || want == 1 && !strings.Contains(r.Stdout, "FAIL") {
					t.Errorf("want the exit status %d on %s, got %v", want, l, r)
				}
			}
		})
	}
}
