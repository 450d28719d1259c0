package gemm

import (
	"math"

	"github.com/hpcbench/hpcbench/suites/internal/element"
)

// deviations is how far out in the tail of a sum of random signs a bound lies.
// By Hoeffding's inequality a sum passes it with probability 2·exp(-8²/2) < 3·10⁻¹⁴.
const deviations = 8

// resultDigits returns the bits in the significand of an element of C.
func resultDigits(t element.Type) int { return t.Number().Digits() }

// sumDigits returns the bits that sums are made with. Tensor cores sum in single precision.
func sumDigits(t element.Type) int { return max(resultDigits(t), element.Float32.Digits()) }

// worstError bounds the error of an element, over the sum of its terms' sizes,
// for any order of summation. There are k roundings in the dot product and two for α
// and β. Each is √8 times as large in complex arithmetic, and twice if it truncates.
func worstError(t element.Type, k int) float64 {
	each := element.Roundoff(sumDigits(t))
	if t.IsComplex() {
		each *= math.Sqrt(8)
	}
	if isTensorType(t) {
		each *= 2
	}
	// The first term bounds (1+u)^n - 1. A short result is rounded once more, and may be twice.
	return math.Expm1(float64(k+2)*each) + 2*storeError(t)
}

// likelyError bounds the same error over the root of the sum of the terms'
// squares. Terms of random sign keep every partial sum near that root, and k
// roundings to nearest add as squares. Truncations add up in full, but a tensor
// core makes only one for a block of terms.
func likelyError(t element.Type, k int) float64 {
	roundings := math.Sqrt(float64(k)) + 3
	if isTensorType(t) {
		roundings += float64(k) / 16
	}
	return deviations * (2*roundings*element.Roundoff(sumDigits(t)) + storeError(t))
}

// storeError is the relative error of storing a sum in a result that has fewer digits.
func storeError(t element.Type) float64 {
	if resultDigits(t) < sumDigits(t) {
		return element.Roundoff(resultDigits(t))
	}
	return 0
}

// underflowError bounds the absolute error of a result below the least normal number.
func underflowError(t element.Type, k int) float64 {
	least := math.Ldexp(1, t.Number().SubnormalExponent())
	if storeError(t) > 0 {
		return least // The sums are wider, so only the store underflows.
	}
	return float64(t.Parts()*(k+2)) * least
}
