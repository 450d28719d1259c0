package suites_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/report"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/mpitest"
)

const (
	onReduce mpitest.Suite = "reduce"
	// orderedAllreduce is wrong under Open MPI's ring, which is only for operators that commute.
	orderedAllreduce = "Reduce/impl=mpi/call=allreduce/op=affine/type=u32/n=12/ranks=2"
)

// lastEntry returns the last line of the JSON of a check.
func lastEntry(t *testing.T, r benchtest.Result) (entry report.Entry) {
	t.Helper()
	lines := slices.Collect(strings.Lines(r.Stdout))
	if lines == nil || json.Unmarshal([]byte(lines[len(lines)-1]), &entry) != nil {
		t.Fatal(r)
	}
	return entry
}

func TestEachLibraryNamesItsAlgorithms(t *testing.T) {
	benchtest.Slow(t)
	mpitest.Each(t, mpitest.All, func(t *testing.T, l mpitest.Library) {
		want := "algorithm=recursive_doubling/"
		if l.Name == mpitest.IntelMPI.Name {
			want = "algorithm=12/"
		}
		r := benchtest.Hpcbench(t, nil, "list", "--mpi", l.Path(t), "--case", orderedAllreduce, "--set", "algorithm=all")
		if !strings.Contains(r.Stdout, want) || !strings.Contains(r.Stdout, orderedAllreduce) || strings.Contains(r.Stdout, "algorithm=ring") {
			t.Errorf("want the default and %s, and no ring; got %v", want, r)
		}
	})
}

func TestAnAlgorithmThatCannotBeForcedIsRefused(t *testing.T) {
	for algorithm, want := range map[string]string{"ring": "needs an operator that commutes", "rign": "choose from default, basic_linear"} {
		r := onReduce.Check(t, nil, mpitest.OpenMPI4.Path(t), "--case", orderedAllreduce+"/algorithm="+algorithm)
		if r.Status != 2 || !strings.Contains(r.Stderr, want) {
			t.Errorf("%s: %v", algorithm, r)
		}
	}
}

func TestASettingOfTheSiteIsNamed(t *testing.T) {
	const ring = "OMPI_MCA_coll_tuned_allreduce_algorithm=4"
	site := []string{"OMPI_MCA_coll_tuned_use_dynamic_rules=1", ring}
	r := onReduce.Check(t, site, mpitest.OpenMPI4.Path(t), "--case", orderedAllreduce, "--format", "json")
	f := lastEntry(t, r).Forcing
	if r.Status != 1 || f == nil || !f.Site || f.Only || f.Needs == "" || !slices.Contains(f.Settings, ring) || !strings.Contains(r.Stderr, "This site's settings force") {
		t.Error(r)
	}
	// A forced algorithm replaces that of the site, or this case would fail as well.
	if r := onReduce.Check(t, site, mpitest.OpenMPI4.Path(t), "--case", orderedAllreduce+"/algorithm=recursive_doubling"); r.Status != 0 {
		t.Error(r)
	}
}

func TestASettingOfTheSiteIsNamedForAKnownFault(t *testing.T) {
	site := []string{"MPIR_CVAR_IALLGATHERV_DEVICE_COLLECTIVE=0", "MPIR_CVAR_IALLGATHERV_INTRA_ALGORITHM=tsp_brucks"}
	r := benchtest.Hpcbench(t, site, "check", "--mpi", mpitest.MPICH5.Path(t), "--format", "json",
		"--case", "Transfer/impl=mpi/call=allgatherv/n=300/mode=nonblocking/parts=ragged/ranks=2")
	entry := lastEntry(t, r)
	if entry.Fault != "iallgatherv-brucks-order" || entry.Forcing == nil || !entry.Forcing.Site || !strings.Contains(r.Stderr, "This site's settings force") {
		t.Error(r)
	}
}

func TestRunComparesAlgorithms(t *testing.T) {
	benchtest.Slow(t)
	r := benchtest.Hpcbench(t, nil, "run", "--mpi", mpitest.MPICH5.Path(t), "--case", "Transfer/impl=mpi/call=bcast/n=8", "--set", "algorithm=all",
		"--count", "1", "--sample-time", "1ms", "--format", "json")
	if r.Status != 0 || !strings.Contains(r.Stdout, "MPIR_CVAR_BCAST_INTRA_ALGORITHM=binomial") || !strings.Contains(r.Stderr, "default loses") {
		t.Error(r)
	}
}

// A forcedFault is one of the catalogue, with cases of the default preset that find it on a library.
type forcedFault struct {
	name    string
	library mpitest.Library
	suite   mpitest.Suite
	where   string
}

func (f forcedFault) isFound(t *testing.T) {
	cases := benchtest.PresetCases(t, string(f.suite), "mpi")(t, f.where+"/algorithm=all")
	r := f.suite.Check(t, nil, f.library.Path(t), "--cases", cases, "--new-only", "--format", "json")
	entry := lastEntry(t, r)
	if r.Status != 0 || entry.Fault != f.name || entry.Forcing == nil || !entry.Forcing.Only || !strings.Contains(r.Stderr, "only under forcing") {
		t.Error(r)
	}
}

var forcedFaults = []forcedFault{
	{"iallgatherv-brucks-order", mpitest.MPICH5, "transfer", "call=allgatherv/mode=nonblocking/parts=ragged/ranks=2"},
	{"ibcast-scatterv-root", mpitest.MPICH5, "transfer", "call=bcast/n=1/mode=nonblocking/ranks=2"},
	{"sparbit-in-place", mpitest.OpenMPI5, "transfer", "call=allgather/place=in/ranks=2"},
	{"iallreduce-ring-in-place", mpitest.Release("openmpi-4.1.1"), "reduce", "call=allreduce/mode=nonblocking/place=in/ranks=2"},
	{"pairwise-in-place", mpitest.MPICH4, "reduce", "call=reducescatter/n=22/place=in/ranks=4"},
	{"preset-operand-order", mpitest.IntelMPI, "reduce", "call=reduce/op=affine/mode=nonblocking/ranks=2"},
	{"preset-igather", mpitest.IntelMPI, "transfer", "call=gather/mode=nonblocking/place=in/ranks=2"},
}

func TestAFailureUnderForcingSaysSo(t *testing.T) { forcedFaults[0].isFound(t) }

func TestForcedFaultsAgreeWithTheirProof(t *testing.T) {
	benchtest.Long(t)
	for _, f := range forcedFaults {
		t.Run(f.name, func(t *testing.T) {
			f.isFound(t)
			proof := f.library.Compile(t, "../docs/findings/mpi-forced-algorithms.c")
			if r := f.library.Run(t, 2, nil, proof, f.name); r.Status == 0 {
				t.Errorf("forced: %v", r)
			}
			if r := f.library.Run(t, 2, nil, proof, f.name, "unforced"); r.Status != 0 {
				t.Errorf("unforced: %v", r)
			}
		})
	}
}
