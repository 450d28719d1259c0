// Package reduce measures reductions: the fold of one array to one value, and
// MPI's calls, which reduce the ranks' arrays element by element.
package reduce

import (
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/reduce/internal/collective"
)

// Suite is the suite Reduce.
var Suite = &bench.Suite{
	Name: "Reduce",
	Doc:  "folds of an array, and MPI's reductions, with built-in and custom operators",
	Axes: []bench.Axis{
		bench.Choice("call", "fold reduces one array to one value; the others are MPI's calls, element by element",
			append([]string{"fold"}, collective.Calls...)...),
		bench.Choice("op", "the operator", collective.Ops()...),
		bench.Choice("type", "the type of an element, or of its parts for argmin and affine", collective.Types()...),
		bench.Count("n", "elements: in all for a fold, and on each rank for the other calls", 0),
		array.Dist,
		bench.Option("example", "a worked example, or the check of the operator's laws", foldExampleNames...),
	},
	Cases: foldPresets,
	Adapters: slices.Concat([]bench.Adapter{
		refAdapter,
		goAdapter,
		refLawsAdapter,
		goLawsAdapter,
		mpiFoldAdapter,
		collective.Adapter,
	}, thrustAdapters, []bench.Adapter{collective.NCCLAdapter}),
	Validate:   byCall(validateFold, collective.Validate),
	Work:       func(c bench.Case) bench.Work { return bench.Bytes(inputBytes(c)) },
	Memory:     byCall(foldMemory, collective.Memory),
	Companions: byCall(foldCompanions, collective.Companions),
	Ceiling: func(c bench.Case) string {
		if isFold(c) {
			return array.Ceiling(foldBytes(c))
		}
		return ""
	},
}

// inputBytes returns the bytes in n elements.
var inputBytes = byCall(foldBytes, collective.Bytes)

// byCall returns the function that asks one function about a fold, and the other
// about one of MPI's calls.
func byCall[T any](ofFold, ofMPI func(bench.Case) T) func(bench.Case) T {
	return func(c bench.Case) T {
		if isFold(c) {
			return ofFold(c)
		}
		return ofMPI(c)
	}
}
