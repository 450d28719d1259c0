package blas

import (
	"github.com/hpcbench/hpcbench/internal/cpu/isa"
	"github.com/hpcbench/hpcbench/internal/kernel/tile"
)

//go:generate go run ../tools/gen/gemm -out kernels_amd64.s

// The kernels are chosen by switches: a call through a function value would move
// their arguments to the heap.

func (e *engine) multiply(b *tile.Block) {
	switch e.id {
	case avx512 + f32:
		multiplyF32AVX512(b)
	case avx512 + f64:
		multiplyF64AVX512(b)
	case avx512 + c64:
		multiplyC64AVX512(b)
	case avx512 + c128:
		multiplyC128AVX512(b)
	case avx2 + f32:
		multiplyF32AVX2(b)
	case avx2 + f64:
		multiplyF64AVX2(b)
	case avx2 + c64:
		multiplyC64AVX2(b)
	case avx2 + c128:
		multiplyC128AVX2(b)
	default:
		e.multiplyPortable(b)
	}
}

// dots has no portable form: without vectors it would gain nothing.
func (e *engine) dots(d *tile.Dots) {
	switch e.id {
	case avx512 + f32:
		dotsF32AVX512(d)
	case avx512 + f64:
		dotsF64AVX512(d)
	case avx512 + c64:
		dotsC64AVX512(d)
	case avx512 + c128:
		dotsC128AVX512(d)
	case avx2 + f32:
		dotsF32AVX2(d)
	case avx2 + f64:
		dotsF64AVX2(d)
	case avx2 + c64:
		dotsC64AVX2(d)
	case avx2 + c128:
		dotsC128AVX2(d)
	}
}

func (e *engine) gather(p *tile.Pack) {
	switch {
	case e.level == isa.AVX512 && p.ToStep > tile.AVX2.VectorBytes:
		gatherAVX512(p)
	case e.level >= isa.AVX2:
		gatherAVX2(p)
	default:
		gatherPortable(p)
	}
}

func (e *engine) transpose(p *tile.Pack) {
	switch e.id {
	case avx512 + f32:
		transpose4AVX512(p)
	case avx512 + f64, avx512 + c64:
		transpose8AVX512(p)
	case avx512 + c128:
		transpose16AVX512(p)
	case avx2 + f32:
		transpose4AVX2(p)
	case avx2 + f64, avx2 + c64:
		transpose8AVX2(p)
	case avx2 + c128:
		transpose16AVX2(p)
	default:
		e.transposePortable(p)
	}
}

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
