package reference

import "math"

// Extended is the real number Hi + Lo, with Lo below the last bit of Hi. Its
// arithmetic errs by about 2⁻¹⁰⁴ of the size of its operands, so it can judge C's
// long double as well as float64.
type Extended struct{ Hi, Lo float64 }

// Add returns a + b. If that is not finite, it is the sum of the high parts.
func (a Extended) Add(b Extended) Extended {
	if plain := a.Hi + b.Hi; math.IsNaN(plain) || math.IsInf(plain, 0) {
		return Extended{Hi: plain}
	}
	sum := wideFloat{a.Hi, a.Lo}.add(wideFloat{b.Hi, b.Lo})
	return Extended{sum.hi, sum.lo}
}

// Mul returns a · b, for finite numbers.
func (a Extended) Mul(b Extended) Extended {
	product := wideFloat{a.Hi, a.Lo}.mul(wideFloat{b.Hi, b.Lo})
	return Extended{product.hi, product.lo}
}

// Scale multiplies by a power of two or its negative, which is exact.
func (a Extended) Scale(f float64) Extended { return Extended{a.Hi * f, a.Lo * f} }

// Less reports whether a < b.
func (a Extended) Less(b Extended) bool { return a.Hi < b.Hi || a.Hi == b.Hi && a.Lo < b.Lo }
