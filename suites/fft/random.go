package fft

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
)

// roundLength returns a length from about lo up to hi that is a power of two times
// a number below 32. Such a length is quick to transform and quick to plan, while
// a product of many small primes can take FFTW's planner a second.
func roundLength(r *rand.Rand, lo, hi int) int {
	n := lo + r.IntN(hi-lo+1)
	shift := max(bits.Len(uint(n))-5, 0)
	return n >> shift << shift
}

// shapeWithin returns a shape of about lo to hi points. Only its last length is round.
func shapeWithin(r *rand.Rand, lo, hi, dimensions int) string {
	shape := make([]int, dimensions)
	for d := range dimensions - 1 {
		// A length takes about its share of the points that are left.
		exponent := (0.4 + r.Float64()) / float64(dimensions-d)
		n := max(2, int(math.Pow(float64(hi), exponent)))
		shape[d] = n
		lo = (lo + n - 1) / n
		hi = (hi + n - 1) / n
	}
	shape[dimensions-1] = roundLength(r, lo, hi)
	return bench.FormatShape(shape)
}

// randomShape returns a shape of 1 to 3 dimensions, with at most the given points.
func randomShape(r *rand.Rand, most int) string {
	shape := make([]int, 1+r.IntN(5)/2)
	for d := range shape {
		exponent := math.Sqrt(r.Float64()) / math.Sqrt(float64(len(shape)-d))
		shape[d] = randomLength(r, int(math.Pow(float64(most), exponent)))
		most /= shape[d]
	}
	r.Shuffle(len(shape), func(a, b int) { shape[a], shape[b] = shape[b], shape[a] })
	return bench.FormatShape(shape)
}

// randomLength returns a length up to a limit. Half of its results are products of
// small primes, which a uniform choice would seldom give.
func randomLength(r *rand.Rand, limit int) int {
	uniform := 1 + r.IntN(limit)
	if r.IntN(2) != 0 {
		return uniform
	}
	n := 1
	for range 24 {
		factor := bench.OneOf(r, 2, 2, 2, 2, 3, 3, 5, 5, 7, 11, 13)
		if n*factor <= limit {
			n *= factor
		}
	}
	return n
}

// layoutChoices has the values that randomLayout draws from. It sets an axis one time in oneIn.
var layoutChoices = []struct {
	axis   string
	oneIn  int
	values []string
}{
	{"batch", 2, []string{"2", "3", "4", "5", "6", "7", "8", "9", "13"}},
	{"stride", 4, []string{"2", "3", "4", "8", "17", "1x2", "2x1", "5x3", "1x7", "16x1"}},
	{"pad", 3, []string{"1", "2", "3", "8", "1x0", "0x1", "4x0", "0x3", "2x5"}},
	{"gap", 4, []string{"1", "2", "7", "1x0", "0x1", "4x3"}},
	{"interleave", 6, []string{"both", "in", "out"}},
	{"align", 3, []string{"element", "fence"}},
	{"offset", 3, []string{"1", "2", "4", "8", "1x0", "0x1", "2x0", "0x2", "3x6", "4x0", "0x4"}},
	{"repeat", 6, []string{"2", "2", "3"}},
	{"threads", 4, []string{"1", "1", "3", "4"}},
}

// randomLayout returns settings for the axes that say where elements lie, and how a plan is called.
func randomLayout(r *rand.Rand) string {
	var settings []string
	for _, choice := range layoutChoices {
		if r.IntN(choice.oneIn) == 0 {
			settings = append(settings, choice.axis+"="+bench.OneOf(r, choice.values...))
		}
	}
	return strings.Join(settings, "/")
}
