package vector

import (
	"bytes"
	"fmt"
	"math"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/suites/internal/array"
)

func (p *problem[T]) verify(n int) error {
	for slot, got := range p.slots[:min(n, len(p.slots))] {
		want := p.want[slot]
		if got.Position != nil && got.Position[0] != want.Position[0] {
			return bench.Wrongf("position", "%s gives %d, want %d", p.op, got.Position[0], want.Position[0])
		}
		if got.Total != nil {
			return p.verifyTotal(got.Total[0], want.Total[0])
		}
		// After the elements that unique keeps, both arrays hold poison.
		mismatches := array.Pieces(len(got.Out), func(_, lo, hi int) array.Mismatch { return compare(got.Out, want.Out, lo, hi) })
		if err := array.MismatchError("elements", got.N, mismatches); err != nil {
			return err
		}
	}
	return nil
}

func (p *problem[T]) verifyTotal(got, want T) error {
	if !p.rounds() {
		if got == want {
			return nil
		}
		return bench.Wrongf("total", "%s gives %v, want %v", p.op, got, want)
	}
	// Rounding the products adds less error than one more term of the sum would.
	bound := array.SumBound[T](p.n + 1)
	if math.Abs(float64(got)-float64(want)) <= bound {
		return nil
	}
	return bench.Wrongf("total", "%s gives %v, want %v ± %.2g", p.op, got, want, bound)
}

// compare checks that got[lo:hi] has the bits of want. Where arithmetic makes a NaN,
// as ∞ − ∞ does, any NaN but the poison will do.
func compare[T array.Key](got, want []T, lo, hi int) array.Mismatch {
	var m array.Mismatch
	if sameBits(got[lo:hi], want[lo:hi]) {
		return m
	}
	for i := lo; i < hi; i++ {
		if sameBits(got[i:i+1], want[i:i+1]) || isComputedNaN(got, i) && isComputedNaN(want, i) {
			continue
		}
		if m.Count == 0 {
			m.Detail = fmt.Sprintf("out[%d] = %v, want %v", i, got[i], want[i])
		}
		m.Count++
	}
	return m
}

func sameBits[T array.Key](a, b []T) bool { return bytes.Equal(cast.Bytes(a), cast.Bytes(b)) }

// isComputedNaN reports whether s[i] is a NaN other than the poison, which has every bit set.
func isComputedNaN[T array.Key](s []T, i int) bool {
	raw := cast.Bytes(s[i : i+1])
	return math.IsNaN(float64(s[i])) && bytes.Count(raw, []byte{0xff}) < len(raw)
}
