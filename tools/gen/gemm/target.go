package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/hpcbench/hpcbench/internal/kernel/tile"
	"github.com/hpcbench/hpcbench/tools/gen/internal/amd64"
	"github.com/hpcbench/hpcbench/tools/gen/internal/arm64"
)

// An element is one number, or two if it is complex.
type element struct {
	name         string
	width, parts int // the bytes of a number, and the numbers
}

func (e element) size() int { return e.width * e.parts }

// A target is an instruction set and a type of element. Its methods hide how
// instructions differ between them.
type target struct {
	tile.Geometry
	element
	avx512, neon bool
	masks        operand.Mem
}

// vector returns vector register i.
func (t target) vector(i int) reg.Register { return amd64.Vector(i, t.VectorBytes) }

// by returns the form of an instruction for the width of the target's numbers.
func by[F any](t target, single, double F) F {
	if t.width == 4 {
		return single
	}
	return double
}

func (t target) mul(x, y, dst operand.Op) { by(t, asm.VMULPS, asm.VMULPD)(x, y, dst) }
func (t target) add(x, y, dst operand.Op) { by(t, asm.VADDPS, asm.VADDPD)(x, y, dst) }

// fma adds x·y to dst.
func (t target) fma(x, y, dst operand.Op) { by(t, asm.VFMADD231PS, asm.VFMADD231PD)(x, y, dst) }

func (t target) zero(i int) {
	x := amd64.Vector(i, 16)
	asm.VXORPS(x, x, x)
}

// broadcast fills a vector with one number.
func (t target) broadcast(from operand.Mem, dst reg.Register) {
	switch {
	case t.width == 4:
		asm.VBROADCASTSS(from, dst)
	case t.VectorBytes == 16:
		asm.VMOVDDUP(from, dst)
	default:
		asm.VBROADCASTSD(from, dst)
	}
}

// broadcastElement fills a vector with one element, or one [tile.Pair].
func (t target) broadcastElement(from operand.Mem, dst reg.Register) {
	switch {
	case t.parts == 1:
		t.broadcast(from, dst)
	case t.size() == t.VectorBytes:
		asm.VMOVUPS(from, dst)
	case t.neon:
		asm.VMOVDDUP(from, dst)
	case t.size() == 8:
		asm.VBROADCASTSD(from, dst)
	case t.avx512:
		asm.VBROADCASTF32X4(from, dst)
	default:
		asm.VBROADCASTF128(from, dst)
	}
}

// swap exchanges the parts of each complex element.
func (t target) swap(src, dst reg.Register) {
	by(t, asm.VPERMILPS, asm.VPERMILPD)(by[operand.U8](t, 0xb1, 0x55), src, dst)
}

// The mask of a partial vector has one lane for every four bytes, whatever the type.
var (
	opmask     = reg.K1
	vectorMask = reg.Y15
	runBytes   = reg.RBP // NEON has no masks, and keeps the length of a run of float32.
)

// setMask makes the mask of the last vector of a run of bytes. It overwrites
// that register, and the spare one.
func (t target) setMask(bytes, spare reg.GPPhysical) {
	if t.neon {
		if t.size() == 4 {
			asm.MOVQ(bytes, runBytes)
		}
		return
	}
	asm.NEGQ(bytes)
	asm.ANDQ(imm(t.VectorBytes-1), bytes) // those that the vector lacks
	if t.avx512 {
		asm.SHRQ(operand.U8(2), bytes)
		asm.MOVL(imm(1<<(t.VectorBytes/4)-1), spare.As32())
		asm.SHRXL(bytes.As32(), spare.As32(), spare.As32())
		asm.KMOVW(spare.As32(), opmask)
		return
	}
	asm.LEAQ(t.masks.Offset(-t.VectorBytes), spare)
	asm.VMOVUPS(amd64.At(spare).Idx(bytes, 1), vectorMask)
}

// hasPartialVectors reports whether a run of elements can end within a vector.
func (t target) hasPartialVectors() bool { return t.size() < t.VectorBytes }

// load reads a vector. A masked one touches no memory past the mask, and has zeros there.
func (t target) load(from operand.Mem, dst reg.Register, masked bool) {
	switch {
	case !masked || !t.hasPartialVectors():
		asm.VMOVUPS(from, dst)
	case t.neon && t.size() == 8:
		asm.VMOVSD(from, dst)
	case t.neon:
		arm64.LoadFirst(asm, runBytes, from, dst)
	case t.avx512:
		asm.VMOVUPS_Z(from, opmask, dst)
	default:
		asm.VMASKMOVPS(from, vectorMask, dst)
	}
}

func (t target) store(src reg.Register, to operand.Mem, masked bool) {
	switch {
	case !masked || !t.hasPartialVectors():
		asm.VMOVUPS(src, to)
	case t.neon && t.size() == 8:
		asm.VMOVSD(src, to)
	case t.neon:
		arm64.StoreFirst(asm, runBytes, src, to)
	case t.avx512:
		asm.VMOVUPS(src, opmask, to)
	default:
		asm.VMASKMOVPS(src, vectorMask, to)
	}
}

// storeLow stores the first 4, 8 or 16 bytes of a register of 16.
func storeLow(bytes int, src reg.Register, to operand.Mem) {
	map[int]func(...operand.Op){4: asm.VMOVSS, 8: asm.VMOVSD, 16: asm.VMOVUPS}[bytes](src, to)
}
