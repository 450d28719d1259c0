package gemm

import (
	"math"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
)

// A ring is what a projection computes in. Integers wrap, and so are exact.
type ring interface{ float64 | int64 }

// A vector has a real and an imaginary part. The second is nil in a real vector.
type vector[R ring] struct{ re, im []R }

// add adds z·x to v. If x is real, only the real part of z counts.
func (v vector[R]) add(z complex128, x vector[R]) {
	zRe, zIm := R(real(z)), R(imag(z))
	for i, re := range x.re {
		v.re[i] += zRe * re
	}
	for i, im := range x.im {
		v.re[i] -= zIm * im
		v.im[i] += zRe*im + zIm*x.re[i]
	}
}

// addScaled adds factor·x to y.
func addScaled(y []float64, factor float64, x []float64) {
	for i, v := range x {
		y[i] += factor * v
	}
}

func ones(n int) []float64 { return slices.Repeat([]float64{1}, n) }

// times returns m·x, in units of m.unit.
func times[R ring](m matrix, x vector[R]) vector[R] {
	y := timesReal(m, x.re)
	if x.im != nil {
		y.add(1i, timesReal(m, x.im))
	}
	return y
}

func timesReal[R ring](m matrix, x []R) vector[R] {
	y := vector[R]{re: partTimes(m, realPart, nil, x)}
	if m.typ.IsComplex() {
		y.im = partTimes(m, imaginaryPart, nil, x)
	}
	if m.conjugate {
		for i := range y.im {
			y.im[i] = -y.im[i]
		}
	}
	return y
}

// A mapping replaces each of some numbers by a function of it.
type mapping func(numbers []float64)

func square(numbers []float64) {
	for i, v := range numbers {
		numbers[i] = v * v
	}
}

// markFractions gives 1 for a number that an int64 cannot hold, and 0 for any other.
func markFractions(numbers []float64) {
	for i, v := range numbers {
		numbers[i] = 0
		if float64(int64(v)) != v {
			numbers[i] = 1
		}
	}
}

// markSpecials gives 1 for a NaN or an infinity, and 0 for any other number.
func markSpecials(numbers []float64) {
	for i, v := range numbers {
		numbers[i] = 0
		if math.IsNaN(v) || math.IsInf(v, 0) {
			numbers[i] = 1
		}
	}
}

// mappedTimes returns (f(re m) + f(im m))·x, with f applied to each number.
func mappedTimes(m matrix, f mapping, x []float64) []float64 {
	y := partTimes(m, realPart, f, x)
	if m.typ.IsComplex() {
		addScaled(y, 1, partTimes(m, imaginaryPart, f, x))
	}
	return y
}

// The places of the numbers in an element.
const (
	realPart      = 0
	imaginaryPart = 1
)

// partTimes returns the product of one part of a matrix, as it is stored, with x.
// The mapping f, unless it is nil, is first applied to the matrix's numbers.
func partTimes[R ring](m matrix, part int, f mapping, x []R) []R {
	y := make([]R, m.rows())
	if m.Lines == 0 || m.Length == 0 {
		return y
	}
	bench.Split(len(y), grain/len(x), func(lo, hi int) {
		if m.ByRows {
			row := make([]float64, len(x))
			for i := lo; i < hi; i++ {
				m.readPart(row, part, f, i, 0)
				y[i] = dot(row, x)
			}
			return
		}
		column := make([]float64, hi-lo)
		sums := make([]R, hi-lo) // Sums in y itself would share cache lines between goroutines.
		for j, weight := range x {
			m.readPart(column, part, f, j, lo)
			for i, v := range column {
				sums[i] += R(v) * weight
			}
		}
		copy(y[lo:], sums)
	})
	return y
}

// readPart reads one part of the elements of a line from start on, in units of m.unit,
// and applies f unless it is nil.
func (m *matrix) readPart(numbers []float64, part int, f mapping, line, start int) {
	number := m.typ.Number()
	number.Read(numbers, m.line(line)[start*m.typ.Size()+part*number.Width():], m.typ.Parts())
	if m.unit != 1 {
		for i := range numbers {
			numbers[i] /= m.unit
		}
	}
	if f != nil {
		f(numbers)
	}
}

func dot[R ring](row []float64, x []R) (sum R) {
	for j, v := range row {
		sum += R(v) * x[j]
	}
	return sum
}
