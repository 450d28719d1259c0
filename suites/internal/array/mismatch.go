package array

import (
	"cmp"

	"github.com/hpcbench/hpcbench/bench"
)

// A Mismatch counts the wrong elements of a range, and describes the first.
type Mismatch struct {
	Count  int
	Detail string // out[7] = 3, want 4
}

// MismatchError turns the mismatches of consecutive ranges, of n elements in all,
// into a *[bench.Wrong]. It returns nil if no element is wrong.
func MismatchError(property string, n int, ranges []Mismatch) error {
	var all Mismatch
	for _, m := range ranges {
		all.Count += m.Count
		all.Detail = cmp.Or(all.Detail, m.Detail)
	}
	if all.Count == 0 {
		return nil
	}
	return bench.Wrongf(property, "%s (%d of %d elements differ)", all.Detail, all.Count, n)
}
