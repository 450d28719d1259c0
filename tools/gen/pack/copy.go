package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/hpcbench/hpcbench/tools/gen/internal/amd64"
)

// A run is the registers of one move.
type run struct{ dst, src, length reg.Register }

func mover(name string, width int) {
	first, end, next := asm.GP64(), asm.GP64(), asm.GP64()
	l := begin(name, "moves []byte")
	asm.Load(asm.Param("moves").Base(), first)
	asm.Load(asm.Param("moves").Len(), end)
	asm.IMUL3Q(operand.U32(moveSize), end, end)
	asm.ADDQ(first, end)
	asm.Label("iteration")
	asm.MOVQ(first, next)
	asm.Label("move")
	r := run{asm.GP64(), asm.GP64(), asm.GP64()}
	asm.MOVQ(operand.Mem{Base: next, Disp: moveDst}, r.dst)
	asm.MOVQ(operand.Mem{Base: next, Disp: moveSrc}, r.src)
	asm.MOVQ(operand.Mem{Base: next, Disp: moveLength}, r.length)
	asm.ADDQ(l.dst, r.dst)
	asm.ADDQ(l.src, r.src)
	r.copy(width)
	asm.ADDQ(operand.U8(moveSize), next)
	asm.CMPQ(next, end)
	asm.JB(operand.LabelRef("move"))
	l.end("iteration")
}

// startInMidLine has a function's code start half-way through a cache line. The AVX2
// mover's short moves are mostly branches, and on Zen 3 they take 40% longer otherwise.
func startInMidLine() {
	const nop = 0x90
	asm.Directive("PCALIGN", 64) // which aligns the function itself
	asm.Directive("BYTE", nop)
	asm.Directive("PCALIGN", 32)
}

// singleMover writes the mover for one move of 32 bytes to four vectors. It chooses
// among its loops once, and they have no other branch.
func singleMover(name string, width int) {
	l := begin(name, "moves []byte")
	move, length := asm.GP64(), asm.GP64()
	asm.Load(asm.Param("moves").Base(), move)
	asm.MOVQ(operand.Mem{Base: move, Disp: moveLength}, length)
	r := run{l.dst, l.src, length}
	for _, class := range []struct{ size, vectors int }{{32, 2}, {64, 2}, {width, 3}, {width, 4}} {
		if class.size > width {
			continue
		}
		most := class.size * class.vectors
		label, longer := fmt.Sprint("upTo", most), fmt.Sprint("over", most)
		asm.CMPQ(length, operand.U32(most))
		asm.JA(operand.LabelRef(longer))
		asm.Label(label)
		for i := range class.vectors - 1 {
			transfer(class.size, operand.Mem{Base: r.src, Disp: i * class.size}, operand.Mem{Base: r.dst, Disp: i * class.size})
		}
		r.last(class.size)
		l.end(label)
		asm.Label(longer)
	}
	asm.RET()
}

func (r run) copy(width int) {
	asm.CMPQ(r.length, operand.U8(width))
	asm.JBE(operand.LabelRef("short"))
	r.long(width)
	asm.JMP(operand.LabelRef("copied"))
	asm.Label("short")
	if width == 64 {
		r.masked()
	} else {
		r.byWords(width / 2)
	}
	asm.Label("copied")
}

// long copies more than a vector: the first and the last vector wherever they
// lie, and those between them to aligned addresses. It goes strictly upwards, which
// the CPU's prefetcher follows.
func (r run) long(width int) {
	transfer(width, amd64.At(r.src), amd64.At(r.dst))
	at := asm.GP64()
	asm.MOVQ(r.dst, at)
	asm.NOTQ(at)
	asm.ANDQ(operand.U8(width-1), at)
	asm.INCQ(at)
	asm.SUBQ(operand.U8(width), r.length)
	asm.CMPQ(at, r.length)
	asm.JAE(operand.LabelRef("last"))
	asm.Label("vector")
	transfer(width, operand.Mem{Base: r.src, Index: at, Scale: 1}, operand.Mem{Base: r.dst, Index: at, Scale: 1})
	asm.ADDQ(operand.U8(width), at)
	asm.CMPQ(at, r.length)
	asm.JB(operand.LabelRef("vector"))
	asm.Label("last")
	transfer(width, operand.Mem{Base: r.src, Index: r.length, Scale: 1}, operand.Mem{Base: r.dst, Index: r.length, Scale: 1})
}

// masked copies up to 64 bytes.
func (r run) masked() {
	bits := asm.GP64()
	mask := asm.K()
	bytes := asm.ZMM()
	asm.MOVQ(operand.I32(-1), bits)
	asm.BZHIQ(r.length, bits, bits)
	asm.KMOVQ(bits, mask)
	asm.VMOVDQU8_Z(amd64.At(r.src), mask, bytes)
	asm.VMOVDQU8(bytes, mask, amd64.At(r.dst))
}

// byWords copies up to two words of size bytes, by the widest word that fits.
func (r run) byWords(size int) {
	for ; size > 1; size /= 2 {
		below := fmt.Sprintf("below%d", size)
		asm.CMPQ(r.length, operand.U8(size))
		asm.JB(operand.LabelRef(below))
		r.ends(size)
		asm.JMP(operand.LabelRef("copied"))
		asm.Label(below)
	}
	transfer(1, amd64.At(r.src), amd64.At(r.dst))
}

// ends copies the first and the last size bytes.
func (r run) ends(size int) {
	transfer(size, amd64.At(r.src), amd64.At(r.dst))
	r.last(size)
}

func (r run) last(size int) {
	transfer(size, operand.Mem{Base: r.src, Index: r.length, Scale: 1, Disp: -size}, operand.Mem{Base: r.dst, Index: r.length, Scale: 1, Disp: -size})
}

func transfer(size int, from, to operand.Mem) {
	var via reg.Register
	var mov func(from, to operand.Op)
	switch size {
	case 1:
		via = asm.GP8()
		mov = asm.MOVB
	case 2:
		via = asm.GP16()
		mov = asm.MOVW
	case 4:
		via = asm.GP32()
		mov = asm.MOVL
	case 8:
		via = asm.GP64()
		mov = asm.MOVQ
	case 16:
		via = asm.XMM()
		mov = asm.VMOVDQU
	case 32:
		via = asm.YMM()
		mov = asm.VMOVDQU
	default:
		via = asm.ZMM()
		mov = func(from, to operand.Op) { asm.VMOVDQU64(from, to) }
	}
	mov(from, via)
	mov(via, to)
}
