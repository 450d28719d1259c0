package kernel

import (
	"github.com/hpcbench/hpcbench/internal/cpu/isa"
	"github.com/hpcbench/hpcbench/internal/kernel/tile"
)

// The kernels are chosen by switches: a call through a function value would move
// their arguments to the heap.

// Multiply computes a block of C.
func (s *Set) Multiply(b *tile.Block) {
	switch s.id {
	case avx512 + F32:
		multiplyF32AVX512(b)
	case avx512 + F64:
		multiplyF64AVX512(b)
	case avx512 + C64:
		multiplyC64AVX512(b)
	case avx512 + C128:
		multiplyC128AVX512(b)
	case avx2 + F32:
		multiplyF32AVX2(b)
	case avx2 + F64:
		multiplyF64AVX2(b)
	case avx2 + C64:
		multiplyC64AVX2(b)
	case avx2 + C128:
		multiplyC128AVX2(b)
	default:
		s.multiplyPortable(b)
	}
}

// Dots computes dot products. It is only for a set whose DotWidth is above 0,
// since without vectors it would gain nothing over Multiply.
func (s *Set) Dots(d *tile.Dots) {
	switch s.id {
	case avx512 + F32:
		dotsF32AVX512(d)
	case avx512 + F64:
		dotsF64AVX512(d)
	case avx512 + C64:
		dotsC64AVX512(d)
	case avx512 + C128:
		dotsC128AVX512(d)
	case avx2 + F32:
		dotsF32AVX2(d)
	case avx2 + F64:
		dotsF64AVX2(d)
	case avx2 + C64:
		dotsC64AVX2(d)
	case avx2 + C128:
		dotsC128AVX2(d)
	}
}

// Gather copies runs into panels, across which each run is spread.
func (s *Set) Gather(p *tile.Pack) {
	switch {
	case s.Level == isa.AVX512 && p.ToStep > tile.AVX2.VectorBytes:
		gatherAVX512(p)
	case s.Level != isa.Portable:
		gatherAVX2(p)
	default:
		gatherPortable(p)
	}
}

// Transpose copies runs into one panel, of which each run becomes a row.
func (s *Set) Transpose(p *tile.Pack) {
	switch s.id {
	case avx512 + F32:
		transpose4AVX512(p)
	case avx512 + F64, avx512 + C64:
		transpose8AVX512(p)
	case avx512 + C128:
		transpose16AVX512(p)
	case avx2 + F32:
		transpose4AVX2(p)
	case avx2 + F64, avx2 + C64:
		transpose8AVX2(p)
	case avx2 + C128:
		transpose16AVX2(p)
	default:
		s.transposePortable(p)
	}
}

// ShortF32 computes a product with short columns, of float32. It needs AVX-512.
func ShortF32(l *tile.Low) { lowF32AVX512(l) }

// ShortF64 computes a product with short columns, of float64. It needs AVX-512.
func ShortF64(l *tile.Low) { lowF64AVX512(l) }

//go:noescape
func multiplyF32AVX512(args *tile.Block)

//go:noescape
func multiplyF64AVX512(args *tile.Block)

//go:noescape
func multiplyC64AVX512(args *tile.Block)

//go:noescape
func multiplyC128AVX512(args *tile.Block)

//go:noescape
func lowF32AVX512(args *tile.Low)

//go:noescape
func lowF64AVX512(args *tile.Low)

//go:noescape
func gatherAVX512(args *tile.Pack)

//go:noescape
func transpose4AVX512(args *tile.Pack)

//go:noescape
func transpose8AVX512(args *tile.Pack)

//go:noescape
func transpose16AVX512(args *tile.Pack)

//go:noescape
func multiplyF32AVX2(args *tile.Block)

//go:noescape
func multiplyF64AVX2(args *tile.Block)

//go:noescape
func multiplyC64AVX2(args *tile.Block)

//go:noescape
func multiplyC128AVX2(args *tile.Block)

//go:noescape
func gatherAVX2(args *tile.Pack)

//go:noescape
func transpose4AVX2(args *tile.Pack)

//go:noescape
func transpose8AVX2(args *tile.Pack)

//go:noescape
func transpose16AVX2(args *tile.Pack)

//go:noescape
func dotsF32AVX512(args *tile.Dots)

//go:noescape
func dotsF64AVX512(args *tile.Dots)

//go:noescape
func dotsC64AVX512(args *tile.Dots)

//go:noescape
func dotsC128AVX512(args *tile.Dots)

//go:noescape
func dotsF32AVX2(args *tile.Dots)

//go:noescape
func dotsF64AVX2(args *tile.Dots)

//go:noescape
func dotsC64AVX2(args *tile.Dots)

//go:noescape
func dotsC128AVX2(args *tile.Dots)
