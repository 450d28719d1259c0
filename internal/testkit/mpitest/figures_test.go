package mpitest_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/tools/figures/sidebyside"
)

// BenchmarkAgainstC prints the table of docs/mpi.md. An iteration is a launch of
// testdata/loop.c, one of that with an idle thread, and one of hpcbench.
func BenchmarkAgainstC(b *testing.B) {
	const allreduce = "Reduce/impl=mpi/call=allreduce/op="
	cases := []struct {
		title, name string
		loop        int // its place in the C program's output
	}{
		{"Allreduce, `sum`", allreduce + "sum/type=f64/n=2", 0},
		{"Allreduce, `minpositive`", allreduce + "minpositive/type=f64/n=2", 1},
		{"Allreduce, `minpositive`, `callback=go`", allreduce + "minpositive/type=f64/n=2/callback=go", 1},
		{"one-way message", "Datatype/impl=mpi/layout=contiguous/method=send/n=2", 2},
	}
	command := []string{"run", "--count", "1"}
	for _, c := range cases {
		command = append(command, "--case", c.name+"/ranks=2")
	}
	var plainLoops, idleLoops []string
	for _, l := range families {
		plainLoops = append(plainLoops, l.Compile(b, "testdata/loop.c"))
		idleLoops = append(idleLoops, l.Compile(b, "testdata/loop.c", "-pthread", "-DIDLE_THREAD"))
	}
	type cell struct{ family, index int }
	plain, idle, ours := map[cell][]float64{}, map[cell][]float64{}, map[cell][]float64{}
	versions := make([]string, len(families))
	for b.Loop() {
		for f, l := range families {
			const threeTimes = `ns: (\S+)\nns: (\S+)\nns: (\S+)`
			plainTimes := find(b, l.Run(b, 2, nil, plainLoops[f]), threeTimes)
			idleTimes := find(b, l.Run(b, 2, nil, idleLoops[f]), threeTimes)
			run := benchtest.Hpcbench(b, nil, append(command, "--mpi", l.Path(b))...)
			versions[f] = find(b, run, `# mpi = ([^,\n]+)`)[0]
			for i, c := range cases {
				plain[cell{f, i}] = append(plain[cell{f, i}], number(b, plainTimes[c.loop]))
				idle[cell{f, i}] = append(idle[cell{f, i}], number(b, idleTimes[c.loop]))
				ours[cell{f, i}] = append(ours[cell{f, i}], number(b, find(b, run, c.name+`/ranks=2\s+\d+\s+(\S+) ns/op`)[0]))
			}
		}
	}
	sidebyside.Header(os.Stdout, "library", "two doubles on two ranks", "hpcbench", "C loop", "difference", "C loop with an idle thread", "difference")
	for f := range families {
		for i, c := range cases {
			mine := lowerQuartile(ours[cell{f, i}])
			row := []string{versions[f], c.title, fmt.Sprintf("%.0f ns", mine)}
			for _, times := range [][]float64{plain[cell{f, i}], idle[cell{f, i}]} {
				theirs := lowerQuartile(times)
				row = append(row, fmt.Sprintf("%.0f ns", theirs), fmt.Sprintf("%+.1f%%", 100*(mine/theirs-1)))
			}
			sidebyside.Row(os.Stdout, row...)
		}
	}
}

// lowerQuartile stays with the faster mode of a virtual machine, whose latency
// flips from one launch to another.
func lowerQuartile(times []float64) float64 { return slices.Sorted(slices.Values(times))[len(times)/4] }

// find returns the groups of a pattern in what a command printed.
func find(b *testing.B, r benchtest.Result, pattern string) []string {
	b.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(r.Stdout)
	if r.Status != 0 || match == nil {
		b.Fatalf("want %s in %v", pattern, r)
	}
	return match[1:]
}

func number(b *testing.B, text string) float64 {
	b.Helper()
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		b.Fatal(err)
	}
	return x
}
