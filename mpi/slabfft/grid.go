package slabfft

import (
	"slices"

	"github.com/hpcbench/hpcbench/fft"
	"github.com/hpcbench/hpcbench/mpi"
)

// Slab returns the part [lo, hi) of n indices that a rank holds. The parts differ
// in length by at most 1, and are empty on the last ranks if n is small.
func Slab(n, rank, ranks int) (lo, hi int) {
	start := func(rank int) int { return rank*(n/ranks) + min(rank, n%ranks) }
	return start(rank), start(rank + 1)
}

// Pencil returns the part of an array that a rank holds: the indices [lo[d], hi[d]) of
// each dimension d but the last. The shape has 2 or 3 lengths, each at least 1.
//
// The parts are slabs as long as the first dimension has an index for every rank, and
// always in two dimensions. Beyond that, a grid of ranks divides the first two
// dimensions. Rank 0 has the largest part, and the last ranks may have none.
func Pencil(shape []int, rank, ranks int) (lo, hi []int) {
	return pencilGrid(shape, ranks).bounds(shape, rank)
}

// A grid is how many ways each of the first two dimensions is divided. Consecutive
// ranks divide the second, so their exchange has the best chance to stay on one host.
type grid [2]int

func slabGrid(_ []int, ranks int) grid { return grid{ranks, 1} }

// pencilGrid chooses the grid of [Pencil]. Of the grids whose largest part is about the
// least, it takes the one whose ranks have the fewest partners. So a few ranks may stay
// idle, which is what lets a prime number of them form a square.
func pencilGrid(shape []int, ranks int) grid {
	if len(shape) < 3 || ranks <= shape[0] {
		return slabGrid(shape, ranks)
	}
	candidates := make([]grid, shape[0])
	leastRows := shape[0] * shape[1]
	for i := range candidates {
		candidates[i] = grid{i + 1, min(ranks/(i+1), shape[1])}
		leastRows = min(leastRows, candidates[i].mostRows(shape))
	}
	candidates = slices.DeleteFunc(candidates, func(g grid) bool { return g.mostRows(shape) > leastRows+leastRows/16 })
	best := slices.MinFunc(candidates, func(a, b grid) int { return a[0] + a[1] - b[0] - b[1] })
	if best.isSlabs() {
		return slabGrid(shape, ranks) // The ranks without a slab can still transform columns.
	}
	return best
}

func (g grid) isSlabs() bool { return g[1] == 1 }

// mostRows returns the rows in the largest part of three dimensions.
func (g grid) mostRows(shape []int) int { return ceilDiv(shape[0], g[0]) * ceilDiv(shape[1], g[1]) }

// longestColumn returns the most elements that a rank must receive at once. An exchange
// can be cut into single columns, but takes that column from all of a rank's planes.
func (g grid) longestColumn(shape []int) int {
	if g.isSlabs() {
		return shape[0]
	}
	return max(shape[0], ceilDiv(shape[0], g[0])*shape[1])
}

// place returns a rank's coordinates. Both are [mpi.Undefined] outside the grid.
func (g grid) place(rank int) (first, second int) {
	if rank >= g[0]*g[1] {
		return mpi.Undefined, mpi.Undefined
	}
	return rank / g[1], rank % g[1]
}

// bounds returns a rank's part of each dimension but the last.
func (g grid) bounds(shape []int, rank int) (lo, hi []int) {
	lo = make([]int, len(shape)-1)
	hi = make([]int, len(shape)-1)
	first, second := g.place(rank)
	if first == mpi.Undefined {
		return lo, hi
	}
	for d, coordinate := range []int{first, second}[:len(lo)] {
		lo[d], hi[d] = Slab(shape[d], coordinate, g[d])
	}
	return lo, hi
}

// counts returns the lengths of that part.
func (g grid) counts(shape []int, rank int) []int {
	lo, counts := g.bounds(shape, rank)
	for d := range counts {
		counts[d] -= lo[d]
	}
	return counts
}

// localSpec returns the batch of transforms along the dimensions that a rank holds
// whole, given the lengths of its part.
func (g grid) localSpec(spec fft.Spec, part []int) fft.Spec {
	divided := 2
	if g.isSlabs() {
		divided = 1
	}
	spec.Shape = spec.Shape[divided:]
	spec.Batch = product(part[:divided])
	return spec
}

func product(lengths []int) int {
	n := 1
	for _, m := range lengths {
		n *= m
	}
	return n
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
