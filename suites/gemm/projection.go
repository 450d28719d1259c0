package gemm

import (
	"math"

	"github.com/hpcbench/hpcbench/suites/internal/element"
)

// A projection tests every row of C at the cost of reading it once. On a grid, all ranks
// make their projections together, and use them together.
type projection interface {
	// suspectRow returns a row of C that seems to be wrong, or -1.
	suspectRow(c matrix) int
}

// expected returns α·A·(B·x) + β·C₀·x for product t. To compare that with C·x, for a
// random x, is Freivalds's check. On a grid, x is this rank's part of the vector, and the
// results of the ranks in a row add up to the right one.
func expected[R ring](p *problem, t int, x []R) vector[R] {
	want := vector[R]{re: make([]R, p.spec.M)}
	if p.typ.IsComplex() {
		want.im = make([]R, p.spec.M)
	}
	if p.alpha != 0 {
		y := timesReal(p.b.from(t), x)
		y = vector[R]{re: forA(p.share, y.re), im: forA(p.share, y.im)}
		want.add(p.alpha, times(p.a.from(t), y))
	}
	if p.beta != 0 {
		want.add(p.beta, timesReal(p.initial.from(t), x))
	}
	return want
}

// residual returns C·x minus what it should be, for the rows of C that this process has a part of.
func residual[R ring](s *share, c matrix, x []R, want vector[R]) vector[R] {
	difference := timesReal(c, x)
	difference.add(-1, want)
	addUp(s, s.row, difference.re)
	addUp(s, s.row, difference.im)
	return difference
}

// An exactProjection computes modulo 2^64 with odd weights, so that any one wrong
// element changes the sum of its row.
type exactProjection struct {
	share   *share
	weights []int64
	want    vector[int64]
}

func (p *problem) newExactProjection(t int) projection {
	weights := make([]int64, p.spec.N)
	for j := range weights {
		weights[j] = int64(p.weights.At(p.share.c.Left+j) | 1)
	}
	return &exactProjection{share: p.share, weights: weights, want: expected(p, t, weights)}
}

func (e *exactProjection) suspectRow(c matrix) int {
	difference := residual(e.share, c, e.weights, e.want)
	for i, fractions := range mappedTimes(c, markFractions, ones(len(e.weights))) {
		if fractions > 0 || difference.re[i] != 0 || difference.im != nil && difference.im[i] != 0 {
			return i
		}
	}
	return -1
}

// A roundedProjection has weights of random sign and of a size from 1/2 to 1, so
// that rounding errors add as squares and no element is hidden.
type roundedProjection struct {
	share      *share
	weights    []float64
	want       vector[float64]
	tolerances []float64 // of each row
}

func (p *problem) newRoundedProjection(t int) projection {
	weights := make([]float64, p.spec.N)
	for j := range weights {
		v := p.weights.Float(p.share.c.Left + j)
		weights[j] = (v + math.Copysign(1, v)) / 2
	}
	// The projection's own sums, of n and of k terms in float64, round as well.
	relative := likelyError(p.typ, p.k) + likelyError(element.F64, p.n+p.k)
	underflow := deviations * math.Sqrt(float64(p.n)) * underflowError(p.typ, p.k)
	tolerances := p.squaredTerms(t)
	for i, squares := range tolerances {
		tolerances[i] = relative*math.Sqrt(squares) + underflow
	}
	return &roundedProjection{share: p.share, weights: weights, want: expected(p, t, weights), tolerances: tolerances}
}

// squaredTerms returns, for each row of product t, the sum of the squares of all its terms.
func (p *problem) squaredTerms(t int) []float64 {
	sums := make([]float64, p.spec.M)
	all := ones(p.spec.N)
	if p.alpha != 0 {
		rowsOfB := forA(p.share, mappedTimes(p.b.from(t), square, all))
		addScaled(sums, squaredSize(p.alpha), mappedTimes(p.a.from(t), square, rowsOfB))
	}
	if p.beta != 0 {
		addScaled(sums, squaredSize(p.beta), mappedTimes(p.initial.from(t), square, all))
	}
	addUp(p.share, p.share.row, sums)
	return sums
}

func squaredSize(z complex128) float64 { return real(z)*real(z) + imag(z)*imag(z) }

func (r *roundedProjection) suspectRow(c matrix) int {
	difference := residual(r.share, c, r.weights, r.want)
	for i, tolerance := range r.tolerances {
		distance := math.Abs(difference.re[i])
		if difference.im != nil {
			distance = math.Hypot(distance, difference.im[i])
		}
		if distance > tolerance || math.IsNaN(distance) {
			return i
		}
	}
	return -1
}

// A finiteProjection is for special data. It requires an element to be finite unless
// a NaN or an infinity of the inputs reaches its row or its column.
type finiteProjection struct {
	specialsInRow []float64 // how many reach each row
	finiteColumns []float64 // 1 for a column that none reaches, and otherwise 0
}

func (p *problem) newFiniteProjection(t int) *finiteProjection {
	f := &finiteProjection{
		specialsInRow: mappedTimes(p.a.from(t), markSpecials, ones(p.share.a.N)),
		finiteColumns: ones(p.spec.N),
	}
	if p.beta != 0 {
		addScaled(f.specialsInRow, 1, mappedTimes(p.initial.from(t), markSpecials, ones(p.spec.N)))
	}
	addUp(p.share, p.share.row, f.specialsInRow)
	specialsInColumn := mappedTimes(p.b.from(t).transposed(), markSpecials, ones(p.share.b.M))
	addUp(p.share, p.share.column, specialsInColumn)
	for j, specials := range specialsInColumn {
		if specials > 0 {
			f.finiteColumns[j] = 0
		}
	}
	return f
}

// reaches reports whether a NaN or an infinity reaches row i or column j.
func (f *finiteProjection) reaches(i, j int) bool {
	return f.specialsInRow[i] > 0 || f.finiteColumns[j] == 0
}

func (f *finiteProjection) suspectRow(c matrix) int {
	for i, specials := range mappedTimes(c, markSpecials, f.finiteColumns) {
		if specials > 0 && f.specialsInRow[i] == 0 {
			return i
		}
	}
	return -1
}
