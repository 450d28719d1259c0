package suites_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/mpitest"
	"github.com/hpcbench/hpcbench/tools/figures/sidebyside"
)

func TestDistributed(t *testing.T) {
	checkDistributed(t, mpitest.OpenMPI4, "standard")
	checkDistributed(t, mpitest.MPICH5, "quick")
}

func TestDistributedEverywhere(t *testing.T) {
	benchtest.Long(t)
	mpitest.Each(t, mpitest.All, func(t *testing.T, l mpitest.Library) { checkDistributed(t, l, "standard") })
}

func checkDistributed(t *testing.T, l mpitest.Library, preset string) {
	t.Helper()
	for _, selection := range [][]string{{"--suite", "sort,scan,fft"}, {"--suite", "reduce", "--set", "call=fold"}} {
		if r := benchtest.Hpcbench(t, nil, append([]string{"check", "--impl", "mpi", "--mpi", l.Path(t), "--preset", preset}, selection...)...); r.Status != 0 {
			t.Error(r)
		}
	}
}

// Each fault is on the last rank alone, which does not report.
func TestMutantsOfExchanges(t *testing.T) {
	wrapper := mpitest.MPICH5.Wrapper(t, "testdata/distributed.c")
	for _, m := range []struct{ name, suite, where string }{
		{"repeated-key", "sort", "type=i32/n=70001/ranks=2"},
		{"flipped-carry", "scan", "op=affine/type=u64/n=7"},
		{"flipped-fold", "reduce", "call=fold/op=affine/type=u32/n=7/ranks=2"},
		{"lost-element", "fft", "n=300x257"},
	} {
		t.Run(m.name, func(t *testing.T) {
			cases := benchtest.PresetCases(t, m.suite, "mpi")(t, m.where)
			for mutant, status := range map[string]int{"none": 0, m.name: 1} {
				r := benchtest.Hpcbench(t, []string{"MUTANT=" + mutant}, "check", "--mpi", wrapper, "--cases", cases)
				if r.Status != status || strings.Contains(r.Stdout, "the process died") {
					t.Errorf("with the mutant %s: %v", mutant, r)
				}
			}
		})
	}
}

// An algorithm's own buffers must not keep the right data from an earlier call.
func TestExchangesThatDoNothingGetNoTiming(t *testing.T) {
	wrapper := mpitest.MPICH5.Wrapper(t, "testdata/distributed.c")
	for function, name := range map[string]string{
		"MPI_Alltoallv": "Sort/type=u32/n=4096",
		"MPI_Exscan":    "Scan/op=sum/type=u32/n=100",
		"MPI_Allreduce": "Reduce/call=fold/op=sum/type=u32/n=100",
		"MPI_Scatterv":  "Gemm/type=f64/n=8",
		"MPI_Alltoallw": "FFT/type=c64/n=8x8",
	} {
		r := benchtest.Hpcbench(t, []string{"MUTANT=" + function}, "run", "--count", "1", "--mpi", wrapper, "--case", name+"/impl=mpi/ranks=2")
		if r.Status != 1 || !strings.Contains(r.Stderr, "wrong on rank") {
			t.Errorf("with an idle %s: %v", function, r)
		}
	}
}

// TestMemoryOfARank prints the table of docs/distributed.md.
func TestMemoryOfARank(t *testing.T) {
	benchtest.Long(t)
	wrapper := mpitest.MPICH5.Wrapper(t, "testdata/distributed.c")
	peak := func(name string, ranks int) (most int) {
		file := filepath.Join(t.TempDir(), "peaks")
		r := benchtest.Hpcbench(t, []string{"PEAKS=" + file}, "check", "--mpi", wrapper, "--case", fmt.Sprint(name, "/ranks=", ranks))
		text, err := os.ReadFile(file)
		if r.Status != 0 || err != nil {
			t.Fatal(r, err)
		}
		for word := range strings.FieldsSeq(string(text)) {
			kib, _ := strconv.Atoi(word)
			most = max(most, kib>>10)
		}
		return most
	}
	sidebyside.Header(os.Stdout, "case", "1 rank", "2 ranks", "4 ranks")
	row := func(name string) []int {
		peaks := []int{peak(name, 1), peak(name, 2), peak(name, 4)}
		sidebyside.Row(os.Stdout, "`"+name+"`", fmt.Sprint(peaks[0], " MiB"), fmt.Sprint(peaks[1], " MiB"), fmt.Sprint(peaks[2], " MiB"))
		return peaks
	}
	idle := slices.Min(row("Scan/impl=mpi/op=sum/type=u32/n=1"))
	for _, name := range []string{
		"Sort/impl=mpi/type=u32/n=32M", "Sort/impl=mpi/type=u32/n=16M/dist=equal/op=pairs", "Scan/impl=mpi/op=sum/type=u32/n=32M",
		"FFT/impl=mpi/type=c64/n=4Kx4K", "FFT/impl=mpi/type=c64/n=256x256x256",
	} {
		if p := row(name); 3*(p[1]-idle) > 2*(p[0]-idle) || 3*(p[2]-idle) > 2*(p[1]-idle) {
			t.Errorf("%s: twice the ranks do not save a third of the memory above the idle %d MiB", name, idle)
		}
	}
}
