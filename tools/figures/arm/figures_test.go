package figures

import (
	"fmt"
	"slices"
	"testing"

	"github.com/hpcbench/hpcbench/tools/figures/table"
)

func BenchmarkFigures(b *testing.B) {
	table.Run(b, "gemm", gemmTable)
	for _, name := range []string{"fft", "sort", "scan", "fold"} {
		table.Run(b, name, func(t *table.Table) { pathsTable(t, name) })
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

// pathsTable gives the cycles of NEON over those of the portable path. The calls come in such pairs.
func pathsTable(t *table.Table, name string) {
	calls := callsOf(t, name)
	var traces []trace
	for _, c := range calls {
		traces = append(traces, c.trace)
	}
	taken := cycles(t, traces)
	last := len(cores) - 1
	t.Header(slices.Concat([]string{name}, cores, []string{"cycles an element on " + cores[last] + ": portable", "NEON"})...)
	for i := 0; i < len(calls); i += 2 {
		portable, neon := taken[i], taken[i+1]
		cells := []string{calls[i].label}
		for j := range cores {
			cell := fmt.Sprintf("%.2f", neon[j]/portable[j])
			if 2*neon[j] > portable[j] {
				cell = "**" + cell + "**"
			}
			cells = append(cells, cell)
		}
		elements := float64(calls[i].elements)
		t.Row(append(cells, fmt.Sprintf("%.2f", portable[last]/elements), fmt.Sprintf("%.2f", neon[last]/elements))...)
	}
}
