package figures

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/stats"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/mpitest"
	"github.com/hpcbench/hpcbench/suites/datatype"
	"github.com/hpcbench/hpcbench/tools/figures/sidebyside"
	"github.com/hpcbench/hpcbench/tools/figures/table"
)

// problems are the rows of the table, each as LAYOUT/N.
var problems = strings.Fields(`
	strided/16384 triangle/100 record/1000 packet/1000 xface/32 yface/32 transpose/128 exchange/1000 migration/1000 lattice/16
	strided/300 strided/1000000 triangle/37 record/50000 zface/100 transpose/500 lattice/6
	vector_1000_3_7:i16/1 vector_200_25_40:f32/1 struct_1+1+1_0+8+88:i32:f64:f32/700 subarray_20+30+40_9+11+13_1+2+3_0:f32/1`)

var methods = []string{"pack", "unpack"}

func BenchmarkFigures(b *testing.B) { table.Run(b, "pack", packTable) }

// A timing is the seconds that the Go packer and one library take side by side.
type timing struct {
	library    string
	ours, peer float64
}

func packTable(t *table.Table) {
	timings := timeAll(t)
	t.Header("layout", "n", "pack", "best MPI", "speed-up", "unpack", "best MPI", "speed-up")
	ratios := map[string][]float64{}
	for _, problem := range problems {
		layout, n, _ := strings.Cut(problem, "/")
		row := []string{"`" + layout + "`", n}
		for _, method := range methods {
			best := slices.MinFunc(timings[problem+method], func(a, b timing) int { return cmp.Compare(a.peer, b.peer) })
			ratios[method] = append(ratios[method], best.peer/best.ours)
			row = append(row, sidebyside.Time(best.ours), sidebyside.Time(best.peer)+" "+best.library, sidebyside.Ratio(best.peer/best.ours))
		}
		t.Row(row...)
	}
	mean := func(method string) string { return sidebyside.Ratio(stats.GeoMean(ratios[method])) }
	t.Row("geometric mean", "", "", "", mean("pack"), "", "", mean("unpack"))
}

// libraryVariable holds the path of the MPI that BenchmarkOneLibrary times.
const libraryVariable = "HPCBENCH_TEST_FIGURES"

// timeAll returns each library's timing of each problem and method. A process can
// load only one MPI, so each library is timed in a copy of the test binary.
func timeAll(t *table.Table) map[string][]timing {
	timings := map[string][]timing{}
	for _, l := range []mpitest.Library{mpitest.OpenMPI4, mpitest.MPICH4, mpitest.OpenMPI5, mpitest.MPICH5} {
		// The copy is a job of its own, for which Open MPI needs no daemon.
		env := []string{libraryVariable + "=" + l.Path(t), "OMPI_MCA_ess_singleton_isolated=1"}
		result := benchtest.Command(t, env, os.Args[0], "-test.run=^$", "-test.bench=^BenchmarkOneLibrary$", "-test.benchtime=1x")
		if result.Status != 0 {
			t.Fatal(result)
		}
		for line := range strings.Lines(result.Stdout) {
			if version, found := strings.CutPrefix(line, "library "); found {
				t.Uses(strings.TrimSpace(version))
			}
			var name string
			read := timing{library: l.Name}
			if _, err := fmt.Sscanf(line, "timing %s %g %g", &name, &read.ours, &read.peer); err == nil {
				timings[name] = append(timings[name], read)
			}
		}
	}
	return timings
}

// BenchmarkOneLibrary prints the lines that timeAll reads.
func BenchmarkOneLibrary(b *testing.B) {
	path := os.Getenv(libraryVariable)
	if path == "" {
		b.Skip("BenchmarkFigures runs this")
	}
	runtime.LockOSThread()
	t := &table.Table{B: b}
	library, err := adapterOf("mpi").Impl.Open(bench.Config{Path: path})
	t.Check(err)
	group, err := library.(bench.Joiner).Join()
	t.Check(err)
	fmt.Println("\nlibrary", library.Info().Version)
	var arena bench.Arena
	for _, problem := range problems {
		for _, method := range methods {
			ours := caseOf(t, "go", problem, method).With("threads", "1")
			peer := caseOf(t, "mpi", problem, method)
			env := bench.NewEnv(ours, 1, &arena)
			env.Library = library
			env.Group = group
			env.Timed = true
			times := sidebyside.Measure(40*time.Millisecond, contender(t, env, ours), contender(t, env, peer))
			fmt.Println("timing", problem+method, times[0], times[1])
			t.Check(env.Close())
		}
	}
	t.Check(library.Close())
}

func adapterOf(impl string) *bench.Adapter {
	adapters := datatype.Suite.Adapters
	return &adapters[slices.IndexFunc(adapters, func(a bench.Adapter) bool { return a.Impl.Name == impl })]
}

func caseOf(t *table.Table, impl, problem, method string) bench.Case {
	layout, n, _ := strings.Cut(problem, "/")
	values := map[string]string{"layout": layout, "n": n, "method": method}
	if impl == "mpi" {
		values["ranks"] = "1"
	}
	c, err := bench.NewCase(datatype.Suite.Name, impl, datatype.Suite.AxesOf(adapterOf(impl)), values)
	t.Check(err)
	return c
}

// contender prepares a case and verifies it.
func contender(t *table.Table, env *bench.Env, c bench.Case) sidebyside.Contender {
	trial, err := adapterOf(c.Impl()).Prepare(env, c)
	t.Check(err)
	t.Check(env.Check(trial))
	return sidebyside.Contender{Run: func(n int) time.Duration {
		took, err := trial.Run(n)
		t.Check(err)
		return took
	}}
}
