package array

import (
	"math"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/reference"
)

// An Input describes the n operands of a case. Operand −1 exists too, to start
// an exclusive scan.
type Input struct {
	Stream bench.Stream
	Dist   Distribution
	N      int
}

// independent returns an input of the same kind with other random values.
func (in Input) independent() Input {
	in.Stream = bench.Stream(bench.Mix(^uint64(in.Stream)))
	return in
}

// addends returns the operands of a sum.
func addends[T reference.Ordered](in Input) func(i int) T {
	switch {
	case in.Dist == DistUniform:
		return Uniform[T](in.Stream)
	case !isFloat[T]():
		return Among(in.Stream, Extremes[T]()...)
	}
	exact := WholeNumbers[T](in.Stream, ExactAddend[T](in.N+1))
	if in.Dist == DistExact {
		return exact
	}
	// About two addends are special values, which give one answer in any order of summation.
	place := in.independent().Stream
	special := Among(in.Stream, T(math.Inf(1)), T(math.Inf(-1)), T(math.NaN()))
	return func(i int) T {
		if place.At(i)%uint64(in.N+2) < 2 {
			return special(i)
		}
		return exact(i)
	}
}

// A preference maps a score to a value, so that a selecting operator prefers the
// value of the greater score. That of max is [Scale].
type preference[T any] func(score uint64) T

func preferLeast[T reference.Ordered](score uint64) T { return Scale[T](^score) }

// preferLeastPositive rises from −1 to 0, and then falls from 1 towards 0.
func preferLeastPositive[T reference.Ordered](score uint64) T {
	if score >= 1<<63 {
		score = ^score | 1<<63
	}
	return Scale[T](score)
}

// candidates returns the operands of an operator that selects one.
func candidates[T reference.Ordered](in Input, prefer preference[T]) func(i int) T {
	s := in.Stream
	ramp := Ramp(s, in.N)
	switch in.Dist {
	case DistExtremes:
		return Among(s, Extremes[T]()...)
	case DistImproving:
		return func(i int) T { return prefer(ramp(i)) }
	case DistWorsening:
		return func(i int) T { return prefer(^ramp(i)) }
	case DistMovingWinner:
		// The winner scores 6/8 of the range and the others under 5/8, which even 8 bits tell apart.
		const eighth = 1 << 61
		return func(i int) T {
			if i == 0 {
				return prefer(6 * eighth)
			}
			return prefer(s.At(i) / 8 * 5)
		}
	case DistTies:
		return Among(s, T(0)-2, T(0)-1, 0, 1, 2)
	case DistNegative:
		return func(i int) T { return Scale[T](s.At(i) >> 1) }
	case DistPositive:
		return func(i int) T { return Scale[T](^(s.At(i) >> 1)) }
	}
	return Uniform[T](s)
}

// indexedCandidates returns the operands of argmin. Where values repeat the indices
// are random, so that the first of equal operands is not always the right one.
func indexedCandidates[T reference.Ordered](in Input) func(i int) reference.Indexed[T] {
	value := candidates(in, preferLeast[T])
	indices := in.independent().Stream
	valuesRepeat := in.Dist == DistTies || in.Dist == DistExtremes
	return func(i int) reference.Indexed[T] {
		x := reference.Indexed[T]{Value: value(i), Index: int32(i & math.MaxInt32)}
		if valuesRepeat {
			x.Index = int32(indices.At(i) >> 33)
		}
		return x
	}
}

// affineMaps returns the operands of affine. A multiplier is odd, so that it has an
// inverse and erases nothing that came before.
func affineMaps[T reference.Integer](in Input) func(i int) reference.Affine[T] {
	multiplier := addends[T](in)
	offset := addends[T](in.independent())
	return func(i int) reference.Affine[T] { return reference.Affine[T]{A: multiplier(i) | 1, B: offset(i)} }
}

// complexAddends returns the operands of a complex sum, whose parts have type T.
func complexAddends[C complexNumber, T reference.Ordered](in Input) func(i int) C {
	re := addends[T](in)
	im := addends[T](in.independent())
	return func(i int) C { return C(complex(float64(re(i)), float64(im(i)))) }
}

// factors returns the operands of complexproduct, which have modulus 1, so that none
// drowns the others.
func factors[C complexNumber](in Input) func(i int) C {
	if in.Dist == DistExact {
		return Among[C](in.Stream, 1i, -1, -1i)
	}
	return func(i int) C {
		// (1 + ti)/(1 − ti) covers half of the unit circle without trigonometry, and
		// a random sign covers the other half.
		t := in.Stream.Float(i)
		sign := float64(in.Stream.At(i)&1)*2 - 1
		scale := sign / (1 + t*t)
		return C(complex((1-t*t)*scale, 2*t*scale))
	}
}
