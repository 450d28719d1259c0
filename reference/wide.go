package reference

import "math"

// A wideFloat is the unevaluated sum hi + lo, with lo below hi's last bit. The
// error of each operation is about 2⁻¹⁰⁴ of the size of its operands.
type wideFloat struct{ hi, lo float64 }

// normalized returns hi + lo exactly, for a lo that is no greater in size than hi.
func normalized(hi, lo float64) wideFloat {
	sum := hi + lo
	return wideFloat{sum, lo - (sum - hi)}
}

// add finds the rounding error of the sum of the high parts by Knuth's TwoSum.
func (a wideFloat) add(b wideFloat) wideFloat {
	sum := a.hi + b.hi
	fromB := sum - a.hi
	roundingError := (a.hi - (sum - fromB)) + (b.hi - fromB)
	return normalized(sum, roundingError+(a.lo+b.lo))
}

func (a wideFloat) mul(b wideFloat) wideFloat {
	product := float64(a.hi * b.hi) // The conversion forbids fusing the product with a sum.
	roundingError := math.FMA(a.hi, b.hi, -product)
	return normalized(product, roundingError+(a.hi*b.lo+a.lo*b.hi))
}

func (a wideFloat) div(b float64) wideFloat {
	quotient := a.hi / b
	remainder := math.FMA(-quotient, b, a.hi) + a.lo
	return normalized(quotient, remainder/b)
}

// scale multiplies by a power of two or its negative, which is exact.
func (a wideFloat) scale(f float64) wideFloat { return wideFloat{a.hi * f, a.lo * f} }

type wideComplex struct{ re, im wideFloat }

func (a wideComplex) add(b wideComplex) wideComplex {
	return wideComplex{a.re.add(b.re), a.im.add(b.im)}
}

func (a wideComplex) mul(b wideComplex) wideComplex {
	re := a.re.mul(b.re).add(a.im.mul(b.im).scale(-1))
	im := a.re.mul(b.im).add(a.im.mul(b.re))
	return wideComplex{re, im}
}

func (a wideComplex) scale(f float64) wideComplex { return wideComplex{a.re.scale(f), a.im.scale(f)} }

func (a wideComplex) conjIf(conjugate bool) wideComplex {
	if conjugate {
		a.im = a.im.scale(-1)
	}
	return a
}

// rootsOfUnity returns exp(−2πi·k/n) for each k below count. The roots for powers
// of two come from the exponential series, and the rest are their products.
func rootsOfUnity(n, count int) []wideComplex {
	twoPi := wideFloat{2 * math.Pi, 2.4492935982947064e-16}
	roots := make([]wideComplex, 0, count)
	roots = append(roots, wideOne)
	for k := 1; k < count; k *= 2 {
		root := expMinusI(twoPi.mul(wideFloat{hi: float64(k)}).div(float64(n)))
		for _, earlier := range roots[:min(k, count-k)] {
			roots = append(roots, earlier.mul(root))
		}
	}
	return roots
}

var wideOne = wideComplex{re: wideFloat{hi: 1}}

// expMinusI returns exp(−i·angle), by its power series.
func expMinusI(angle wideFloat) wideComplex {
	sum := wideOne
	term := wideOne
	for k := 1.0; math.Abs(term.re.hi+term.im.hi) > 0x1p-110; k++ {
		// Each term is the one before, times −i·angle/k.
		term = wideComplex{term.im.mul(angle).div(k), term.re.mul(angle).div(-k)}
		sum = sum.add(term)
	}
	return sum
}
