package figures

import (
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/mpitest"
	"github.com/hpcbench/hpcbench/tools/figures/table"
)

var launches = flag.Int("launches", 31, "the launches of each program")

const allreduce = "Reduce/impl=mpi/call=allreduce/op="

var cases = []struct {
	title, name string
	loop        int // the place of its time in the C program's output
}{
	{"Allreduce, `sum`", allreduce + "sum/type=f64/n=2", 0},
	{"Allreduce, `minpositive`", allreduce + "minpositive/type=f64/n=2", 1},
	{"Allreduce, `minpositive`, `callback=go`", allreduce + "minpositive/type=f64/n=2/callback=go", 1},
	{"one-way message", "Datatype/impl=mpi/layout=contiguous/method=send/n=2", 2},
}

func BenchmarkFigures(b *testing.B) {
	table.Run(b, "binding", func(t *table.Table) {
		t.Header("library", "two doubles on two ranks", "hpcbench", "C loop", "difference", "C loop with an idle thread", "difference")
		againstC(t, mpitest.OpenMPI4)
		againstC(t, mpitest.MPICH4)
	})
}

// samples are the nanoseconds of one case in each launch.
type samples struct{ ours, plain, idle []float64 }

// againstC launches testdata/loop.c, the same with an idle thread, and hpcbench in turn.
func againstC(t *table.Table, l mpitest.Library) {
	plainLoop := l.Compile(t, "testdata/loop.c")
	idleLoop := l.Compile(t, "testdata/loop.c", "-pthread", "-DIDLE_THREAD")
	command := []string{"run", "--count", "1", "--mpi", l.Path(t)}
	for _, c := range cases {
		command = append(command, "--case", c.name+"/ranks=2")
	}
	all := make([]samples, len(cases))
	var version string
	for range *launches {
		const threeTimes = `ns: (\S+)\nns: (\S+)\nns: (\S+)`
		plain := find(t, l.Run(t, 2, nil, plainLoop), threeTimes)
		idle := find(t, l.Run(t, 2, nil, idleLoop), threeTimes)
		run := benchtest.Hpcbench(t, nil, command...)
		version = find(t, run, `# mpi = ([^,\n]+)`)[0]
		for i, c := range cases {
			ours := find(t, run, c.name+`/ranks=2\s+\d+\s+(\S+) ns/op`)[0]
			all[i].ours = append(all[i].ours, number(t, ours))
			all[i].plain = append(all[i].plain, number(t, plain[c.loop]))
			all[i].idle = append(all[i].idle, number(t, idle[c.loop]))
		}
	}
	t.Uses(version)
	for i, c := range cases {
		ours := lowerQuartile(all[i].ours)
		row := []string{version, c.title, fmt.Sprintf("%.0f ns", ours)}
		for _, times := range [][]float64{all[i].plain, all[i].idle} {
			theirs := lowerQuartile(times)
			row = append(row, fmt.Sprintf("%.0f ns", theirs), fmt.Sprintf("%+.1f%%", 100*(ours/theirs-1)))
		}
		t.Row(row...)
	}
}

// lowerQuartile stays with the faster mode of a virtual machine, whose latency
// flips from one launch to another.
func lowerQuartile(times []float64) float64 { return slices.Sorted(slices.Values(times))[len(times)/4] }

// find returns the groups of a pattern in what a command printed.
func find(t *table.Table, r benchtest.Result, pattern string) []string {
	t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(r.Stdout)
	if r.Status != 0 || match == nil {
		t.Fatalf("want %s in %v", pattern, r)
	}
	return match[1:]
}

func number(t *table.Table, text string) float64 {
	t.Helper()
	x, err := strconv.ParseFloat(text, 64)
	t.Check(err)
	return x
}
