package vector

import (
	"math/bits"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/reference"
	"github.com/hpcbench/hpcbench/suites/internal/array"
)

// inputElements returns the function that gives element i of a case's input.
func inputElements[T array.Key](p params, s bench.Stream) func(i int) T {
	random := array.Uniform[T](s)
	switch {
	case p.dist == ties:
		return array.Among(s, 0, 1, random(-1), random(-2))
	case p.dist == allEqual:
		return func(int) T { return random(0) }
	case p.dist == extremes:
		return array.Among(s, array.Extremes[T]()...)
	case p.dist == exact:
		// Times the second factor, each element is an addend of an exact sum.
		return array.WholeNumbers[T](s, max(array.ExactAddend[T](p.n)/largestExactFactor, 1))
	case p.op == opUnique:
		// Each element repeats the one before with a probability of one half.
		return func(i int) T {
			for s.At(-1-i)&1 == 1 && i > 0 {
				i--
			}
			return random(i)
		}
	}
	return random
}

// largestExactFactor bounds the second factor of an inner product with dist=exact.
const largestExactFactor = 2

// factorElements is inputElements for the second factor of an inner product.
func factorElements[T array.Key](p params, s bench.Stream) func(i int) T {
	if p.dist == exact {
		return array.WholeNumbers[T](s, largestExactFactor)
	}
	return inputElements[T](p, s)
}

// scalars returns the value and the step of a case. The step of a sequence of
// floats is a power of two, so that fusing its product with the sum changes nothing.
func scalars[T array.Key](p params, s bench.Stream) (value, step T) {
	value = array.Uniform[T](s)(0)
	if p.typ.IsFloating() {
		return value, T(1) / 4
	}
	if p.op == opSequence || p.op == opCounting {
		value = T(s.At(0) >> 44) // 20 bits stay far from overflow.
	}
	return value, 3
}

// plantAnswer puts the answer of a search where the case says, and again at a random
// later place and at the end. No element before the first of these is as good.
func plantAnswer[T array.Key](p params, s bench.Stream, in []T, value T) {
	least, greatest := reference.Limits[T]()
	switch p.op {
	case opMinElement:
		value = least
	case opMaxElement:
		value = greatest
	}
	n := len(in)
	if n == 0 || p.at == nowhere && p.op != opFind {
		return
	}
	place := p.at.index(s, n)
	other := T(1)
	if value == other {
		other = 2
	}
	bench.Split(place, 1<<16, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			if in[i] == value {
				in[i] = other
			}
		}
	})
	if place < n {
		in[place] = value
		in[place+int(s.At(1)%uint64(n-place))] = value
		in[n-1] = value
	}
}

// index returns the first place of the answer among n elements, or n for none.
func (at answerPlace) index(s bench.Stream, n int) int {
	switch at {
	case atFirst:
		return 0
	case atRandom:
		return int(s.At(0) % uint64(n))
	case nowhere:
		return n
	}
	return n - 1
}

// indices returns random indices below n. Those of a scatter are all distinct.
func indices(p params, s bench.Stream) func(i int) uint32 {
	if p.op == opScatter {
		return permutation(s, p.n)
	}
	return func(i int) uint32 { return uint32((s.At(i) >> 32) * uint64(p.n) >> 32) }
}

// permutation returns a random permutation of the numbers below n, by cycle walking.
// Each step of the loop permutes the numbers that have as many bits as n−1. So
// following a cycle until it comes back below n permutes the numbers below n.
func permutation(s bench.Stream, n int) func(i int) uint32 {
	width := bits.Len(uint(max(n-1, 1)))
	mask := uint64(1)<<width - 1
	shift := (width + 1) / 2
	firstFactor := s.At(0) | 1
	offset := s.At(1)
	secondFactor := s.At(2) | 1
	return func(i int) uint32 {
		x := uint64(i)
		for {
			x = (x*firstFactor + offset) & mask
			x = (x ^ x>>shift) * secondFactor & mask
			x ^= x >> shift
			if x < uint64(n) {
				return uint32(x)
			}
		}
	}
}
