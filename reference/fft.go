package reference

import (
	"math/bits"
	"slices"
)

// FFT replaces x, an array of the given shape whose last index varies fastest,
// by its discrete Fourier transform along every axis:
//
//	X[k] = Σ x[j]·exp(∓2πi·jk/n), with + for the inverse, which is not scaled.
//
// If x holds several such arrays in a row, each is transformed. Any length
// takes O(n log n) time. The arithmetic has about 100 bits, so that the one
// rounding to float64 at the end is all the error that shows.
func FFT(x []complex128, shape []int, inverse bool) {
	if len(x) == 0 {
		return
	}
	// The inverse is the forward transform between two conjugations.
	data := make([]wideComplex, len(x))
	for i, v := range x {
		data[i] = wideComplex{wideFloat{hi: real(v)}, wideFloat{hi: imag(v)}}.conjIf(inverse)
	}
	stride := 1
	for _, n := range slices.Backward(shape) {
		transform := forwardDFT(n)
		line := make([]wideComplex, n)
		for i := range len(x) / n {
			start := i/stride*stride*n + i%stride
			for j := range line {
				line[j] = data[start+j*stride]
			}
			transform(line)
			for j, v := range line {
				data[start+j*stride] = v
			}
		}
		stride *= n
	}
	for i, v := range data {
		v = v.conjIf(inverse)
		x[i] = complex(v.re.hi, v.im.hi)
	}
}

// forwardDFT returns the function that transforms n values in place.
func forwardDFT(n int) func([]wideComplex) {
	if n&(n-1) == 0 {
		return radix2DFT(n)
	}
	return chirpDFT(n)
}

// radix2DFT is the algorithm of Cooley and Tukey, for a power of two.
func radix2DFT(n int) func([]wideComplex) {
	roots := rootsOfUnity(n, n/2)
	return func(x []wideComplex) {
		for i := 1; i < n; i++ {
			j := int(bits.Reverse(uint(i)) >> (bits.LeadingZeros(uint(n)) + 1))
			if i < j {
				x[i], x[j] = x[j], x[i]
			}
		}
		for half := 1; half < n; half *= 2 {
			step := n / (2 * half)
			for start := 0; start < n; start += 2 * half {
				for k := range half {
					even := x[start+k]
					odd := x[start+half+k].mul(roots[k*step])
					x[start+k] = even.add(odd)
					x[start+half+k] = even.add(odd.scale(-1))
				}
			}
		}
	}
}

// chirpDFT is Bluestein's algorithm. With c[j] = exp(−πi·j²/n), the transform
// is the convolution X[k] = c[k]·Σ x[j]·c[j]·conj(c[k−j]), which is done by
// transforms whose length m is a power of two.
func chirpDFT(n int) func([]wideComplex) {
	m := 1 << bits.Len(uint(2*n-2))
	transform := radix2DFT(m)
	roots := rootsOfUnity(2*n, 2*n)
	chirp := make([]wideComplex, n)
	filter := make([]wideComplex, m)
	square := 0 // j² mod 2n
	for j := range n {
		chirp[j] = roots[square]
		filter[j] = chirp[j].conjIf(true).scale(1 / float64(m))
		filter[(m-j)%m] = filter[j]
		square = (square + 2*j + 1) % (2 * n)
	}
	transform(filter)
	work := make([]wideComplex, m)
	return func(x []wideComplex) {
		clear(work)
		for j := range x {
			work[j] = x[j].mul(chirp[j])
		}
		transform(work)
		for k := range work {
			work[k] = work[k].mul(filter[k])
		}
		transform(work) // A second forward transform is the inverse, read backwards.
		for k := range x {
			x[k] = work[(m-k)%m].mul(chirp[k])
		}
	}
}
