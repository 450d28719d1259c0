package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/hpcbench/hpcbench/internal/kernel/tile"
)

var pack = field[tile.Pack]

// gather emits the kernel that cuts each run of a [tile.Pack] into pieces of
// ToStep bytes, one for each panel. It takes a band of runs at a time, so that it
// fills whole cache lines of a panel. It writes up to a vector past each piece;
// going from the last vector of the pieces to the first repairs that.
func (t target) gather() {
	const bandLines = 8
	t.begin("gather")
	band, row, lines := reg.RSI, reg.RDI, reg.RCX
	piece, panel, left, offset, step := reg.R8, reg.R9, reg.R10, reg.R11, reg.R12
	from, to, count, fromStep := reg.R13, reg.R14, reg.RDX, reg.R15
	build.MOVQ(pack("From"), band)
	build.MOVQ(pack("To"), row)
	build.MOVQ(pack("Lines"), lines)
	build.MOVQ(pack("ToStep"), step)
	build.MOVQ(pack("FromStep"), fromStep)
	copyVectors := func(masked bool) {
		build.LEAQ(at(piece).Idx(offset, 1), from)
		build.LEAQ(at(panel).Idx(offset, 1), to)
		build.MOVQ(imm(bandLines), count)
		build.CMPQ(lines, count)
		build.CMOVQLT(lines, count)
		line := here("line")
		t.load(at(from), t.vector(0), masked)
		build.PREFETCHT0(at(from).Idx(fromStep, bandLines))
		t.store(t.vector(0), at(to), false)
		build.ADDQ(fromStep, from)
		build.ADDQ(step, to)
		build.DECQ(count)
		build.JNE(line.ref())
	}

	bands := here("band")
	build.MOVQ(band, piece)
	build.MOVQ(row, panel)
	build.MOVQ(pack("Bytes"), left)
	pieces := here("piece")
	build.MOVQ(step, offset)
	build.CMPQ(left, offset)
	build.CMOVQLT(left, offset)
	build.DECQ(offset)
	build.ANDQ(operand.I8(-t.VectorBytes), offset)
	vectors, partial, copied := here("vector"), newLabel("partial"), newLabel("copied")
	build.MOVQ(left, count)
	build.SUBQ(offset, count)
	build.CMPQ(count, imm(t.VectorBytes))
	build.JLT(partial.ref())
	copyVectors(false)
	copied.place()
	build.SUBQ(imm(t.VectorBytes), offset)
	build.JGE(vectors.ref())
	build.ADDQ(step, piece)
	build.ADDQ(pack("ToPanel"), panel)
	build.SUBQ(step, left)
	build.JGT(pieces.ref())
	build.LEAQ(at(band).Idx(fromStep, bandLines), band)
	build.LEAQ(at(row).Idx(step, bandLines), row)
	build.SUBQ(imm(bandLines), lines)
	build.JGT(bands.ref())
	finish()

	partial.place()
	t.setMask(count, reg.RBX)
	copyVectors(true)
	build.JMP(copied.ref())
}

// transpose emits the kernel that makes the runs of a [tile.Pack] the rows of
// one panel. It works in squares of a vector's elements, and writes whole ones.
func (t target) transpose() {
	t.begin("transpose" + map[int]string{4: "4", 8: "8", 16: "16"}[t.size()])
	side := t.VectorBytes / t.size()
	band, corner, lines := reg.RSI, reg.RDI, reg.RCX
	square, to, left, from, fromStep, toStep := reg.R8, reg.R9, reg.R10, reg.R11, reg.R12, reg.R13
	build.MOVQ(pack("Bytes"), left)
	t.setMask(left, from)
	build.MOVQ(pack("From"), band)
	build.MOVQ(pack("To"), corner)
	build.MOVQ(pack("Lines"), lines)
	build.MOVQ(pack("FromStep"), fromStep)
	build.MOVQ(pack("ToStep"), toStep)

	bands := here("band")
	build.MOVQ(band, square)
	build.MOVQ(corner, to)
	build.MOVQ(pack("Bytes"), left)
	squares, partial, loaded := here("square"), newLabel("partial"), newLabel("loaded")
	build.MOVQ(square, from)
	build.CMPQ(left, imm(t.VectorBytes))
	build.JLT(partial.ref())
	for _, masked := range []bool{false, true} {
		if masked {
			build.JMP(loaded.ref())
			partial.place()
		}
		// Rows past the last keep what their registers held, which no one reads.
		for row := range side {
			if row > 0 {
				build.CMPQ(lines, imm(row))
				build.JLE(loaded.ref())
				build.ADDQ(fromStep, from)
			}
			t.load(at(from), t.vector(row), masked)
			if !masked {
				build.PREFETCHT0(at(from).Offset(256))
			}
		}
	}
	loaded.place()
	for _, column := range t.transposeRegisters(side) {
		t.store(column, at(to), false)
		build.ADDQ(toStep, to)
	}
	build.ADDQ(imm(t.VectorBytes), square)
	build.SUBQ(imm(t.VectorBytes), left)
	build.JGT(squares.ref())
	build.IMUL3Q(imm(side), fromStep, from)
	build.ADDQ(from, band)
	build.ADDQ(imm(t.VectorBytes), corner)
	build.SUBQ(imm(side), lines)
	build.JGT(bands.ref())
	finish()
}

// transposeRegisters transposes the square whose rows are in the first
// registers, and returns the registers that hold its columns.
func (t target) transposeRegisters(side int) []reg.Register {
	rows, spare := make([]reg.Register, side), t.vector(side)
	for i := range rows {
		rows[i] = t.vector(i)
	}
	// Each stage interleaves pairs of rows, in units that double from an element
	// to the 16 bytes of a lane, and then whole lanes.
	for distance := 1; distance < side; distance *= 2 {
		low, high := t.interleavers(distance * t.size())
		for i := range rows {
			if other := i + distance; i&distance == 0 {
				low(rows[other], rows[i], spare)
				high(rows[other], rows[i], rows[other])
				rows[i], spare = spare, rows[i]
			}
		}
	}
	if t.size() == 4 { // two stages within a lane leave the order 0, 2, 1, 3
		for i := 0; i < side; i += 4 {
			rows[i+1], rows[i+2] = rows[i+2], rows[i+1]
		}
	}
	return rows
}

type shuffle func(second, first, dst operand.Op)

// interleavers returns the two shuffles that sort the units of two vectors.
func (t target) interleavers(unit int) (low, high shuffle) {
	plain := func(instruction func(...operand.Op)) shuffle {
		return func(second, first, dst operand.Op) { instruction(second, first, dst) }
	}
	lanes := func(wide, narrow operand.U8) shuffle {
		return func(second, first, dst operand.Op) {
			if t.avx512 {
				build.VSHUFF64X2(wide, second, first, dst)
			} else {
				build.VPERM2F128(narrow, second, first, dst)
			}
		}
	}
	switch unit {
	case 4:
		return plain(build.VUNPCKLPS), plain(build.VUNPCKHPS)
	case 8:
		return plain(build.VUNPCKLPD), plain(build.VUNPCKHPD)
	}
	return lanes(0x88, 0x20), lanes(0xdd, 0x31)
}
