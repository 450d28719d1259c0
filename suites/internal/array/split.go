package array

import (
	"runtime"

	"github.com/hpcbench/hpcbench/bench"
)

// Share returns the part [lo, hi) of n elements that this rank holds.
func Share(group bench.Group, n int) (lo, hi int) {
	each := n / group.Size()
	extra := n % group.Size()
	start := func(rank int) int { return rank*each + min(rank, extra) }
	return start(group.Rank()), start(group.Rank() + 1)
}

// grain is the number of elements that are worth a goroutine.
const grain = 1 << 14

// Pieces cuts [0, n) into ranges, the same ones for the same n, calls f on each
// concurrently, and returns the results in order.
func Pieces[R any](n int, f func(piece, lo, hi int) R) []R {
	results := make([]R, max(min(n/grain, runtime.GOMAXPROCS(0)), 1))
	bench.Split(len(results), 1, func(first, last int) {
		for p := first; p < last; p++ {
			results[p] = f(p, n*p/len(results), n*(p+1)/len(results))
		}
	})
	return results
}

// Generate sets dst[i] = at(lo + i), on all CPUs.
func Generate[E any](dst []E, lo int, at func(i int) E) {
	bench.Split(len(dst), grain, func(from, to int) {
		for i := from; i < to; i++ {
			dst[i] = at(lo + i)
		}
	})
}
