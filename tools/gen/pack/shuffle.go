package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/hpcbench/hpcbench/tools/gen/internal/amd64"
)

// lookAhead is the iterations by which a permutation prefetches. Without that,
// masked accesses reach a third of the bandwidth of memory.
const lookAhead = 32

func permute() {
	source := asm.ZMM()
	bytes := asm.ZMM()
	load := asm.K()
	store := asm.K()
	dstAhead, srcAhead := asm.GP64(), asm.GP64()
	l := begin("permute", "p *byte")
	asm.IMUL3Q(operand.U32(lookAhead), l.dstStride, dstAhead)
	asm.IMUL3Q(operand.U32(lookAhead), l.srcStride, srcAhead)
	p := amd64.At(asm.Parameter("p"))
	asm.VMOVDQU64(p, source)
	asm.KMOVQ(p.Offset(loadMask), load)
	asm.KMOVQ(p.Offset(storeMask), store)
	asm.Label("iteration")
	asm.PREFETCHT0(operand.Mem{Base: l.src, Index: srcAhead, Scale: 1})
	asm.PREFETCHT0(operand.Mem{Base: l.dst, Index: dstAhead, Scale: 1})
	asm.VMOVDQU8_Z(amd64.At(l.src), load, bytes)
	asm.VPERMB(bytes, source, bytes)
	asm.VMOVDQU8(bytes, store, amd64.At(l.dst))
	l.end("iteration")
}

// tile writes the transposition of a square with a vector in each row. Zipping its
// upper half with its lower, log₂ side times, transposes it.
func tile(length int) {
	low := asm.ZMM()
	high := asm.ZMM()
	dstStep := asm.GP64()
	srcStep := asm.GP64()
	at := asm.GP64()
	l := begin(fmt.Sprint("tile", length), "z *byte")
	z := amd64.At(asm.Parameter("z"))
	asm.VMOVDQU64(z, low)
	asm.VMOVDQU64(z.Offset(highHalves), high)
	asm.MOVQ(z.Offset(dstRow), dstStep)
	asm.MOVQ(z.Offset(srcRow), srcStep)
	asm.Label("iteration")
	rows := make([]reg.Register, 64/length)
	asm.MOVQ(l.src, at)
	for i := range rows {
		rows[i] = asm.ZMM()
		asm.VMOVDQU64(amd64.At(at), rows[i])
		asm.ADDQ(srcStep, at)
	}
	for done := 1; done < len(rows); done *= 2 {
		var zipped []reg.Register
		for i, upper := range rows[:len(rows)/2] {
			first := asm.ZMM()
			lower := rows[len(rows)/2+i]
			asm.VMOVDQA64(upper, first)
			asm.VPERMT2D(lower, low, first)
			asm.VPERMT2D(lower, high, upper)
			zipped = append(zipped, first, upper)
		}
		rows = zipped
	}
	asm.MOVQ(l.dst, at)
	for _, row := range rows {
		asm.VMOVDQU64(row, amd64.At(at))
		asm.ADDQ(dstStep, at)
	}
	l.end("iteration")
}
