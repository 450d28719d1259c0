package array

import (
	"math"

	"github.com/hpcbench/hpcbench/reference"
	"github.com/hpcbench/hpcbench/suites/internal/element"
)

// The bounds of this file use one inequality twice. The operands are random terms of
// mean zero, so growth bounds every partial sum. The rounding errors, each at most u
// times a partial sum, are modelled as such terms too. A factor of 2 covers the oracle's
// own error. Up to k = 144 the bounds are worst-case ones, to first order. At k = 1024
// in f32 they are 0.018 for a sum and 0.00014 for a complex product.
//
// The model of rounding errors as bounded variables of mean zero is from "Probabilistic
// Error Analysis for Inner Products", arXiv:1906.10465, and for any order of summation from
// Hallman and Ipsen, arXiv:2107.01604. One complex product has a relative error of at most
// √5·u, and of 2·u with fused multiply-adds: see Jeannerod, Kornerup, Louvet and Muller,
// Math. Comp. 86 (2017), 881–898, who credit the first bound to Brent, Percival and Zimmermann.

// A rounding says how far apart two right results of an operator may be.
type rounding[E any] struct {
	distance func(a, b E) float64
	// bound limits the distance between two results of k operands, in units of roundoff.
	bound    func(k int) float64
	roundoff float64
}

// lambda is how many standard deviations the probabilistic bounds allow. By the
// inequalities of Hoeffding and Azuma, k terms of mean zero and size at most m
// sum to more than λ·√k·m with probability under 2·exp(−λ²/2) = 1.1·10⁻³¹.
const lambda = 12

// growth bounds the size of a sum of k terms of mean zero and size at most 1.
func growth(k int) float64 { return min(float64(k), lambda*math.Sqrt(float64(k))) }

// unitRoundoff returns u for a floating-point type.
func unitRoundoff[T reference.Ordered]() float64 { return element.Roundoff(element.Of[T]().Digits()) }

// ExactAddend returns the greatest size that k whole numbers of random sign may
// have if all their partial sums, in any order, are to be exact in the floating-point type T.
// Such sums fill most of the significand, so that a sum in a lower precision shows.
func ExactAddend[T reference.Ordered](k int) int64 {
	return max(int64(1/unitRoundoff[T]()/growth(max(k, 1))), 1)
}

// SumBound bounds the difference between two sums of the same k random terms
// from [−1, 1), each summed in the floating-point type T in any order.
func SumBound[T reference.Ordered](k int) float64 { return sumError(k) * unitRoundoff[T]() }

// sumError is [SumBound] in units of u. Each of the two sums has k−1 roundings,
// each of at most u times a partial sum.
func sumError(k int) float64 { return 2 * growth(max(k-1, 0)) * growth(k) }

// productError is sumError for k complex factors of modulus 1. One product has a
// relative error of at most √5·u, and growth counts each of its two parts.
func productError(k int) float64 { return 2 * math.Sqrt2 * growth(max(k-1, 0)) * math.Sqrt(5) }

// distance returns |a − b|, which is 0 for two NaNs and infinite for one.
func distance(a, b float64) float64 {
	switch {
	case a == b || math.IsNaN(a) && math.IsNaN(b):
		return 0
	case math.IsNaN(a - b):
		return math.Inf(1)
	}
	return math.Abs(a - b)
}

func realDistance[T reference.Ordered](a, b T) float64 { return distance(float64(a), float64(b)) }

// complexDistance returns the greater of the distances between the parts.
func complexDistance[C complexNumber](a, b C) float64 {
	x, y := complex128(a), complex128(b)
	return max(distance(real(x), real(y)), distance(imag(x), imag(y)))
}
