package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/hpcbench/hpcbench/internal/kernel/tile"
)

var dots = field[tile.Dots]

// The registers of the kernel of dot products.
var (
	xRuns            = [tile.DotLines]reg.Register{reg.R8, reg.R9, reg.R10, reg.R11}
	ySteps           = strided{reg.R12, reg.R13}
	yAt, offset, end = reg.RSI, reg.RCX, reg.RDX
	runsLeft, dotsAt = reg.RBX, reg.RDI
)

// dots emits the kernel of [tile.Dots].
func (t target) dots() {
	t.begin("dots" + t.name)
	build.MOVQ(dots("Bytes"), end)
	t.setMask(end, offset)
	build.MOVQ(dots("Bytes"), end)
	build.ANDQ(operand.I8(-t.VectorBytes), end) // of the whole vectors
	build.MOVQ(dots("X"), xRuns[0])
	build.MOVQ(dots("To"), dotsAt)
	build.MOVQ(dots("Lines"), runsLeft)

	group, next := here("group"), newLabel("next")
	for i := 1; i < tile.DotLines; i++ { // runs past the last repeat the first
		build.MOVQ(xRuns[i-1], xRuns[i])
		build.ADDQ(dots("XStep"), xRuns[i])
		build.CMPQ(runsLeft, imm(i))
		build.CMOVQLE(xRuns[0], xRuns[i])
	}
	build.MOVQ(dots("Width"), offset)
	choose(offset, 1, 1, t.DotWidth/t.parts, func(width int) {
		dotTile{t, width}.emit()
		build.JMP(next.ref())
	})
	next.place()
	build.MOVQ(xRuns[tile.DotLines-1], xRuns[0])
	build.ADDQ(dots("XStep"), xRuns[0])
	build.ADDQ(imm(tile.DotLines*t.size()), dotsAt)
	build.SUBQ(imm(tile.DotLines), runsLeft)
	build.JGT(group.ref())
	finish()
}

// A dotTile is the sums of a group of runs of X with each run of Y.
type dotTile struct {
	target
	runs int // of Y
}

// The first registers hold a vector of each run of X, one of Y, and one part of that.
const yVector, yPart = tile.DotLines, tile.DotLines + 1

func (d dotTile) sum(x, y, part int) int { return yPart + 1 + (y*d.parts+part)*tile.DotLines + x }

func (d dotTile) emit() {
	for i := d.sum(0, 0, 0); i < d.sum(0, d.runs, 0); i++ {
		d.zero(i)
	}
	ySteps.load(dots("YStep"), d.runs)
	build.MOVQ(dots("Y"), yAt)
	build.XORL(offset.As32(), offset.As32())
	tail, reduce := newLabel("tail"), newLabel("reduce")
	build.TESTQ(end, end)
	build.JEQ(tail.ref())
	loop := here("k")
	d.accumulate(false)
	build.ADDQ(imm(d.VectorBytes), yAt)
	build.ADDQ(imm(d.VectorBytes), offset)
	build.CMPQ(offset, end)
	build.JLT(loop.ref())
	tail.place()
	build.CMPQ(offset, dots("Bytes"))
	build.JEQ(reduce.ref())
	d.accumulate(true)
	reduce.place()
	build.MOVQ(dotsAt, yAt)
	for y := range d.runs {
		for x := range xRuns {
			d.reduce(x, y, at(yAt).Offset(x*d.size()))
		}
		build.ADDQ(dots("ToStep"), yAt)
	}
}

func (d dotTile) accumulate(masked bool) {
	for x, run := range xRuns {
		d.load(at(run).Idx(offset, 1), d.vector(x), masked)
		if !masked {
			build.PREFETCHT0(at(run).Idx(offset, 1).Offset(512))
		}
	}
	for y := range d.runs {
		d.load(ySteps.line(yAt, y), d.vector(yVector), masked)
		for part := range d.parts {
			factor := d.vector(yVector)
			if d.parts == 2 {
				factor = d.vector(yPart)
				control := by(d.target, []operand.U8{0xa0, 0xf5}, []operand.U8{0x00, 0xff})[part]
				by(d.target, build.VPERMILPS, build.VPERMILPD)(control, d.vector(yVector), factor)
			}
			for x := range xRuns {
				d.fma(factor, d.vector(x), d.vector(d.sum(x, y, part)))
			}
		}
	}
}

// reduce adds up the elements of one sum, by halves, and stores the total.
func (d dotTile) reduce(x, y int, to operand.Mem) {
	const total, half = 0, 1
	sum := d.sum(x, y, 0)
	if d.parts == 2 {
		d.broadcastElement(dots("Cross"), d.vector(total))
		d.swap(d.vector(d.sum(x, y, 1)), d.vector(half))
		d.fma(d.vector(half), d.vector(total), d.vector(sum))
	}
	for bytes := d.VectorBytes / 2; bytes >= d.size(); bytes, sum = bytes/2, total {
		from, upper := vectorOf(sum, max(2*bytes, 16)), vectorOf(half, max(bytes, 16))
		switch bytes {
		case 32:
			build.VEXTRACTF64X4(operand.U8(1), from, upper)
		case 16:
			build.VEXTRACTF128(operand.U8(1), from, upper)
		case 8:
			build.VUNPCKHPD(from, from, upper)
		default:
			build.VMOVSHDUP(from, upper)
		}
		d.add(upper, vectorOf(sum, max(bytes, 16)), vectorOf(total, max(bytes, 16)))
	}
	map[int]func(...operand.Op){4: build.VMOVSS, 8: build.VMOVSD, 16: build.VMOVUPS}[d.size()](vectorOf(total, 16), to)
}
