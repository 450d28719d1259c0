package engine

import (
	"math/cmplx"
	"unsafe"
)

// bluestein is Bluestein's algorithm, for any length. With the chirp
// c[j] = exp(∓πi·j²/n), the transform is the convolution
// X[k] = c[k]·Σ x[j]·c[j]·conj(c[k−j]), which is padded to a length m ≥ 2n − 1.
type bluestein struct {
	convolver
	n        int
	distance Steps
	chirp    unsafe.Pointer
}

func (p Planner) bluestein(n, m int, distance Steps) Transform {
	root := p.roots(2 * n)
	filter := p.newFilter(m)
	square := 0 // j² mod 2n
	for j := range n {
		filter[j] = cmplx.Conj(root(square))
		filter[(m-j)%m] = filter[j]
		square = (square + 2*j + 1) % (2 * n)
	}
	chirp := p.table(n, func(j int) complex128 { return cmplx.Conj(filter[j]) })
	return &bluestein{convolver: p.convolver(filter, cmplx.Conj), n: n, distance: distance, chirp: chirp}
}

func (c *bluestein) Run(t *Thread, dst, src unsafe.Pointer, count int) {
	t, first, end := t.divide(count, c.m*c.size)
	top, bottom := t.share(c.height, 1)
	for i := first; i < end; i++ {
		out, in := c.distance.at(dst, src, i)
		a := c.work.shared(t)
		c.multiply(t, c.set.Multiply, a, in, c.chirp, c.n)
		lo, hi := t.share((c.m-c.n)*c.size, cacheLine)
		clear(bytesAt(unsafe.Add(a, c.n*c.size+lo), hi-lo))
		c.transformColumns(t, a)
		for row := top; row < bottom; row++ {
			bins := c.toBins(t, a, row)
			// A forward transform between two conjugations is an inverse transform.
			c.multiplyBins(c.set.MultiplyConjugate, bins, row)
			c.fromBins(t, a, bins, row)
		}
		c.transformColumns(t, a)
		c.multiply(t, c.set.MultiplyConjugate, out, a, c.chirp, c.n)
	}
}
