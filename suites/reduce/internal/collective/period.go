package collective

import (
	"github.com/hpcbench/hpcbench/bench"
)

// periods returns how many periods n elements have. It counts at least one.
func periods(n, period int) int { return max((n+period-1)/period, 1) }

// forLaterPeriods calls f, on all CPUs, for each period of n elements but the first.
// The period of number k has the elements from lo up to hi.
func forLaterPeriods(n, period int, f func(k, lo, hi int)) {
	const grain = 1 << 18 // elements that are worth a goroutine
	bench.Split(periods(n, period)-1, grain/period, func(first, end int) {
		for k := first + 1; k <= end; k++ {
			f(k, k*period, min((k+1)*period, n))
		}
	})
}

// repeatStart sets the elements from lo up to hi to the first ones of the vector.
func (v *vector) repeatStart(lo, hi int) {
	if !v.hasGaps() {
		copy(v.memory[lo*v.extent:hi*v.extent], v.memory)
		return
	}
	for i := lo; i < hi; i++ {
		for p := range v.format.parts {
			copy(v.part(i, p), v.part(i-lo, p))
		}
	}
}

// repeatsStart reports whether the elements from lo up to hi have the same bytes as the
// first ones of the vector. It is a short cut, which vectors with gaps do not get.
func (v *vector) repeatsStart(lo, hi int) bool {
	return !v.hasGaps() && string(v.memory[lo*v.extent:hi*v.extent]) == string(v.memory[:(hi-lo)*v.extent])
}
