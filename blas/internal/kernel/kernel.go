// Package kernel has the innermost loops of package blas: in assembly for AVX-512,
// AVX2 and NEON, and in plain Go for other CPUs. Package tile describes their arguments.
//
// A run is a row or a column whose elements are adjacent in memory. A panel is a strip of
// an operand, as wide as the register tile, in the order in which Multiply reads it.
package kernel

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/internal/cpu/isa"
	"github.com/hpcbench/hpcbench/internal/kernel/tile"
)

//go:generate go run ../../../tools/gen/gemm

// An Element is a type of matrix element.
type Element int

// The elements, and their number.
const (
	F32 Element = iota
	F64
	C64
	C128
	Elements
)

// The id of a [Set] is the sum of one of these and an [Element].
const (
	avx2   = Element(isa.AVX2) * Elements
	avx512 = Element(isa.AVX512) * Elements
	neon   = Element(isa.NEON) * Elements
)

// A Set is the kernels for one type of element on one instruction set.
type Set struct {
	id    Element
	Level isa.Level
	tile.Geometry
	Size       int // bytes in an element
	Parts      int // numbers in an element: 2 if it is complex
	PanelBytes int // bytes in a column of a panel of A
}

var (
	geometries = [...]tile.Geometry{isa.Portable: portable, isa.AVX2: tile.AVX2, isa.AVX512: tile.AVX512, isa.NEON: tile.NEON}
	sizes      = [Elements]int{F32: 4, F64: 8, C64: 8, C128: 16}
	parts      = [Elements]int{F32: 1, F64: 1, C64: 2, C128: 2}
)

// NewSet returns the kernels for an element on an instruction set.
func NewSet(level isa.Level, element Element) Set {
	geometry := geometries[level]
	return Set{
		id:         Element(level)*Elements + element,
		Level:      level,
		Geometry:   geometry,
		Size:       sizes[element],
		Parts:      parts[element],
		PanelBytes: geometry.Vectors * geometry.VectorBytes,
	}
}

// IsSingle reports whether the numbers of an element are float32.
func (s *Set) IsSingle() bool { return s.Size == 4*s.Parts }

// A Number is a real element, or a part of a complex one.
type Number interface{ float32 | float64 }

// PairOf returns the two numbers that a pair holds.
func PairOf[F Number](p *tile.Pair) *[2]F { return (*[2]F)(unsafe.Pointer(p)) }
