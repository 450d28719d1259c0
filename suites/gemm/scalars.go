package gemm

import (
	"math"

	"github.com/hpcbench/hpcbench/suites/internal/element"
)

// A scalar names a value of α or β. Beside 0, 1 and a general value, there are those
// that a library's shortcuts may mistake for 0 or 1, or may treat apart.
type scalar string

const (
	zero      scalar = "0"
	one       scalar = "1"
	minusOne  scalar = "minus1"
	two       scalar = "two"
	minusZero scalar = "minuszero"
	general   scalar = "other"
	half      scalar = "half"
	tiny      scalar = "tiny"    // 2⁻⁶⁰ of the general value
	nearOne   scalar = "nearone" // 8 ulps above 1
	realOnly  scalar = "real"    // the real part of the general value
	imagOnly  scalar = "imag"    // its imaginary part
	onePlusI  scalar = "oneplusi"
)

// otherScalars lists all but 0 and 1.
var otherScalars = []scalar{minusOne, two, minusZero, general, half, tiny, nearOne, realOnly, imagOnly, onePlusI}

// isComplex reports whether the scalar is only for complex types.
func (s scalar) isComplex() bool { return s == realOnly || s == imagOnly || s == onePlusI }

// isFraction reports whether the scalar would make a product of whole numbers round.
func (s scalar) isFraction() bool { return s == half || s == tiny || s == nearOne }

// value returns the scalar in a type, given the value that stands for [general].
func (s scalar) value(t element.Type, generalValue complex128) complex128 {
	re := element.Truncate(real(generalValue), sumDigits(t))
	im := element.Truncate(imag(generalValue), sumDigits(t))
	if !t.IsComplex() {
		im = 0
	}
	switch s {
	case zero:
		return 0
	case one:
		return 1
	case minusOne:
		return -1
	case two:
		return 2
	case minusZero:
		return complex(math.Copysign(0, -1), 0)
	case half:
		return 0.5
	case tiny:
		return complex(re*0x1p-60, im*0x1p-60)
	case nearOne:
		return complex(1+16*element.Roundoff(sumDigits(t)), 0)
	case realOnly:
		return complex(re, 0)
	case imagOnly:
		return complex(0, im)
	case onePlusI:
		return 1 + 1i
	default:
		return complex(re, im)
	}
}

// scalars returns α and β. On exact data their general values are whole numbers.
func (p *params) scalars() (alpha, beta complex128) {
	if p.data.isExact() {
		return p.alphaName.value(p.typ, 3-2i), p.betaName.value(p.typ, -5+3i)
	}
	return p.alphaName.value(p.typ, 0.7-0.9i), p.betaName.value(p.typ, -1.3+1.1i)
}
