package gemm

import (
	"math"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/element"
)

// A dataKind is a value of the axis data.
type dataKind string

const (
	randomData    dataKind = "random"
	exactData     dataKind = "exact"
	scaledData    dataKind = "scaled"
	sparseData    dataKind = "sparse"
	specialData   dataKind = "special"
	subnormalData dataKind = "subnormal"
	hugeData      dataKind = "huge"
	aliasedData   dataKind = "aliased"
)

var dataKinds = []dataKind{randomData, exactData, scaledData, sparseData, specialData, subnormalData, hugeData, aliasedData}

// isExact reports whether every order of summation gives the one right answer on the data.
func (d dataKind) isExact() bool {
	return d == exactData || d == subnormalData || d == hugeData || d == aliasedData
}

// suitsTensorTypes reports whether the data fit the few digits and exponents of those types.
func (d dataKind) suitsTensorTypes() bool {
	return d == randomData || d == exactData || d == sparseData || d == specialData
}

// unit returns the power of two by which C, and one of A and B, are scaled. On huge
// data the sizes of the terms add up to less than an eighth of the greatest number.
func (d dataKind) unit(t element.Type) float64 {
	least := t.Number().SubnormalExponent()
	switch d {
	case subnormalData:
		return math.Ldexp(1, least)
	case hugeData:
		return math.Ldexp(1, -least-2*resultDigits(t))
	}
	return 1
}

// A source gives a real or an imaginary part of the element in row i and column
// j of matrix t. The word is random, and belongs to that part alone.
type source func(t, i, j int, word uint64) float64

// sources are the inputs of a problem.
type sources struct{ a, b, c source }

// The stream of choices decides what holds for a whole row, column or matrix. Its
// words from 0 up belong to rows, and these few to the problem.
const (
	chooseWideRow = -1 - iota
	chooseParity
	chooseScaledOperand
)

// sources returns the inputs of the whole product.
func (p *problem) sources(choices bench.Stream) sources {
	if p.example != nil {
		return sources{a: literal(p.example.a), b: literal(p.example.b)}
	}
	switch p.data {
	case exactData, subnormalData, hugeData:
		return p.exactSources(choices)
	case aliasedData:
		return p.aliasedSources()
	case scaledData:
		return p.scaledSources(choices)
	case sparseData:
		return sources{sparse(choices, 0), sparse(choices, 1), sparse(choices, 2)}
	case specialData:
		return sources{p.special(choices, 0, p.m, p.k), p.special(choices, 1, p.k, p.n), p.special(choices, 2, p.m, p.n)}
	}
	return sources{uniform, uniform, uniform}
}

// uniform is the source of numbers in [-1, 1).
func uniform(_, _, _ int, word uint64) float64 { return float64(int64(word)>>10) * 0x1p-53 }

// sign returns 1 or -1, by the top bit of the word.
func sign(word uint64) float64 { return float64(int64(word)>>63 | 1) }

// scaledSources spreads the inputs over the exponents. Each row of A and C has a
// scale. So has each column of A, and the matching row of B undoes that scale. The
// terms of one element are then alike in size, and all stay visible.
func (p *problem) scaledSources(choices bench.Stream) sources {
	reach := min(-p.typ.Number().SubnormalExponent()/8, 100)
	exponent := func(index int) int { return int(choices.At(index)%uint64(2*reach+1)) - reach }
	// Column l of A takes the choice -1-l, so that it shares none with a row.
	return sources{
		a: func(t, i, l int, word uint64) float64 {
			return math.Ldexp(uniform(t, i, l, word), exponent(i)+exponent(-1-l))
		},
		b: func(t, l, j int, word uint64) float64 { return math.Ldexp(uniform(t, l, j, word), -exponent(-1-l)) },
		c: func(t, i, j int, word uint64) float64 { return math.Ldexp(uniform(t, i, j, word), exponent(i)) },
	}
}

// sparse returns a source with zeros of both signs, for the libraries that skip them.
// Half of the elements are zero, and so is one whole row or column in eight. The
// operand is 0 for A, 1 for B and 2 for C.
func sparse(choices bench.Stream, operand int) source {
	return func(t, i, j int, word uint64) float64 {
		zeroRow := choices.At(8*i+2*operand)%8 == 0
		zeroColumn := choices.At(8*j+2*operand+1)%8 == 0
		if word%2 == 0 || zeroRow || zeroColumn {
			return math.Copysign(0, sign(word))
		}
		return uniform(t, i, j, word)
	}
}

// special returns a source that plants NaN and infinities in a matrix of rows×columns.
// No other number is zero, since a library may skip a term with a zero factor. The
// product of a complex infinity is not defined, so complex types get only NaN.
func (p *problem) special(choices bench.Stream, operand, rows, columns int) source {
	values := []float64{math.NaN(), math.Inf(1), math.Inf(-1)}
	if p.typ.IsComplex() {
		values = values[:1]
	}
	places := uint64(rows * columns)
	return func(t, i, j int, word uint64) float64 {
		// One place is certain, and about one more is left to chance.
		certain := uint64(i*columns+j) == choices.At(4*t+operand)%places
		if certain || word%(places+8) == 0 {
			return values[word>>32%uint64(len(values))]
		}
		return math.Copysign(0x1p-10, sign(word)) + uniform(t, i, j, word)/2
	}
}
