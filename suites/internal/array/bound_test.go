package array

import (
	"math"
	"slices"
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/reference"
)

func operandsOf[E any](n int, at func(int) E) []E {
	in := make([]E, n)
	Generate(in, 0, at)
	return in
}

// inThreeOrders folds from the left, from the right, and by halves.
func inThreeOrders[E any](in []E, combine func(a, b E) E) []E {
	var halves func(in []E) E
	halves = func(in []E) E {
		if len(in) == 1 {
			return in[0]
		}
		return combine(halves(in[:len(in)/2]), halves(in[len(in)/2:]))
	}
	left := in[0]
	right := in[len(in)-1]
	for i := 1; i < len(in); i++ {
		left = combine(left, in[i])
		right = combine(in[len(in)-1-i], right)
	}
	return []E{left, right, halves(in)}
}

func eachInput(dist Distribution, f func(Input)) {
	for seed := range uint64(20) {
		for _, n := range []int{2, 3, 10, 150, 3000, 50000} {
			f(Input{bench.NewStream(seed, "bounds"), dist, n})
		}
	}
}

// Each bound is for two results, so one result is within half of it of the truth.
func TestBoundsHoldInAnyOrder(t *testing.T) {
	eachInput(DistUniform, func(in Input) {
		terms := operandsOf(in.N, addends[float32](in))
		sum := 0.0
		units := operandsOf(in.N, factors[complex64](in))
		product := complex128(1)
		for i := range in.N {
			sum += float64(terms[i])
			product *= complex128(units[i])
		}
		for _, got := range inThreeOrders(terms, func(a, b float32) float32 { return a + b }) {
			if bound := SumBound[float32](in.N) / 2; distance(float64(got), sum) > bound {
				t.Errorf("%+v: the sum is %v, want %v ± %g", in, got, sum, bound)
			}
		}
		for _, got := range inThreeOrders(units, func(a, b complex64) complex64 { return a * b }) {
			if bound := productError(in.N) * unitRoundoff[float32]() / 2; complexDistance(complex128(got), product) > bound {
				t.Errorf("%+v: the product is %v, want %v ± %g", in, got, product, bound)
			}
		}
	})
}

func TestExactSumsAreExactAndShowEachTerm(t *testing.T) {
	eachInput(DistExact, func(in Input) {
		terms := operandsOf(in.N, addends[float32](in))
		sum := int64(0)
		for _, term := range terms {
			sum += int64(term)
		}
		for _, got := range inThreeOrders(terms, func(a, b float32) float32 { return a + b }) {
			if int64(got) != sum {
				t.Errorf("%+v: the sum is %v, want %d", in, got, sum)
			}
		}
		if slices.Contains(terms, 0) {
			t.Errorf("%+v: a term is 0, and could be lost unseen", in)
		}
	})
}

func TestUniformFloatsStayInRange(t *testing.T) {
	if lo, hi := Scale[float32](0), Scale[float32](math.MaxUint64); lo != -1 || hi != math.Nextafter32(1, 0) {
		t.Errorf("the range of f32 is [%v, %v]", lo, hi)
	}
	if lo, hi := Scale[float64](0), Scale[float64](math.MaxUint64); lo != -1 || hi != math.Nextafter(1, 0) {
		t.Errorf("the range of f64 is [%v, %v]", lo, hi)
	}
}

func checkGenerateUniform[T reference.Ordered](t *testing.T) {
	const n, lo = 3*grain + 1, 77
	s := bench.NewStream(1, "uniform")
	got, want := make([]T, n), make([]T, n)
	GenerateUniform(got, lo, s)
	Generate(want, lo, Uniform[T](s))
	if !slices.Equal(got, want) {
		t.Error("GenerateUniform and Uniform differ")
	}
}

func TestGenerateUniform(t *testing.T) {
	t.Run("int8", checkGenerateUniform[int8])
	t.Run("uint32", checkGenerateUniform[uint32])
	t.Run("float64", checkGenerateUniform[float64])
}
