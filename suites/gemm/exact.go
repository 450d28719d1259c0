package gemm

import (
	"math"

	"github.com/hpcbench/hpcbench/bench"
)

// Exact inputs are whole numbers for which the sizes of an element's terms add up to
// less than 2^digits, so that no order of summation rounds. Of that range, β·C may
// take an eighth, and α·A·B the rest.

// magnitude returns the most by which a scalar can enlarge a real or imaginary part.
func magnitude(z complex128) int { return max(int(math.Abs(real(z))+math.Abs(imag(z))), 1) }

// sumLimit returns the size of a sum of real terms that would fill the whole range.
func (p *problem) sumLimit() int {
	return 1 << resultDigits(p.typ) / magnitude(p.alpha) / p.typ.Parts()
}

// wholeNumbers returns the source of whole numbers whose size is from 1 to most.
func wholeNumbers(most int) source {
	return func(_, _, _ int, word uint64) float64 { return sign(word) * float64(1+word%uint64(most)) }
}

func (p *problem) exactC() source {
	return wholeNumbers(1 << resultDigits(p.typ) / 8 / magnitude(p.beta))
}

// aliasedSources shares the range evenly among the terms, since A and B are the same numbers.
func (p *problem) aliasedSources() sources {
	eachTerm := p.sumLimit() / 8 * 7 / max(p.k, 1)
	factors := wholeNumbers(int(math.Sqrt(float64(eachTerm))))
	return sources{factors, factors, p.exactC()}
}

// exactFactors makes A and B. Most of their elements are ±1, and those terms take up to
// an eighth of the range. Each element of C also has one wide term: an odd number of
// over half of the range, which needs every digit. In alternate rows of C the wide
// factor comes from B, and in the others from A.
type exactFactors struct {
	k       int
	quarter uint64 // of the range, as far as a factor has the digits for it
	period  int    // A long row of A has one element in so many that is not zero.
	parity  int    // of the rows of C whose wide factor comes from B
	wideRow int    // of B
	// wideColumns has the column of the wide factor, or -1, for each row of A that this
	// process holds. The first of those rows is top.
	wideColumns []int
	top         int
}

func (p *problem) exactSources(choices bench.Stream) sources {
	k := max(p.k, 1)
	e := &exactFactors{
		k:           k,
		quarter:     uint64(min(p.sumLimit(), 1<<p.typ.Digits()) / 4),
		period:      (k-1)/max(p.sumLimit()/8, 1) + 1,
		parity:      int(choices.At(chooseParity) % 2),
		wideRow:     int(choices.At(chooseWideRow) % uint64(k)),
		wideColumns: make([]int, p.share.a.M),
		top:         p.share.a.Top,
	}
	for i := range e.wideColumns {
		e.wideColumns[i] = e.wideColumn(choices, e.top+i)
	}
	return sources{e.a, e.b, p.exactC()}
}

// fromB reports whether the wide factors of row i of C come from B.
func (e *exactFactors) fromB(i int) bool {
	if e.k == 1 { // With one term, the same operand must be the wide one in every row.
		return e.parity == 0
	}
	return i%2 == e.parity
}

// wideColumn chooses any column of row i of A but the one that meets the wide row of B.
func (e *exactFactors) wideColumn(choices bench.Stream, i int) int {
	if e.fromB(i) {
		return -1
	}
	return (e.wideRow + 1 + int(choices.At(i)%uint64(max(e.k-1, 1)))) % e.k
}

// wide returns an odd number of between two and three quarters.
func (e *exactFactors) wide(word uint64) float64 {
	return sign(word) * float64((2*e.quarter+word%(e.quarter-1))|1)
}

func (e *exactFactors) a(_, i, l int, word uint64) float64 {
	switch {
	case l == e.wideColumns[i-e.top]:
		return e.wide(word)
	case l == e.wideRow && !e.fromB(i):
		return 0 // This row has its wide term already.
	case l != e.wideRow && e.period > 1 && (l+i)%e.period != 0:
		return 0
	}
	return sign(word)
}

func (e *exactFactors) b(_, l, _ int, word uint64) float64 {
	if l == e.wideRow && (e.k > 1 || e.fromB(0)) {
		return e.wide(word)
	}
	return sign(word)
}
