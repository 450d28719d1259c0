package reference

import (
	"fmt"
	"math"
	"testing"
)

func TestArrayOraclesOnWorkedValues(t *testing.T) {
	in := []int8{100, 100, -3, 5}
	heads := []uint8{0, 0, 1, 0}
	scanned := func(scan func(out []int8)) []int8 {
		out := make([]int8, len(in))
		scan(out)
		return out
	}
	sum := Sum[int8]()
	keys, values := []float64{2, 0, math.Copysign(0, -1), 2, -1}, []rune("abcde")
	SortPairs(keys, values)
	for want, got := range map[string]string{
		"[100 -56 -59 -54]": fmt.Sprint(scanned(func(out []int8) { sum.InclusiveScan(0, out, in) })),
		"[1 101 -55 -58]":   fmt.Sprint(scanned(func(out []int8) { sum.ExclusiveScan(1, out, in) })),
		"[100 -56 -3 2]":    fmt.Sprint(scanned(func(out []int8) { sum.SegmentedScan(0, out, in, heads) })),
		"[100 -3 5 0]":      fmt.Sprint(scanned(func(out []int8) { Unique(out, in) })),
		"[-3 100 5 100]":    fmt.Sprint(scanned(func(out []int8) { Scatter(out, in, []uint32{3, 1, 0, 2}) })),
		"0 4 2 0":           fmt.Sprint(Find(in, 100), Find(in, 7), MinElement(in), MaxElement(in)),
		"127 -128 0":        fmt.Sprint(Min[int8]().Identity, Max[int8]().Identity, Max[uint64]().Identity),
		"[-1 0 -0 2 2]":     fmt.Sprint(keys),
		"ebcad":             string(values),
		"1 0":               fmt.Sprint(MinPositive[float64]().Fold(2, []float64{0, 1, -1}), MinPositive[float64]().Fold(-2, []float64{0, -1})),
		"{1 4}":             fmt.Sprint(ArgMin[int32]().Fold(Indexed[int32]{1, 9}, []Indexed[int32]{{2, 0}, {1, 4}, {1, 6}})),
		// x → 2x + 1, and then x → 3x + 4.
		"{6 7}": fmt.Sprint(Compose[uint32]().Combine(Affine[uint32]{2, 1}, Affine[uint32]{3, 4})),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
