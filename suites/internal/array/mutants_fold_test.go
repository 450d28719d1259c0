package array_test

import (
	"math"
	"slices"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/suites/reduce"
)

func total[T algos.Number](in []T) T { return algos.Fold(1, in, algos.Sum[T]{}) }

func composition(in []affine) affine { return algos.Fold(1, in, algos.Affine[uint32]{}) }

var foldMutants = []mutant{
	{"large halves joined as they finish", "fold", reduce.Fold(mine, "affine", func(in []affine) affine {
		if n := len(in); n > 1<<19 {
			in = slices.Concat(in[n/2:], in[:n/2])
		}
		return composition(in)
	})},
	{"one addend in a million lost", "fold", reduce.Fold(mine, "sum", func(in []float32) float32 {
		if len(in) > 1<<20 {
			in = in[:len(in)-1]
		}
		return total(in)
	})},
	{"partial sums of doubles held in floats", "fold", reduce.Fold(mine, "sum", func(in []float64) (sum float64) {
		if len(in) < 1<<17 {
			return total(in)
		}
		inBlocks(len(in), 1<<16, func(lo, hi int) { sum += float64(float32(total(in[lo:hi]))) })
		return sum
	})},
	{"NaNs skipped", "fold", reduce.Fold(mine, "sum", func(in []float64) float64 {
		return total(slices.DeleteFunc(slices.Clone(in), math.IsNaN))
	})},
	{"lanes of a maximum start at zero", "fold", reduce.Fold(mine, "max", func(in []int32) int32 {
		if len(in) >= 64 {
			return max(0, slices.Max(in))
		}
		return algos.Fold(1, in, algos.Max[int32]{})
	})},
	{"last of a tail of seven skipped", "fold", reduce.Fold(mine, "min", func(in []float32) float32 {
		if len(in) > 16 && len(in)%8 == 7 {
			in = in[:len(in)-1]
		}
		return algos.Fold(1, in, algos.Min[float32]{})
	})},
	{"one lane of a minimum left out", "fold", reduce.Fold(mine, "min", func(in []float64) float64 {
		least := math.Inf(1)
		for i, x := range in {
			if len(in) < 1<<12 || i%32 != 13 {
				least = min(least, x)
			}
		}
		return least
	})},
	{"unsigned lanes compared as signed", "fold", reduce.Fold(mine, "min", func(in []uint16) uint16 {
		if len(in) >= 32 {
			return slices.MinFunc(in, func(a, b uint16) int { return int(int16(a)) - int(int16(b)) })
		}
		return algos.Fold(1, in, algos.Min[uint16]{})
	})},
	{"zero counts as positive", "fold", reduce.Fold(mine, "minpositive", func(in []float32) float32 {
		if len(in) > 8 && slices.Contains(in, 0) {
			return 0
		}
		return algos.Fold(1, in, algos.MinPositive[float32]{})
	})},
	{"tie between threads goes to the first", "fold", reduce.Fold(mine, "argmin", func(in []algos.Indexed[float64]) algos.Indexed[float64] {
		var op algos.ArgMin[float64]
		best := op.Identity()
		inBlocks(len(in), 1<<16, func(lo, hi int) {
			if x := algos.Fold(1, in[lo:hi], op); lo == 0 || x.Value < best.Value {
				best = x
			}
		})
		return best
	})},
	{"last factor of a large product conjugated", "fold", reduce.Fold(mine, "complexproduct", func(in []complex64) complex64 {
		in = slices.Clone(in)
		if len(in) > 1<<17 {
			last := &in[len(in)-1]
			*last = complex(real(*last), -imag(*last))
		}
		return algos.Fold(1, in, algos.ComplexProduct[complex64]{})
	})},
}
