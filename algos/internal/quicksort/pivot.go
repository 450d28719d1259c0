package quicksort

import (
	"math/bits"

	"github.com/hpcbench/hpcbench/algos/internal/kernel"
	"github.com/hpcbench/hpcbench/internal/cast"
)

// bounds is what the partitions so far have shown of a range of keys.
type bounds struct {
	least, most int64 // inclusive bounds on the ranks of the keys
	samples     int   // how many more pivots may come from a sample
}

// widestBounds returns the bounds of n keys of which nothing is known.
func widestBounds[B kernel.Bits](n int) bounds {
	most := int64(1)<<(8*cast.Size[B]()-1) - 1
	return bounds{least: ^most, most: most, samples: 2 * bits.Len(uint(n))}
}

// split returns the bounds of the two sides of a partition.
func (b bounds) split(pivot int64) (below, above bounds) {
	below = bounds{b.least, pivot - 1, b.samples - 1}
	above = bounds{pivot, b.most, b.samples - 1}
	return below, above
}

// choosePivot returns a rank above b.least and at most b.most, so that the bounds
// of both sides shrink. Many equal keys thus end up with bounds that meet.
//
// When 2·log₂ n samples have not finished a range, the input defeats sampling.
// The pivot then halves the bounds, which takes at most one more pass for each bit of a key.
//
// Each of the threads that partition together takes the same samples, so their number
// goes by one thread's share of the keys.
func choosePivot[B kernel.Bits](keys []B, order Order, b bounds, threads int) int64 {
	if b.samples <= 0 {
		return b.most - int64(uint64(b.most-b.least)/2)
	}
	share := len(keys) >> bits.Len(uint(threads-1)) // A division would slow the short ranges down.
	return max(median(keys, order, share/resampleAbove), b.least+1)
}

// Median returns the rank of a key that is near the median. It needs at least 9 keys.
func Median[B kernel.Bits](keys []B, order Order) int64 {
	return median(keys, order, len(keys)/resampleAbove)
}

// resampleAbove is the length from which a pivot repays 27 samples instead of 9.
// Each factor of 8 beyond it repays three times as many again.
const resampleAbove = 1024

// median estimates the median rank of at least 9 keys, by medians of three. It
// samples three times as many for each octal digit of effort.
func median[B kernel.Bits](keys []B, order Order, effort int) int64 {
	if effort > 0 {
		third := len(keys) / 3
		return medianOfThree(
			median(keys[:third], order, effort/8),
			median(keys[third:2*third], order, effort/8),
			median(keys[2*third:], order, effort/8))
	}
	// The samples start at a place that is hashed, so as not to fall in step with a pattern.
	const golden = 0x9e3779b97f4a7c15
	step := uint64(len(keys)) / 9
	first, _ := bits.Mul64((uint64(keys[0])+step)*golden, step)
	rank := func(i uint64) int64 { return order.Rank(int64(keys[first+i*step])) }
	return medianOfThree(
		medianOfThree(rank(0), rank(1), rank(2)),
		medianOfThree(rank(3), rank(4), rank(5)),
		medianOfThree(rank(6), rank(7), rank(8)))
}

func medianOfThree(a, b, c int64) int64 { return max(min(a, b), min(max(a, b), c)) }
