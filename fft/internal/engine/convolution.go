package engine

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/hpcbench/hpcbench/fft/internal/kernel"
	"github.com/hpcbench/hpcbench/internal/kernel/abi"
)

// convolution plans a length with a large prime factor, by the quicker of Rader's
// and Bluestein's algorithms.
func (p Planner) convolution(n int, distance Steps) Transform {
	m, paddedCost := p.paddedLength(2*n - 1)
	// Rader's tables hold indices of 32 bits.
	if isPrime(n) && n <= math.MaxInt32 {
		// Rader's permutations take about two cycles for each element, and
		// Bluestein's products as many for each vector.
		raderCost := p.cost(n-1) + 2*float64(n)
		bluesteinCost := paddedCost + 2*float64(m/p.set.Width)
		if raderCost < bluesteinCost {
			return p.rader(n, distance)
		}
	}
	return p.bluestein(n, m, distance)
}

// paddedLength returns the quickest length of at least n, and its cost. It tries
// the powers of two and some small multiples of them.
func (p Planner) paddedLength(n int) (best int, bestCost float64) {
	bestCost = math.Inf(1)
	for _, odd := range []int{1, 3, 5, 7, 9, 15, 25} {
		m := odd << bits.Len(uint(ceilDiv(n, odd)-1))
		if cost := p.cost(m); cost < bestCost {
			best = m
			bestCost = cost
		}
	}
	return best, bestCost
}

// A convolver holds what a cyclic convolution of length m with one filter needs.
type convolver struct {
	m, size  int
	forward  Transform
	spectrum unsafe.Pointer // the filter's transform, divided by m
	set      *kernel.Set
	work     scratch // two arrays of m elements
}

// convolver computes the filter's spectrum in double precision, whatever the
// planner's is. It stores what the function stored makes of each bin.
func (p Planner) convolver(filter []complex128, stored func(complex128) complex128) convolver {
	m := len(filter)
	c := convolver{m: m, size: p.size, forward: p.forward().Rows(m, Steps{}), set: p.set}
	inDouble := c.forward
	if p.size == singleSize {
		inDouble = NewPlanner(doubleSize, false, 1).Rows(m, Steps{})
	}
	spectrum := make([]complex128, m)
	NewTeam(1).Run(inDouble, unsafe.Pointer(&spectrum[0]), unsafe.Pointer(&filter[0]), 1)
	c.spectrum = p.table(m, func(k int) complex128 {
		return stored(complex(real(spectrum[k])/float64(m), imag(spectrum[k])/float64(m)))
	})
	c.work = p.scratch(2 * roundUp(m*p.size, cacheLine))
	return c
}

// arrays returns the two arrays of the team's scratch.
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

// oneGroup is the pass of a kernel that never steps to a second group.
var oneGroup abi.Pass

// multiply does the thread's share of n products of src and the table.
func (c *convolver) multiply(t *Thread, products kernel.Func, dst, src, table unsafe.Pointer, n int) {
	lo, hi := t.share(n, cacheLine/c.size)
	if lo < hi {
		at := lo * c.size
		products(&oneGroup, unsafe.Add(dst, at), unsafe.Add(src, at), unsafe.Add(table, at), 1, hi-lo)
	}
}
