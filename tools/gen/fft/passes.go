package main

import (
	"math/bits"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/hpcbench/hpcbench/internal/kernel/abi"
)

// twiddle returns the factor at from, and the bytes that it takes in a table.
func (t *target) twiddle(kind abi.Kind) (func(from operand.Mem) factor, int) {
	if kind == abi.NextOfRow {
		return t.eachLane, t.bytes
	}
	return t.allLanes, t.size
}

// legs emits the kernel of one radix and kind, which stores a function of its legs.
func (f *function) legs(radix int, kind abi.Kind, combine func(*graph, []*node) []*node) {
	var g graph
	legs := g.inputs(radix)
	factor, factorBytes := f.twiddle(kind)
	if kind == abi.NextOfRow || kind == abi.NextOfColumns {
		for j := 1; j < radix; j++ {
			legs[j] = g.times(legs[j], factor(at(f.entry).Offset((j-1)*factorBytes)))
		}
	}
	outputs := combine(&g, legs)
	runs := f.runs(radix)
	if kind == abi.FirstOfRow {
		var transposed []*node
		for _, run := range runs {
			transposed = append(transposed, g.transpose(outputs[run.first:][:run.length], 0, bits.TrailingZeros(uint(f.width())))...)
		}
		outputs = transposed
	}
	f.hoist(&g, max(radix+radix/2+2, len(outputs)+4))

	f.loop(func() {
		if kind < abi.NextOfColumns {
			f.prefetch(radix)
		}
		inputs := f.takeMany(radix)
		second := addressOf(at(f.src).Idx(f.at, 1))
		build.ADDQ(f.field("InFirst"), second)
		rest := walk(second, f.field("InStep"), inputs[1:])
		f.either(func(load, _ access) {
			load(at(f.src).Idx(f.at, 1), inputs[0])
			rest(load)
		})
		results := f.run(&g, inputs, outputs)
		if kind == abi.FirstOfRow {
			f.scatter(runs, results)
			return
		}
		first := addressOf(at(f.dst).Idx(f.at, 1))
		if kind == abi.FirstOfColumns {
			build.ADDQ(at(f.entry), first)
		}
		all := walk(first, f.field("OutStep"), results)
		f.either(func(_, store access) { all(store) })
		if kind == abi.NextOfRow {
			build.ADDQ(operand.U32((radix-1)*factorBytes), f.entry)
		}
	}, nil)
}

// prefetch asks for the lines of a later butterfly. Loads alone keep too few
// misses in flight, since the arithmetic that waits for them fills the core.
func (f *function) prefetch(radix int) {
	done, first := f.label("fetched"), copyOf(f.field("Ahead"))
	build.TESTQ(first, first)
	build.JE(done)
	build.ADDQ(f.src, first)
	build.PREFETCHT1(at(first).Idx(f.at, 1))
	build.ADDQ(f.at, first)
	build.ADDQ(f.field("InFirst"), first)
	walk(first, f.field("InStep"), make([]int, radix-1))(func(m operand.Mem, _ int) { build.PREFETCHT1(m) })
	place(done)
}

// A run is adjacent outputs of a butterfly that one store writes.
type run struct{ first, length int }

// runs covers the outputs with lengths that are powers of two. The last may
// overlap the one before it, so that none needs a mask.
func (t *target) runs(radix int) []run {
	var runs []run
	for done := 0; done < radix; {
		length := min(t.width(), 1<<bits.Len(uint(radix-done-1)), 1<<(bits.Len(uint(radix))-1))
		runs = append(runs, run{min(done, radix-length), length})
		done += length
	}
	return runs
}

// scatter stores the transposed runs of each lane where the table says.
func (f *function) scatter(runs []run, results []int) {
	done := f.label("stored")
	for lane := range f.width() {
		if lane > 0 {
			build.CMPQ(f.left, operand.U8(lane))
			build.JLE(done)
		}
		offset := copyOf(at(f.entry).Offset(8 * lane))
		for i, run := range runs {
			f.storeLow(results[i*f.width()+lane], run.length*f.size, at(f.dst).Idx(offset, 1).Offset(run.first*f.size))
		}
	}
	place(done)
	build.ADDQ(operand.U8(8*f.width()), f.entry)
}

// odd emits the kernel for any odd radix. It keeps the sums and differences of
// opposite legs on the stack, then multiplies them by the cosines and sines.
func (f *function) odd(kind abi.Kind) {
	frame := build.AllocLocal((abi.MaxOdd + 2) * f.bytes)
	stack := func() reg.Register {
		aligned := addressOf(frame.Offset(f.bytes - 1))
		build.ANDQ(operand.I8(-f.bytes), aligned)
		return aligned
	}
	pairs := func() reg.Register {
		half := copyOf(f.field("Radix"))
		build.SHRQ(operand.U8(1), half)
		return half
	}
	// The inner loops need the registers of the outer ones.
	aside := func(inner func()) {
		saved := []reg.Register{f.src, f.dst, f.table, f.count, f.at}
		room := build.AllocLocal(8 * len(saved))
		for i, r := range saved {
			build.MOVQ(r, room.Offset(8*i))
		}
		inner()
		for i, r := range saved {
			build.MOVQ(room.Offset(8*i), r)
		}
	}
	f.loop(func() {
		aside(func() {
			build.ADDQ(f.at, f.src)
			build.ADDQ(f.at, f.dst)
			first := f.read(at(f.src))
			f.write(at(f.dst), f.fold(kind, first, stack(), pairs()))
			f.unfold(first, stack, pairs)
		})
		if kind == abi.NextOfRow {
			f.advance(f.entry, -1, operand.U8(f.bytes))
		}
	}, nil)
}

// advance adds (Radix + more)·step to a pointer.
func (f *function) advance(pointer reg.Register, more int, step operand.Op) {
	distance := copyOf(f.field("Radix"))
	build.ADDQ(operand.I8(more), distance)
	if _, fixed := step.(operand.Constant); fixed {
		build.IMUL3Q(step, distance, distance)
	} else {
		build.IMULQ(step, distance)
	}
	build.ADDQ(distance, pointer)
}

// fold stores the sums and differences, and returns the sum of all legs.
func (f *function) fold(kind abi.Kind, first int, stack, pairs reg.Register) int {
	factor, factorBytes := f.twiddle(kind)
	front, frontFactor, backFactor := f.src, copyOf(f.entry), copyOf(f.entry)
	build.ADDQ(f.field("InFirst"), front)
	back := copyOf(front)
	f.advance(back, -2, f.field("InStep"))
	f.advance(backFactor, -2, operand.U8(factorBytes))
	total := f.take()
	build.VMOVAPS(f.vector(first), f.vector(total))

	pair := f.here("pair")
	var g graph
	legs := g.inputs(2)
	a, b := g.times(legs[0], factor(at(frontFactor))), g.times(legs[1], factor(at(backFactor)))
	results := f.run(&g, []int{f.read(at(front)), f.read(at(back))}, []*node{g.do(add, a, b), g.do(subtract, a, b)})
	f.emit("VADD", f.vector(results[0]), f.vector(total), f.vector(total))
	for i, r := range results {
		build.VMOVAPD(f.vector(r), at(stack).Offset(i*f.bytes))
	}
	f.free(results...)
	build.ADDQ(operand.U32(2*f.bytes), stack)
	build.ADDQ(f.field("InStep"), front)
	build.SUBQ(f.field("InStep"), back)
	build.ADDQ(operand.U8(factorBytes), frontFactor)
	build.SUBQ(operand.U8(factorBytes), backFactor)
	build.DECQ(pairs)
	build.JG(pair)
	return total
}

// unfold computes and stores all outputs but the first, a block of pairs at a time.
func (f *function) unfold(first int, stack, pairs func() reg.Register) {
	front, back, coefficients, outputs := f.dst, copyOf(f.dst), copyOf(f.field("Coefficients")), pairs()
	f.advance(back, 0, f.field("OutStep"))
	done := f.label("unfolded")

	block := f.here("block")
	totals, folded, coefficient := f.zeros(2*abi.OddBlock), f.takeMany(2), f.take()
	from, terms := stack(), pairs()
	term := f.here("term")
	for i, r := range folded {
		build.VMOVAPD(at(from).Offset(i*f.bytes), f.vector(r))
	}
	for i, r := range totals {
		f.allLanes(at(coefficients).Offset(i/2*f.size))(i%2 == 1, coefficient)
		f.emit("VFMADD231", f.vector(coefficient), f.vector(folded[i%2]), f.vector(r))
	}
	build.ADDQ(operand.U32(2*f.bytes), from)
	build.ADDQ(operand.U8(abi.OddBlock*f.size), coefficients)
	build.DECQ(terms)
	build.JG(term)
	f.free(folded[0], folded[1], coefficient)

	for k := range abi.OddBlock {
		f.emit("VADD", f.vector(first), f.vector(totals[2*k]), f.vector(totals[2*k]))
		var g graph
		in := g.inputs(2)
		turned := g.swap(in[1])
		results := f.run(&g, totals[2*k:], []*node{g.do(plus, turned, g.constant(1, -1), in[0]), g.do(minus, turned, g.constant(1, -1), in[0])})
		build.ADDQ(f.field("OutStep"), front)
		build.SUBQ(f.field("OutStep"), back)
		f.write(at(front), results[0])
		f.write(at(back), results[1])
		build.DECQ(outputs)
		build.JE(done)
	}
	build.JMP(block)
	place(done)
}
