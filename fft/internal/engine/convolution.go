package engine

import (
	"math"
	"math/bits"
	"math/cmplx"
	"unsafe"

	"github.com/hpcbench/hpcbench/fft/internal/kernel"
	"github.com/hpcbench/hpcbench/internal/kernel/abi"
)

// convolution plans a length with a large prime factor.
func (p Planner) convolution(n int, distance Steps) Transform {
	m, cost := p.paddedLength(2*n - 1)
	// Rader's permutations take about two cycles an element each, and Bluestein's
	// products as much for each vector.
	if isPrime(n) && n <= math.MaxInt32 && p.cost(n-1)+2*float64(n) < cost+2*float64(m/p.set.Width) {
		return p.rader(n, distance)
	}
	return p.bluestein(n, m, distance)
}

// paddedLength returns the quickest length of at least n, and its cost.
func (p Planner) paddedLength(n int) (best int, cost float64) {
	cost = math.Inf(1)
	for _, odd := range []int{1, 3, 5, 7, 9, 15, 25} {
		m := odd << bits.Len(uint(ceilDiv(n, odd)-1))
		if c := p.cost(m); c < cost {
			best, cost = m, c
		}
	}
	return best, cost
}

// A convolver holds what a cyclic convolution of length m with one filter needs.
type convolver struct {
	m, size  int
	forward  Transform
	spectrum unsafe.Pointer // of the filter, over m
	set      *kernel.Set
	work     scratch // two arrays
}

// convolver takes the filter's spectrum in double precision, and stores it
// through a function.
func (p Planner) convolver(filter []complex128, stored func(complex128) complex128) convolver {
	m, spectrum := len(filter), make([]complex128, len(filter))
	c := convolver{m: m, size: p.size, forward: p.forward().Rows(m, Steps{}), set: p.set}
	double := c.forward
	if p.size == 8 {
		double = NewPlanner(16, false, 1).Rows(m, Steps{})
	}
	NewTeam(1).Run(double, unsafe.Pointer(&spectrum[0]), unsafe.Pointer(&filter[0]), 1)
	c.spectrum = p.table(m, func(k int) complex128 {
		return stored(complex(real(spectrum[k])/float64(m), imag(spectrum[k])/float64(m)))
	})
	c.work = p.scratch(2 * roundUp(m*p.size, cacheLine))
	return c
}

func (c *convolver) arrays(t *Thread) (a, b unsafe.Pointer) {
	a = c.work.shared(t)
	return a, unsafe.Add(a, c.work.bytes/2)
}

// transform is a forward transform that the team starts and ends together.
func (c *convolver) transform(t *Thread, dst, src unsafe.Pointer) {
	t.wait()
	c.forward.Run(t, dst, src, 1)
	t.wait()
}

var oneGroup abi.Pass

// multiply does the thread's share of n products.
func (c *convolver) multiply(t *Thread, f kernel.Func, dst, src, table unsafe.Pointer, n int) {
	if lo, hi := t.share(n, cacheLine/c.size); lo < hi {
		at := lo * c.size
		f(&oneGroup, unsafe.Add(dst, at), unsafe.Add(src, at), unsafe.Add(table, at), 1, hi-lo)
	}
}

// bluestein does any length. With c[j] = exp(∓πi·j²/n), the transform is the
// convolution X[k] = c[k]·Σ x[j]·c[j]·conj(c[k−j]).
type bluestein struct {
	convolver
	n        int
	distance Steps
	chirp    unsafe.Pointer
}

func (p Planner) bluestein(n, m int, distance Steps) Transform {
	root, filter := p.roots(2*n), make([]complex128, m)
	for j, square := 0, 0; j < n; j, square = j+1, (square+2*j+1)%(2*n) {
		filter[j] = cmplx.Conj(root(square))
		filter[(m-j)%m] = filter[j]
	}
	return &bluestein{p.convolver(filter, cmplx.Conj), n, distance, p.table(n, func(j int) complex128 { return cmplx.Conj(filter[j]) })}
}

func (c *bluestein) Run(t *Thread, dst, src unsafe.Pointer, count int) {
	t, first, end := t.divide(count, c.m*c.size)
	for i := first; i < end; i++ {
		out, in := c.distance.at(dst, src, i)
		a, b := c.arrays(t)
		c.multiply(t, c.set.Multiply, a, in, c.chirp, c.n)
		lo, hi := t.share((c.m-c.n)*c.size, cacheLine)
		clear(bytesAt(unsafe.Add(a, c.n*c.size+lo), hi-lo))
		c.transform(t, b, a)
		// Between conjugates, a forward transform is an inverse one.
		c.multiply(t, c.set.MultiplyConjugate, b, b, c.spectrum, c.m)
		c.transform(t, a, b)
		c.multiply(t, c.set.MultiplyConjugate, out, a, c.chirp, c.n)
	}
}

// rader does a prime length. With indices as powers of a generator g, the
// transform is the convolution X[g⁻ᵏ] = x[0] + Σ x[gʲ]·w^(gʲ⁻ᵏ), of length n−1.
type rader[C complex64 | complex128] struct {
	convolver
	distance Steps
	powers   []int32 // gʲ
	logs     []int32 // j at gʲ−1
}

func (p Planner) rader(n int, distance Steps) Transform {
	m, g, root := n-1, generator(n), p.roots(n)
	powers, logs, filter := make([]int32, m), make([]int32, m), make([]complex128, m)
	for j, power := 0, 1; j < m; j, power = j+1, power*g%n {
		powers[j], logs[power-1], filter[(m-j)%m] = int32(power), int32(j), root(power)
	}
	c := p.convolver(filter, func(v complex128) complex128 { return v })
	if p.size == 8 {
		return &rader[complex64]{c, distance, powers, logs}
	}
	return &rader[complex128]{c, distance, powers, logs}
}

// generator returns the least number whose powers are all the units modulo a prime.
func generator(prime int) int {
	power := func(base, exponent int) int {
		result := 1
		for ; exponent > 0; exponent, base = exponent/2, base*base%prime {
			if exponent%2 == 1 {
				result = result * base % prime
			}
		}
		return result
	}
	for g := 2; ; g++ {
		rest := prime - 1
		for rest > 1 && power(g, (prime-1)/leastFactor(rest)) != 1 {
			rest /= leastFactor(rest)
		}
		if rest == 1 {
			return g
		}
	}
}

func (c *rader[C]) Run(t *Thread, dst, src unsafe.Pointer, count int) {
	t, first, end := t.divide(count, c.m*c.size)
	lo, hi := t.share(c.m, cacheLine/c.size)
	for i := first; i < end; i++ {
		out, in := c.distance.at(dst, src, i)
		a, b := c.arrays(t)
		x0 := *(*C)(in)
		gather[C](unsafe.Add(a, lo*c.size), in, c.powers[lo:hi])
		c.transform(t, b, a)
		if lo == 0 && hi > 0 {
			*(*C)(out) = x0 + *(*C)(b)
		}
		c.multiply(t, c.set.Multiply, b, b, c.spectrum, c.m)
		if lo == 0 && hi > 0 {
			*(*C)(b) += x0
		}
		// A second forward transform is the inverse read backwards: X[gᵏ] is at k.
		c.transform(t, a, b)
		gather[C](unsafe.Add(out, (1+lo)*c.size), a, c.logs[lo:hi])
	}
}

func gather[C complex64 | complex128](dst, src unsafe.Pointer, indices []int32) {
	out := unsafe.Slice((*C)(dst), len(indices))
	for i, index := range indices {
		out[i] = *(*C)(unsafe.Add(src, uintptr(index)*unsafe.Sizeof(out[0])))
	}
}
