package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/hpcbench/hpcbench/internal/kernel/abi"
	"github.com/hpcbench/hpcbench/tools/gen/internal/amd64"
)

// prime emits the kernel whose lanes are the bins of one row. With s and d the
// sum and the difference of opposite elements, it keeps (Re s, Im d) and
// (Im s, Re d) on the stack, since one vector of (cos, sin) multiplies both.
func (f *function) prime() {
	gap := (abi.MaxOdd + 1) / 2 * f.size // between the two arrays
	stack := asm.Address(asm.AllocLocal(2*gap + f.bytes).Offset(f.bytes - 1))
	asm.ANDQ(operand.I8(-f.bytes), stack)
	// The last vector of a half is at this offset, and may overlap the one before.
	last := asm.Parameter("lanes")
	asm.SUBQ(operand.U8(f.width()), last)
	asm.IMUL3Q(operand.U8(f.size), last, last)
	mirrorOf := func(row reg.Register) operand.Mem {
		mirror := asm.Address(amd64.At(row).Idx(last, 2))
		asm.SUBQ(f.at, mirror)
		return amd64.At(mirror).Offset(f.size + f.bytes)
	}
	advance := func(done operand.LabelRef) {
		asm.CMPQ(f.at, last)
		asm.JE(done)
		asm.ADDQ(operand.U8(f.bytes), f.at)
		asm.CMPQ(f.at, last)
		asm.CMOVQGT(last, f.at)
	}

	row := asm.Here("row")
	folded := asm.NewLabel("folded")
	done := asm.NewLabel("done")
	first := f.take()
	f.broadcast(amd64.At(f.src), first)
	asm.XORQ(f.at, f.at)
	fold := asm.Here("fold")
	var g graph
	in := g.inputs(2)
	inputs := f.takeMany(2)
	asm.VMOVUPD(amd64.At(f.src).Idx(f.at, 1).Offset(f.size), f.vector(inputs[0]))
	asm.VMOVUPD(mirrorOf(f.src), f.vector(inputs[1]))
	back := g.do(reversed, in[1])
	conjugate := g.constant(1, -1)
	for i, r := range f.run(&g, inputs, []*node{g.do(plus, back, conjugate, in[0]), g.swap(g.do(minus, back, conjugate, in[0]))}) {
		asm.VMOVUPD(f.vector(r), amd64.At(stack).Idx(f.at, 1).Offset(i*gap))
		f.free(r)
	}
	advance(folded)
	asm.JMP(fold)

	asm.Place(folded)
	asm.XORQ(f.at, f.at)
	asm.MOVQ(f.table, f.entry)
	block := asm.Here("block")
	totals := f.primeSums(stack, gap)
	zero := f.primeBins(first, totals[2*abi.OddBlock:])
	f.storeLow(zero[0], f.size, amd64.At(f.dst))
	f.free(zero...)
	for v := range abi.OddBlock {
		bins := f.primeBins(first, totals[2*v:])
		asm.VMOVUPD(f.vector(bins[0]), amd64.At(f.dst).Idx(f.at, 1).Offset(f.size))
		asm.VMOVUPD(f.vector(bins[1]), mirrorOf(f.dst))
		f.free(bins...)
		advance(done)
	}
	asm.JMP(block)

	asm.Place(done)
	asm.ADDQ(f.field("InNext"), f.src)
	asm.ADDQ(f.field("OutNext"), f.dst)
	asm.DECQ(f.count)
	asm.JG(row)
	asm.Leave()
}

// primeSums returns two sums for each vector of a block of bins, then for bin 0.
func (f *function) primeSums(stack reg.Register, gap int) []int {
	totals := f.zeros(2*abi.OddBlock + 2)
	folded := f.takeMany(2)
	coefficients := f.take()
	from := asm.Copy(stack)
	asm.Load(asm.Param("lanes"), f.left)
	term := asm.Here("term")
	for i, r := range folded {
		f.broadcast(amd64.At(from).Offset(i*gap), r)
		total := f.vector(totals[2*abi.OddBlock+i])
		f.emit("VADD", f.vector(r), total, total)
	}
	for v := range abi.OddBlock {
		asm.VMOVAPD(amd64.At(f.entry).Offset(v*f.bytes), f.vector(coefficients))
		for i, r := range folded {
			f.emit("VFMADD231", f.vector(coefficients), f.vector(r), f.vector(totals[2*v+i]))
		}
	}
	asm.ADDQ(operand.U8(f.size), from)
	asm.ADDQ(operand.U32(abi.OddBlock*f.bytes), f.entry)
	asm.DECQ(f.left)
	asm.JG(term)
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
	in := g.inputs(3)
	own := f.take()
	asm.VMOVAPS(f.vector(first), f.vector(own))
	cosines, sines := g.do(add, g.do(firsts, in[0], in[1]), in[2]), g.do(seconds, in[0], in[1])
	sign := g.constant(1, -1)
	return f.run(&g, []int{sums[0], sums[1], own}, []*node{g.do(plus, sines, sign, cosines), g.do(reversed, g.do(minus, sines, sign, cosines))})
}
