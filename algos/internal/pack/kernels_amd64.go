package pack

import (
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/hpcbench/hpcbench/internal/cpu/isa"
)

//go:generate go run ../../../tools/gen/pack

var (
	movers       = [...]mover{isa.Portable: movePortable, isa.AVX2: moveAVX2, isa.AVX512: moveAVX512}
	singleMovers = [...]singleMover{isa.AVX2: {stepAVX2, 4 * 32}, isa.AVX512: {stepAVX512, 4 * 64}}
	tileFuncs    = map[int]tileFunc{4: tile4, 8: tile8, 16: tile16}
	canPermute   = cpu.X86.HasAVX512VBMI
)

//go:noescape
func moveAVX2(dst, src unsafe.Pointer, moves []move, count, dstStride, srcStride int)

//go:noescape
func moveAVX512(dst, src unsafe.Pointer, moves []move, count, dstStride, srcStride int)

//go:noescape
func stepAVX2(dst, src unsafe.Pointer, moves []move, count, dstStride, srcStride int)

//go:noescape
func stepAVX512(dst, src unsafe.Pointer, moves []move, count, dstStride, srcStride int)

// permute applies p count times, at least once.
//
//go:noescape
func permute(dst, src unsafe.Pointer, p *permutation, count, dstStride, srcStride int)

//go:noescape
func tile4(dst, src unsafe.Pointer, z *tileShuffle, count, dstStride, srcStride int)

//go:noescape
func tile8(dst, src unsafe.Pointer, z *tileShuffle, count, dstStride, srcStride int)

//go:noescape
func tile16(dst, src unsafe.Pointer, z *tileShuffle, count, dstStride, srcStride int)
