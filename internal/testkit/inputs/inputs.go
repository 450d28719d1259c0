// Package inputs makes the data on which package algos is tested and timed.
package inputs

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/hpcbench/hpcbench/algos"
)

// Uniform fills s with integers from their whole range, or floats from [−1, 1).
func Uniform[T algos.Real](r *rand.Rand, s []T) {
	isFloat := T(1)/2 > 0
	for i := range s {
		if isFloat {
			s[i] = T(2*r.Float64() - 1)
		} else {
			s[i] = T(r.Uint64())
		}
	}
}

// Patterns names the arrangements of keys that [Arrange] makes.
var Patterns = []string{
	"uniform", "sorted", "reversed", "nearly sorted", "organ pipe", "sawtooth",
	"equal", "16 values", "√n values", "mostly one value", "exponential", "outliers", "two clusters",
}

// Arrange fills s with keys in one of the [Patterns].
func Arrange[T algos.Key](r *rand.Rand, s []T, pattern string) {
	n := len(s)
	if n == 0 {
		return
	}
	Uniform(r, s)
	each := func(f func(i int) T) {
		for i := range s {
			s[i] = f(i)
		}
	}
	drawFrom := func(distinct int) {
		values := slices.Clone(s[:min(distinct, n)])
		each(func(int) T { return values[r.IntN(len(values))] })
	}
	ramp := func(i int) T { return T(i - n/2) }
	switch pattern {
	case "uniform":
	case "sorted":
		each(ramp)
	case "reversed":
		each(func(i int) T { return ramp(n - i) })
	case "nearly sorted":
		each(ramp)
		for range n / 100 {
			i, j := r.IntN(n), r.IntN(n)
			s[i], s[j] = s[j], s[i]
		}
	case "organ pipe":
		each(func(i int) T { return T(min(i, n-i)) })
	case "sawtooth":
		each(func(i int) T { return T(i % (n/9 + 1)) })
	case "equal":
		drawFrom(1)
	case "16 values":
		drawFrom(16)
	case "√n values":
		drawFrom(int(math.Sqrt(float64(n))))
	case "mostly one value":
		each(func(i int) T {
			if r.IntN(10) == 9 {
				return s[i]
			}
			return s[0]
		})
	case "exponential":
		each(func(int) T { return T(r.Uint64() >> r.IntN(64)) })
	case "outliers": // a dense cluster, and a few keys from the whole range
		for i := 16; i < n; i++ {
			s[i] = T(r.IntN(n))
		}
	case "two clusters": // dense, and far apart
		centres := [2]T{s[0], s[n-1]}
		each(func(int) T { return centres[r.IntN(2)] + T(r.IntN(n)) })
	default:
		panic("inputs: unknown pattern " + pattern)
	}
}
