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
			return bench.Wrongf("position", "%s gives %d, want %d", p.c.Get("op"), got.Position[0], want.Position[0])
		}
		if got.Total != nil {
			return p.verifyTotal(got.Total[0], want.Total[0])
		}
		// After the elements that unique keeps, both hold poison.
		if err := array.Verdict("elements", got.N, array.Pieces(len(got.Out), func(_, lo, hi int) array.Mismatch {
			return compare(got.Out, want.Out, lo, hi)
		})); err != nil {
			return err
		}
	}
	return nil
}

func (p *problem[T]) verifyTotal(got, want T) error {
	if !rounds(p.c) {
		if got == want {
			return nil
		}
		return bench.Wrongf("total", "%s gives %v, want %v", p.c.Get("op"), got, want)
	}
	// The roundings of the products weigh less than one more term does.
	bound := array.SumBound[T](p.c.Int("n") + 1)
	if math.Abs(float64(got)-float64(want)) <= bound {
		return nil
	}
	return bench.Wrongf("total", "%s gives %v, want %v ± %.2g", p.c.Get("op"), got, want, bound)
}

// compare holds got[lo:hi] to the bits of want. Where arithmetic makes a NaN, as
// ∞ − ∞ does, any NaN but poison will do.
func compare[T array.Key](got, want []T, lo, hi int) (m array.Mismatch) {
	if bytes.Equal(cast.Bytes(got[lo:hi]), cast.Bytes(want[lo:hi])) {
		return m
	}
	madeNaN := func(element []T) bool {
		raw := cast.Bytes(element)
		return math.IsNaN(float64(element[0])) && bytes.Count(raw, []byte{0xff}) < len(raw)
	}
	for i := lo; i < hi; i++ {
		g, w := got[i:i+1], want[i:i+1]
		if bytes.Equal(cast.Bytes(g), cast.Bytes(w)) || madeNaN(g) && madeNaN(w) {
			continue
		}
		if m.Count++; m.Count == 1 {
			m.Detail = fmt.Sprintf("out[%d] = %v, want %v", i, g[0], w[0])
		}
	}
	return m
}
