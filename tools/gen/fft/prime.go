package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/hpcbench/hpcbench/internal/kernel/abi"
)

// prime emits the kernel whose lanes are the bins of one row. With s and d the
// sum and the difference of opposite elements, it keeps (Re s, Im d) and
// (Im s, Re d) on the stack, since one vector of (cos, sin) multiplies both.
func (f *function) prime() {
	gap := (abi.MaxOdd + 1) / 2 * f.size // between the two arrays
	stack := addressOf(build.AllocLocal(2*gap + f.bytes).Offset(f.bytes - 1))
	build.ANDQ(operand.I8(-f.bytes), stack)
	// The last vector of a half is at this offset, and may overlap the one before.
	last := build.Load(build.Param("lanes"), build.GP64())
	build.SUBQ(operand.U8(f.width()), last)
	build.IMUL3Q(operand.U8(f.size), last, last)
	mirrorOf := func(row reg.Register) operand.Mem {
		mirror := addressOf(at(row).Idx(last, 2))
		build.SUBQ(f.at, mirror)
		return at(mirror).Offset(f.size + f.bytes)
	}
	advance := func(done operand.LabelRef) {
		build.CMPQ(f.at, last)
		build.JE(done)
		build.ADDQ(operand.U8(f.bytes), f.at)
		build.CMPQ(f.at, last)
		build.CMOVQGT(last, f.at)
	}

	row, folded, done := f.here("row"), f.label("folded"), f.label("done")
	first := f.take()
	f.broadcast(at(f.src), first)
	build.XORQ(f.at, f.at)
	fold := f.here("fold")
	var g graph
	in, inputs := g.inputs(2), f.takeMany(2)
	build.VMOVUPD(at(f.src).Idx(f.at, 1).Offset(f.size), f.vector(inputs[0]))
	build.VMOVUPD(mirrorOf(f.src), f.vector(inputs[1]))
	back, conjugate := g.do(reversed, in[1]), g.constant(1, -1)
	for i, r := range f.run(&g, inputs, []*node{g.do(plus, back, conjugate, in[0]), g.swap(g.do(minus, back, conjugate, in[0]))}) {
		build.VMOVUPD(f.vector(r), at(stack).Idx(f.at, 1).Offset(i*gap))
		f.free(r)
	}
	advance(folded)
	build.JMP(fold)

	place(folded)
	build.XORQ(f.at, f.at)
	build.MOVQ(f.table, f.entry)
	block := f.here("block")
	totals := f.primeSums(stack, gap)
	zero := f.primeBins(first, totals[2*abi.OddBlock:])
	f.storeLow(zero[0], f.size, at(f.dst))
	f.free(zero...)
	for v := range abi.OddBlock {
		bins := f.primeBins(first, totals[2*v:])
		build.VMOVUPD(f.vector(bins[0]), at(f.dst).Idx(f.at, 1).Offset(f.size))
		build.VMOVUPD(f.vector(bins[1]), mirrorOf(f.dst))
		f.free(bins...)
		advance(done)
	}
	build.JMP(block)

	place(done)
	build.ADDQ(f.field("InNext"), f.src)
	build.ADDQ(f.field("OutNext"), f.dst)
	build.DECQ(f.count)
	build.JG(row)
	f.end()
}

// primeSums returns two sums for each vector of a block of bins, then for bin 0.
func (f *function) primeSums(stack reg.Register, gap int) []int {
	totals, folded, coefficients := f.zeros(2*abi.OddBlock+2), f.takeMany(2), f.take()
	from := copyOf(stack)
	build.Load(build.Param("lanes"), f.left)
	term := f.here("term")
	for i, r := range folded {
		f.broadcast(at(from).Offset(i*gap), r)
		total := f.vector(totals[2*abi.OddBlock+i])
		f.emit("VADD", f.vector(r), total, total)
	}
	for v := range abi.OddBlock {
		build.VMOVAPD(at(f.entry).Offset(v*f.bytes), f.vector(coefficients))
		for i, r := range folded {
			f.emit("VFMADD231", f.vector(coefficients), f.vector(r), f.vector(totals[2*v+i]))
		}
	}
	build.ADDQ(operand.U8(f.size), from)
	build.ADDQ(operand.U32(abi.OddBlock*f.bytes), f.entry)
	build.DECQ(f.left)
	build.JG(term)
	f.loadConstant(1, 0, coefficients) // the cosine and the sine of bin 0
	for _, r := range totals[2*abi.OddBlock:] {
		f.emit("VMUL", f.vector(coefficients), f.vector(r), f.vector(r))
	}
	f.free(folded[0], folded[1], coefficients)
	return totals
}

// primeBins turns two sums into a vector of bins, and that of their opposites.
func (f *function) primeBins(first int, sums []int) []int {
	var g graph
	in, own := g.inputs(3), f.take()
	build.VMOVAPS(f.vector(first), f.vector(own))
	cosines, sines := g.do(add, g.do(firsts, in[0], in[1]), in[2]), g.do(seconds, in[0], in[1])
	sign := g.constant(1, -1)
	return f.run(&g, []int{sums[0], sums[1], own}, []*node{g.do(plus, sines, sign, cosines), g.do(reversed, g.do(minus, sines, sign, cosines))})
}
