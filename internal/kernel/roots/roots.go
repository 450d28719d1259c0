// Package roots gives the roots of unity that transforms multiply by. Their
// error is part of every result's, so each is rounded only once.
package roots

import (
	"math"
	"math/bits"
)

// Of holds the n-th roots of unity as two tables of about √n entries with twice
// the digits of a float64. A root is the product of one entry from each.
type Of struct {
	n, shift     int
	coarse, fine []precise
}

// New returns the n-th roots.
func New(n int) *Of {
	r := &Of{n: n, shift: bits.Len(uint(n)) / 2}
	powers := func(base precise, count int) []precise {
		table := make([]precise, count)
		table[0] = precise{hi: 1}
		for i := 1; i < count; i++ {
			table[i] = table[i-1].times(base)
		}
		return table
	}
	r.fine = powers(primitive(n), 1<<r.shift+1)
	r.coarse = powers(r.fine[1<<r.shift], n>>r.shift+1)
	return r
}

// At returns exp(−2πi·k/n), for k from 0 to n.
func (r *Of) At(k int) complex128 {
	z := r.coarse[k>>r.shift].times(r.fine[k&(1<<r.shift-1)]).hi
	// What is left of an exact zero is far below any sine that is not one.
	if math.Abs(real(z)) < 0x1p-70 {
		return complex(0, imag(z))
	}
	if math.Abs(imag(z)) < 0x1p-70 {
		return complex(real(z), 0)
	}
	return z
}

// precise is the unevaluated sum hi + lo.
type precise struct{ hi, lo complex128 }

// sumOfProducts returns a·b + c·d + small, and what rounding it lost.
func sumOfProducts(a, b, c, d, small float64) (hi, lo float64) {
	ab, cd := float64(a*b), float64(c*d) // the conversions forbid fusing
	sum := ab + cd
	share := sum - ab
	small += (ab - (sum - share)) + (cd - share) + math.FMA(a, b, -ab) + math.FMA(c, d, -cd)
	hi = sum + small
	return hi, small - (hi - sum)
}

func (x precise) times(y precise) precise {
	cross := x.hi*y.lo + x.lo*y.hi
	re, reLo := sumOfProducts(real(x.hi), real(y.hi), -imag(x.hi), imag(y.hi), real(cross))
	im, imLo := sumOfProducts(real(x.hi), imag(y.hi), imag(x.hi), real(y.hi), imag(cross))
	return precise{complex(re, im), complex(reLo, imLo)}
}

// primitive returns exp(−2πi/n): package math's value z, corrected by a step of
// Newton's method on zⁿ = 1, and by another, since the first leaves n·2⁻¹⁰⁶.
func primitive(n int) precise {
	sin, cos := math.Sincos(-2 * math.Pi / float64(n))
	z := precise{hi: complex(cos, sin)}
	for range 2 {
		power := precise{hi: 1}
		for bit := bits.Len(uint(n)) - 1; bit >= 0; bit-- {
			power = power.times(power)
			if n>>bit&1 != 0 {
				power = power.times(z)
			}
		}
		z = z.times(precise{1, (1 - power.hi - power.lo) / complex(float64(n), 0)})
	}
	return z
}
