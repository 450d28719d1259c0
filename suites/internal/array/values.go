package array

import (
	"math"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/reference"
)

// Scale maps a word onto T and keeps the order of words. An integer covers the
// whole range of its type, and a float covers [−1, 1).
func Scale[T reference.Ordered](word uint64) T {
	if isFloat[T]() {
		return scaleFloat[T](word)
	}
	return scaleInteger[T](word)
}

func scaleFloat[T reference.Ordered](word uint64) T {
	x := T(float64(int64(word-1<<63)) * 0x1p-63)
	if x < 1 {
		return x
	}
	return T(1 - unitRoundoff[T]()) // since the greatest words round up to 1
}

func scaleInteger[T reference.Ordered](word uint64) T {
	unusedBits := 64 - 8*cast.Size[T]()
	if isSigned[T]() {
		return T(int64(word-1<<63) >> unusedBits)
	}
	return T(word >> unusedBits)
}

// Uniform returns random values over the range of [Scale].
func Uniform[T reference.Ordered](s bench.Stream) func(i int) T {
	return func(i int) T { return Scale[T](s.At(i)) }
}

// GenerateUniform is [Generate] of [Uniform] without a call for each element. The largest
// cases all have such inputs, and making those is most of their preparation.
func GenerateUniform[T reference.Ordered](dst []T, lo int, s bench.Stream) {
	bench.Split(len(dst), grain, func(from, to int) { fillUniform(dst[from:to], lo+from, s) })
}

// fillUniform is not inlined, so that its variables stay in registers.
//
//go:noinline
func fillUniform[T reference.Ordered](dst []T, lo int, s bench.Stream) {
	for i := range dst {
		// The compiler inlines scaleInteger, but not the whole of Scale.
		word := s.At(lo + i)
		if isFloat[T]() {
			dst[i] = scaleFloat[T](word)
		} else {
			dst[i] = scaleInteger[T](word)
		}
	}
}

// Ramp returns random words that never fall, for indices from −1 to n−1. Each
// index has an equal step of the range, and a random place within that step.
func Ramp(s bench.Stream, n int) func(i int) uint64 {
	step := math.MaxUint64 / uint64(n+1)
	return func(i int) uint64 { return uint64(i+1)*step + (step>>32)*(s.At(i)>>32) }
}

// Extremes returns the values at the ends of T's range and around zero. None is a NaN.
func Extremes[T reference.Ordered]() []T {
	least, greatest := reference.Limits[T]()
	if !isFloat[T]() {
		return []T{least, least + 1, greatest, greatest - 1, greatest / 2, greatest/2 + 1, 0, 1, T(0) - 1}
	}
	huge, tiny := math.MaxFloat64, math.SmallestNonzeroFloat64
	if cast.Size[T]() == 4 {
		huge, tiny = math.MaxFloat32, math.SmallestNonzeroFloat32
	}
	return []T{least, greatest, T(huge), T(-huge), T(tiny), T(-tiny), 0, T(math.Copysign(0, -1)), 1, T(0) - 1}
}

// Among returns random choices from the values.
func Among[T any](s bench.Stream, values ...T) func(i int) T {
	return func(i int) T { return values[(s.At(i)>>32)*uint64(len(values))>>32] }
}

// WholeNumbers returns random whole numbers from −most to most, but never 0.
func WholeNumbers[T reference.Ordered](s bench.Stream, most int64) func(i int) T {
	return func(i int) T {
		word := s.At(i)
		size := 1 + int64(word>>1)%most
		sign := int64(word&1)*2 - 1
		return T(size * sign)
	}
}
