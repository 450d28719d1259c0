package reference

import "math/cmplx"

// A Matrix gives the element in row i and column j. A real matrix has no imaginary parts.
type Matrix func(i, j int) complex128

// A Gemm is the expression α·A·B + β·C, where A has K columns and B has K rows.
type Gemm struct {
	K           int
	Alpha, Beta complex128
	A, B, C     Matrix
}

// At returns one element of the result, computed in twice the precision of a
// float64 and rounded once. As in the BLAS, α = 0 leaves A and B unread, and
// β = 0 leaves C unread.
func (g *Gemm) At(i, j int) complex128 {
	var result twofold
	if g.Alpha != 0 {
		var dot twofold
		for l := range g.K {
			dot.addProduct(twofoldOf(g.A(i, l)), twofoldOf(g.B(l, j)))
		}
		result.addProduct(twofoldOf(g.Alpha), dot)
	}
	if g.Beta != 0 {
		result.addProduct(twofoldOf(g.Beta), twofoldOf(g.C(i, j)))
	}
	if cmplx.IsInf(result.plain) || cmplx.IsNaN(result.plain) {
		return result.plain
	}
	return complex(result.wide.re.hi, result.wide.im.hi)
}

// A twofold holds one number in two precisions. The wide form gives a finite result.
// The plain form gives any other, since wide arithmetic turns an infinity into NaN.
type twofold struct {
	wide  wideComplex
	plain complex128
}

func twofoldOf(z complex128) twofold {
	return twofold{wideComplex{wideFloat{hi: real(z)}, wideFloat{hi: imag(z)}}, z}
}

// addProduct adds x·y.
func (t *twofold) addProduct(x, y twofold) {
	// Real factors stay real: as complex numbers, ∞ times 1 would hold ∞·0.
	if imag(x.plain) == 0 && imag(y.plain) == 0 && x.wide.im.hi == 0 && y.wide.im.hi == 0 {
		t.wide.re = t.wide.re.add(x.wide.re.mul(y.wide.re))
		t.plain += complex(real(x.plain)*real(y.plain), 0)
		return
	}
	t.wide = t.wide.add(x.wide.mul(y.wide))
	t.plain += x.plain * y.plain
}
