package blas

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/internal/cpu/isa"
	"github.com/hpcbench/hpcbench/internal/kernel/tile"
)

// An engine's id is the sum of a type and an instruction set.
const (
	f32 = iota
	f64
	c64
	c128
	types

	avx2   = int(isa.AVX2) * types
	avx512 = int(isa.AVX512) * types
)

// An engine is the kernels for one type on one instruction set, and the sizes
// of the blocks that suit them. All that lies above the kernels moves bytes,
// and so is compiled once.
type engine struct {
	id    int
	level isa.Level
	tile.Geometry
	size, parts int // of an element: its bytes, and its numbers

	panelBytes, panelRows int // of a panel of A
	// The columns of a panel of B, beside whole panels of A and beside less.
	columns, mostColumns int
	// A block of A, of mc×kc, stays in the second-level cache, and a packed block
	// of B, of kc×nc, in the third.
	mc, kc, nc int

	// one is the element 1, and ones has 1 in both numbers.
	one, ones tile.Pair
}

var engines = func() (all [avx512 + types]engine) {
	for id := range all {
		e := &all[id]
		e.id, e.level = id, isa.Level(id/types)
		e.Geometry = [...]tile.Geometry{portable, tile.AVX2, tile.AVX512}[e.level]
		e.size, e.parts = [...]int{4, 8, 8, 16}[id%types], [...]int{1, 1, 2, 2}[id%types]
		e.panelBytes = e.Vectors * e.VectorBytes
		e.panelRows = e.panelBytes / e.size
		e.columns, e.mostColumns = e.Columns/e.parts, tile.MostColumns/e.parts
		if e.size == 4*e.parts {
			*pairOf[float32](&e.one), *pairOf[float32](&e.ones) = [2]float32{1, 0}, [2]float32{1, 1}
		} else {
			*pairOf[float64](&e.one), *pairOf[float64](&e.ones) = [2]float64{1, 0}, [2]float64{1, 1}
		}
		// CPUs with AVX-512 have 1 MB of second-level cache or more; others may have 256 KB.
		blockBytes := 192 << 10
		if e.kc = 256; e.level == isa.AVX512 {
			e.kc, blockBytes = 384, 512<<10
		}
		e.mc = blockBytes / e.kc / e.size
		e.nc = (4 << 20) / e.kc / e.size
	}
	return all
}()

// typeOf returns the type's part of an engine's id, at no cost: the compiler
// knows the size and the alignment.
func typeOf[T Scalar]() int {
	var x T
	switch {
	case unsafe.Sizeof(x) == 4:
		return f32
	case unsafe.Sizeof(x) == 16:
		return c128
	case unsafe.Alignof(x) == 8:
		return f64
	case unsafe.Alignof(float64(0)) == 8:
		return c64
	}
	if _, isReal := any(x).(float64); isReal { // where a float64 is aligned as a float32 is
		return f64
	}
	return c64
}

// spread turns the complex α and β that the scalars hold into their factors.
func spread[F number](s *tile.Scalars, conjA, conjB bool) {
	alpha, beta := *pairOf[F](&s.Alpha), *pairOf[F](&s.Beta)
	*pairOf[F](&s.Alpha), *pairOf[F](&s.AlphaSwapped) = [2]F{alpha[0], alpha[0]}, [2]F{-alpha[1], alpha[1]}
	*pairOf[F](&s.Beta), *pairOf[F](&s.BetaSwapped) = [2]F{beta[0], beta[0]}, [2]F{-beta[1], beta[1]}
	if *pairOf[F](&s.Cross) = [2]F{-1, 1}; conjA != conjB {
		*pairOf[F](&s.Cross) = [2]F{1, -1}
	}
	// conj(A)·B is conj(A·conj(B)), and α takes the outer conjugation.
	if conjA {
		*pairOf[F](&s.Alpha), *pairOf[F](&s.AlphaSwapped) = [2]F{alpha[0], -alpha[0]}, [2]F{alpha[1], alpha[1]}
	}
}

// accumulate makes β one, for the blocks of K after the first.
func (e *engine) accumulate(s *tile.Scalars) {
	s.Beta, s.BetaSwapped, s.ReadC = e.ones, tile.Pair{}, true
}

// into returns the product that stores p's bare sums, with α = 1 and β = 0, in
// columns that are step bytes apart.
func (e *engine) into(p *product, sums unsafe.Pointer, step int) product {
	q := *p
	q.C, q.CColumn, q.Scalars = sums, step, tile.Scalars{Alpha: e.ones, Cross: p.Cross}
	return q
}
