package datatype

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
	"github.com/hpcbench/hpcbench/suites/internal/impl"
	"github.com/hpcbench/hpcbench/tools/figures/sidebyside"
)

// The layouts of the figures.
var figureLayouts = strings.Fields(`
	strided/16384 triangle/100 record/1000 packet/1000 xface/32 yface/32 transpose/128 exchange/1000 migration/1000 lattice/16
	strided/300 strided/1000000 triangle/37 record/50000 zface/100 transpose/500 lattice/6
	vector_1000_3_7:i16/1 vector_200_25_40:f32/1 struct_1+1+1_0+8+88:i32:f64:f32/700 subarray_20+30+40_9+11+13_1+2+3_0:f32/1`)

const figuresVariable = "HPCBENCH_TEST_FIGURES"

// BenchmarkFigures prints the table of docs/datatypes.md. A process holds one MPI,
// so each library is timed beside the Go packer in a copy of the test binary.
func BenchmarkFigures(b *testing.B) {
	if path := os.Getenv(figuresVariable); path != "" {
		timeBeside(b, path)
		return
	}
	type figure struct {
		library    string
		ours, peer float64
	}
	figures := map[string][]figure{}
	for _, l := range mpitest.All[:4] { // the fifth is MPICH 5 again
		// The copy is a job of its own, for which Open MPI needs no daemon.
		env := []string{figuresVariable + "=" + l.Path(b), "OMPI_MCA_ess_singleton_isolated=1"}
		result := benchtest.Command(b, env, os.Args[0], "-test.run=^$", "-test.bench=^BenchmarkFigures$", "-test.benchtime=1x")
		if result.Status != 0 {
			b.Fatal(result)
		}
		for line := range strings.Lines(result.Stdout) {
			name, f := "", figure{library: l.Name}
			if _, err := fmt.Sscanf(line, "figure %s %g %g", &name, &f.ours, &f.peer); err == nil {
				figures[name] = append(figures[name], f)
			}
		}
	}
	sidebyside.Header(os.Stdout, "layout", "n", "pack", "best MPI", "speed-up", "unpack", "best MPI", "speed-up")
	ratios := map[string][]float64{}
	for _, problem := range figureLayouts {
		layout, n, _ := strings.Cut(problem, "/")
		row := []string{"`" + layout + "`", n}
		for _, method := range []string{"pack", "unpack"} {
			f := slices.MinFunc(figures[problem+method], func(a, b figure) int { return cmp.Compare(a.peer, b.peer) })
			ratios[method] = append(ratios[method], f.peer/f.ours)
			row = append(row, sidebyside.Time(f.ours), sidebyside.Time(f.peer)+" "+f.library, sidebyside.Ratio(f.peer/f.ours))
		}
		sidebyside.Row(os.Stdout, row...)
	}
	mean := func(method string) string { return sidebyside.Ratio(stats.GeoMean(ratios[method])) }
	sidebyside.Row(os.Stdout, "geometric mean", "", "", "", mean("pack"), "", "", mean("unpack"))
}

func timeBeside(b *testing.B, path string) {
	check := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	runtime.LockOSThread()
	library, err := impl.MPI.Open(bench.Config{Path: path})
	check(err)
	_, err = library.(bench.Joiner).Join()
	check(err)
	var arena bench.Arena
	fmt.Println()
	for _, problem := range figureLayouts {
		for _, method := range []string{"pack", "unpack"} {
			layout, n, _ := strings.Cut(problem, "/")
			c, err := bench.NewCase(Suite.Name, "go", Suite.AxesOf(&goAdapter), map[string]string{"layout": layout, "n": n, "method": method, "threads": "1"})
			check(err)
			env := bench.NewEnv(c, 1, &arena)
			env.Library, env.Timed = library, true
			var contenders []sidebyside.Contender
			for _, commit := range []committer{commitGo, commitMPI(1)} {
				trial, err := commit.prepare(env, c)
				check(err)
				check(env.Check(trial))
				contenders = append(contenders, sidebyside.Contender{Run: func(n int) time.Duration {
					took, err := trial.Run(n)
					check(err)
					return took
				}})
			}
			times := sidebyside.Measure(40*time.Millisecond, contenders...)
			fmt.Println("figure", problem+method, times[0], times[1])
			check(env.Close())
		}
	}
	check(library.Close())
}
