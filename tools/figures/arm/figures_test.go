package figures

import (
	"fmt"
	"slices"
	"testing"

	"github.com/hpcbench/hpcbench/tools/figures/table"
)

func BenchmarkFigures(b *testing.B) {
	table.Run(b, "gemm", gemmTable)
	for _, name := range []string{"fft", "sort"} {
		table.Run(b, name, func(t *table.Table) { pathsTable(t, name, costsOf(t, name)) })
	}
	for _, name := range []string{"scan", "fold"} {
		table.Run(b, name, func(t *table.Table) { pathsTable(t, name, differences(costsOf(t, name))) })
	}
}

// fmaPipes holds how many fused multiply-adds of 16 bytes each core starts in a cycle.
var fmaPipes = map[string]float64{"N1": 2, "N2": 2, "V1": 4, "V2": 4}

// isFMA reports whether a word is FMLA of a vector by a lane, which is how a tile multiplies.
func isFMA(word uint32) bool { return word&0xff80f400 == 0x4f801000 }

func (t trace) fmas() (n float64) {
	for _, b := range t {
		for _, word := range b.words {
			if isFMA(word) {
				n++
			}
		}
	}
	return n
}

// gemmTable gives the share of the FMA pipes that the tile's loop fills, and a whole call.
func gemmTable(t *table.Table) {
	const turns = 25 // of the loop, so that its start and its end do not count
	var labels []string
	var traces []trace
	for _, c := range callsOf(t, "gemm") {
		labels = append(labels, c.label+": the tile's loop", c.label+": the call")
		traces = append(traces, slices.Repeat(c.trace.innerLoop(), turns), c.trace)
	}
	t.Header(append([]string{"type, M×N×K"}, cores...)...)
	for i, taken := range cycles(t, traces) {
		cells := []string{labels[i]}
		for j, core := range cores {
			cells = append(cells, fmt.Sprintf("%.1f%%", 100*traces[i].fmas()/fmaPipes[core]/taken[j]))
		}
		t.Row(cells...)
	}
}

// A cost is the cycles that some elements take on each core.
type cost struct {
	label    string
	elements int
	cycles   []float64
}

func costsOf(t *table.Table, name string) []cost {
	calls := callsOf(t, name)
	var traces []trace
	for _, c := range calls {
		traces = append(traces, c.trace)
	}
	var costs []cost
	for i, taken := range cycles(t, traces) {
		costs = append(costs, cost{calls[i].label, calls[i].elements, taken})
	}
	return costs
}

// differences returns what the second of each pair of costs adds to the first.
func differences(costs []cost) []cost {
	var added []cost
	for pair := range slices.Chunk(costs, 2) {
		short, long := pair[0], pair[1]
		c := cost{label: long.label, elements: long.elements - short.elements}
		for i := range cores {
			c.cycles = append(c.cycles, long.cycles[i]-short.cycles[i])
		}
		added = append(added, c)
	}
	return added
}

// pathsTable gives the cycles of NEON over those of the portable path. The costs come in such pairs.
func pathsTable(t *table.Table, name string, costs []cost) {
	last := len(cores) - 1
	t.Header(slices.Concat([]string{name}, cores, []string{"cycles an element on " + cores[last] + ": portable", "NEON"})...)
	for pair := range slices.Chunk(costs, 2) {
		portable, neon := pair[0], pair[1]
		cells := []string{neon.label}
		for i := range cores {
			ratio := fmt.Sprintf("%.2f", neon.cycles[i]/portable.cycles[i])
			if 2*neon.cycles[i] > portable.cycles[i] {
				ratio = "**" + ratio + "**"
			}
			cells = append(cells, ratio)
		}
		for _, c := range pair {
			cells = append(cells, fmt.Sprintf("%.2f", c.cycles[last]/float64(c.elements)))
		}
		t.Row(cells...)
	}
}
