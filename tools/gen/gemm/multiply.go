package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/hpcbench/hpcbench/internal/kernel/tile"
)

var block = field[tile.Block]

// The registers of the multiplying kernel.
var (
	aAt, bAt, count = reg.RSI, reg.RDI, reg.RCX
	aStep, bStep    = reg.R11, reg.R12
	columnsOf       = strided{reg.R8, reg.R9, reg.R10, reg.RBX} // B, and then C
	// Where the tile is: the bytes of C's column from it on, and its corners.
	bytesLeft, aTile, cTile = reg.R13, reg.R14, reg.R15
	width                   = reg.RDX // its columns
	// A tile of the full height has too few columns to need their last register. It
	// holds the distance to a column of the next panel of B, another for each tile.
	bAhead = columnsOf[3]
)

// multiply emits the kernel of a [tile.Block]. It walks down each panel of B,
// and has straight code for every shape that a tile can have at the edges.
func (t target) multiply() {
	t.begin("multiply" + t.name)
	columnsLeft, bPanel, cPanel, ahead := build.AllocLocal(8), build.AllocLocal(8), build.AllocLocal(8), build.AllocLocal(8)
	tileBytes := t.Vectors * t.VectorBytes

	build.IMUL3Q(imm(t.size()), block("M"), count)
	t.setMask(count, width)
	build.MOVQ(block("AStep"), aStep)
	build.MOVQ(block("BStep"), bStep)
	build.MOVQ(block("N"), width)
	build.MOVQ(block("B"), bAt)
	build.MOVQ(block("C"), cTile)

	panel := here("panel")
	build.MOVQ(width, columnsLeft)
	build.MOVQ(bAt, bPanel)
	build.MOVQ(cTile, cPanel)
	build.CMPQ(width, block("Columns"))
	build.CMOVQGT(block("Columns"), width)
	build.IMUL3Q(imm(t.size()), block("M"), bytesLeft)
	build.MOVQ(block("A"), aTile)
	build.MOVQ(block("BPanel"), count)
	build.MOVQ(count, ahead)

	down, next := here("tile"), newLabel("next")
	build.MOVQ(aTile, aAt)
	build.MOVQ(bPanel, bAt)
	t.prefetchC()
	build.MOVQ(ahead, bAhead)
	build.MOVQ(block("BColumn"), count)
	build.ADDQ(count, ahead)
	build.MOVQ(block("K"), count)
	choose(bytesLeft, t.VectorBytes, 1, t.Vectors, func(vectors int) {
		columns := tile.MostColumns
		if vectors == t.Vectors {
			columns = t.Columns
		}
		choose(width, 1, 1, columns/t.parts, func(columns int) {
			registerTile{t, vectors, columns, block}.emit(next)
		})
	})
	next.place()
	build.ADDQ(block("APanel"), aTile)
	build.ADDQ(imm(tileBytes), cTile)
	build.SUBQ(imm(tileBytes), bytesLeft)
	build.JGT(down.ref())

	build.MOVQ(block("CColumn"), cTile)
	build.IMULQ(width, cTile)
	build.ADDQ(cPanel, cTile)
	build.MOVQ(bPanel, bAt)
	build.ADDQ(block("BPanel"), bAt)
	build.NEGQ(width)
	build.ADDQ(columnsLeft, width)
	build.JGT(panel.ref())
	finish()
}

// prefetchC fetches the tile of C while the sums are made, if they take long enough.
func (t target) prefetchC() {
	const leastK = 48
	skip, column := newLabel("fetched"), columnsOf[0]
	build.CMPQ(block("K"), imm(leastK))
	build.JLT(skip.ref())
	build.MOVQ(width, count)
	build.MOVQ(cTile, column)
	loop := here("fetch")
	tileBytes := t.Vectors * t.VectorBytes
	for offset := 0; offset <= tileBytes; offset += 64 {
		build.PREFETCHT0(at(column).Offset(min(offset, tileBytes-1)))
	}
	build.ADDQ(block("CColumn"), column)
	build.DECQ(count)
	build.JNE(loop.ref())
	skip.place()
}

// A registerTile is a part of C whose sums stay in registers.
type registerTile struct {
	target
	vectors, columns int
	field            func(name string) operand.Mem // of the kernel's argument
}

// sum numbers the register for vector v of column j, times a part of B. The
// first registers are left for a column of A and an element of B.
func (r registerTile) sum(v, j, part int) int {
	return max(r.vectors, 2) + 1 + (part*r.columns+j)*r.vectors + v
}

func (r registerTile) each(f func(v, j int, sum reg.Register)) {
	for j := range r.columns {
		for v := range r.vectors {
			f(v, j, r.vector(r.sum(v, j, 0)))
		}
	}
}

func (r registerTile) start() {
	columnsOf.load(r.field("BColumn"), r.columns)
	for i := range r.sums() {
		r.zero(r.sum(0, 0, 0) + i)
	}
}

// emit has the tile twice, since masks are slow on some CPUs: for whole vectors,
// and with the last one partial.
func (r registerTile) emit(next label) {
	r.start()
	partial := newLabel("partial")
	build.CMPQ(bytesLeft, imm(r.vectors*r.VectorBytes))
	build.JLT(partial.ref())
	for _, masked := range []bool{false, true} {
		if masked {
			partial.place()
		}
		r.headStart(masked)
		r.accumulate(masked)
		r.update(masked)
		build.JMP(next.ref())
	}
}

func (r registerTile) sums() int { return r.vectors * r.columns * r.parts }

// accumulate adds the products of the remaining columns of A with rows of B.
func (r registerTile) accumulate(masked bool) {
	loop := here("k")
	r.step(masked, 0)
	build.DECQ(count)
	build.JNE(loop.ref())
}

// headStart takes all but the last terms of long sums, in the tiles for which
// there is a better loop than the plain one.
func (r registerTile) headStart(masked bool) {
	from := func(terms int, loop func()) {
		short := newLabel("short")
		build.CMPQ(count, imm(terms))
		build.JLT(short.ref())
		loop()
		short.place()
	}
	switch {
	case r.sums() <= 4: // it takes eight to keep two multipliers busy
		from(16, func() { r.alternate(masked) })
	case r.avx512 && !masked && r.vectors == r.Vectors && r.columns*r.parts == r.Columns: // AVX2 has no slots to spare
		from(128, r.prefetching)
	}
}

// alternate gives every second term to a second set of sums.
func (r registerTile) alternate(masked bool) {
	first, second := r.sum(0, 0, 0), r.sum(0, 0, 0)+r.sums()
	for i := range r.sums() {
		r.zero(second + i)
	}
	loop := here("pair")
	r.step(masked, 0)
	r.step(masked, r.sums())
	build.SUBQ(imm(2), count)
	build.CMPQ(count, imm(2))
	build.JGT(loop.ref())
	for i := range r.sums() {
		r.add(r.vector(second+i), r.vector(first+i), r.vector(first+i))
	}
}

// prefetching fetches A from the second-level cache, and the next panel of B to it.
func (r registerTile) prefetching() {
	const stepsAhead = 8
	build.DECQ(count)
	loop := here("ahead")
	build.PREFETCHT1(at(bAt).Idx(bAhead, 1))
	for v := range r.vectors {
		build.PREFETCHT0(at(aAt).Idx(aStep, stepsAhead).Offset(v * r.VectorBytes))
	}
	r.step(false, 0)
	build.DECQ(count)
	build.JNE(loop.ref())
	build.INCQ(count)
}

// step adds the product of one column of A with one row of B, to the sums that lie
// some registers after the tile's own.
func (r registerTile) step(masked bool, shift int) {
	b := r.vector(r.vectors)
	for v := range r.vectors {
		r.load(at(aAt).Offset(v*r.VectorBytes), r.vector(v), masked && v == r.vectors-1)
	}
	for j := range r.columns {
		for part := range r.parts {
			from := columnsOf.line(bAt, j).Offset(part * r.width)
			if r.vectors == 1 && r.avx512 {
				by(r.target, build.VFMADD231PS_BCST, build.VFMADD231PD_BCST)(from, r.vector(0), r.vector(r.sum(0, j, part)+shift))
				continue
			}
			r.broadcast(from, b)
			for v := range r.vectors {
				r.fma(b, r.vector(v), r.vector(r.sum(v, j, part)+shift))
			}
		}
	}
	build.ADDQ(aStep, aAt)
	build.ADDQ(bStep, bAt)
}

// update sets C to α times the sums plus β·C.
func (r registerTile) update(masked bool) {
	factor, swapped, scratch := r.vector(0), r.vector(1), r.vector(2)
	complexTile, scaled := r.parts == 2, newLabel("scaled")
	if complexTile {
		r.broadcastElement(r.field("Cross"), factor)
		r.each(func(v, j int, sum reg.Register) {
			r.swap(r.vector(r.sum(v, j, 1)), scratch)
			r.fma(scratch, factor, sum)
		})
		r.broadcastElement(r.field("AlphaSwapped"), swapped)
	} else {
		build.CMPB(r.field("AlphaIsOne"), operand.U8(0))
		build.JNE(scaled.ref())
	}
	r.broadcastElement(r.field("Alpha"), factor)
	r.each(func(_, _ int, sum reg.Register) {
		if complexTile {
			r.swap(sum, scratch)
		}
		r.mul(factor, sum, sum)
		if complexTile {
			r.fma(scratch, swapped, sum)
		}
	})

	scaled.place()
	columnsOf.load(r.field("CColumn"), r.columns)
	place := func(v, j int) (operand.Mem, bool) {
		return columnsOf.line(cTile, j).Offset(v * r.VectorBytes), masked && v == r.vectors-1
	}
	store := newLabel("store")
	build.CMPB(r.field("ReadC"), operand.U8(0))
	build.JEQ(store.ref())
	r.broadcastElement(r.field("Beta"), factor)
	if complexTile {
		r.broadcastElement(r.field("BetaSwapped"), swapped)
	}
	r.each(func(v, j int, sum reg.Register) {
		c, masked := place(v, j)
		if !masked && !complexTile {
			r.fma(c, factor, sum)
			return
		}
		r.load(c, scratch, masked)
		r.fma(scratch, factor, sum)
		if complexTile {
			r.swap(scratch, scratch)
			r.fma(scratch, swapped, sum)
		}
	})
	store.place()
	r.each(func(v, j int, sum reg.Register) {
		c, masked := place(v, j)
		r.store(sum, c, masked)
	})
}
