package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/hpcbench/hpcbench/internal/kernel/tile"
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
	avx512 bool
	masks  operand.Mem
}

// vector returns vector register i.
func (t target) vector(i int) reg.Register { return vectorOf(i, t.VectorBytes) }

func vectorOf(i, bytes int) reg.Register {
	return reg.Vector.Lookup(reg.Index(i), map[int]reg.Spec{16: reg.S128, 32: reg.S256, 64: reg.S512}[bytes])
}

// by returns the form of an instruction for the width of the target's numbers.
func by[F any](t target, single, double F) F {
	if t.width == 4 {
		return single
	}
	return double
}

func (t target) mul(x, y, dst operand.Op) { by(t, build.VMULPS, build.VMULPD)(x, y, dst) }
func (t target) add(x, y, dst operand.Op) { by(t, build.VADDPS, build.VADDPD)(x, y, dst) }

// fma adds x·y to dst.
func (t target) fma(x, y, dst operand.Op) { by(t, build.VFMADD231PS, build.VFMADD231PD)(x, y, dst) }

func (t target) zero(i int) {
	x := vectorOf(i, 16)
	build.VXORPS(x, x, x)
}

// broadcast fills a vector with one number.
func (t target) broadcast(from operand.Mem, dst reg.Register) {
	switch {
	case t.width == 4:
		build.VBROADCASTSS(from, dst)
	case t.VectorBytes == 16:
		build.VMOVDDUP(from, dst)
	default:
		build.VBROADCASTSD(from, dst)
	}
}

// broadcastElement fills a vector with one element, or one [tile.Pair].
func (t target) broadcastElement(from operand.Mem, dst reg.Register) {
	switch {
	case t.parts == 1:
		t.broadcast(from, dst)
	case t.size() == 8:
		build.VBROADCASTSD(from, dst)
	case t.avx512:
		build.VBROADCASTF32X4(from, dst)
	default:
		build.VBROADCASTF128(from, dst)
	}
}

// swap exchanges the parts of each complex element.
func (t target) swap(src, dst reg.Register) {
	by(t, build.VPERMILPS, build.VPERMILPD)(by[operand.U8](t, 0xb1, 0x55), src, dst)
}

// The mask of a partial vector has one lane for every four bytes, whatever the type.
var (
	opmask     = reg.K1
	vectorMask = reg.Y15
)

// maskTable has a vector of ones, then one of zeros. AVX2 reads its masks from
// across the middle, which is the address returned.
func maskTable() operand.Mem {
	table := build.GLOBL("masks", build.RODATA|build.NOPTR)
	for offset := 0; offset < 64; offset += 8 {
		build.DATA(offset, operand.I64(offset/32-1))
	}
	return table.Offset(32)
}

// setMask makes the mask of the last vector of a run of bytes. It overwrites
// that register, and the spare one.
func (t target) setMask(bytes, spare reg.GPPhysical) {
	build.NEGQ(bytes)
	build.ANDQ(imm(t.VectorBytes-1), bytes) // those that the vector lacks
	if t.avx512 {
		build.SHRQ(operand.U8(2), bytes)
		build.MOVL(imm(1<<(t.VectorBytes/4)-1), spare.As32())
		build.SHRXL(bytes.As32(), spare.As32(), spare.As32())
		build.KMOVW(spare.As32(), opmask)
		return
	}
	build.LEAQ(t.masks.Offset(-t.VectorBytes), spare)
	build.VMOVUPS(at(spare).Idx(bytes, 1), vectorMask)
}

// load reads a vector. A masked one touches no memory past the mask, and has zeros there.
func (t target) load(from operand.Mem, dst reg.Register, masked bool) {
	switch {
	case !masked:
		build.VMOVUPS(from, dst)
	case t.avx512:
		build.VMOVUPS_Z(from, opmask, dst)
	default:
		build.VMASKMOVPS(from, vectorMask, dst)
	}
}

func (t target) store(src reg.Register, to operand.Mem, masked bool) {
	switch {
	case !masked:
		build.VMOVUPS(src, to)
	case t.avx512:
		build.VMOVUPS(src, opmask, to)
	default:
		build.VMASKMOVPS(src, vectorMask, to)
	}
}
