// Command gen writes the assembly of package pack.
package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/attr"
	asm "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Offsets in the types move, permutation and zipper.
const (
	moveDst, moveSrc, moveLength, moveSize = 0, 8, 16, 24
	loadMask, storeMask                    = 64, 72
	highHalves, dstRow, srcRow             = 64, 128, 136
)

func main() {
	mover("moveAVX2", 32)
	mover("moveAVX512", 64)
	stepper("stepAVX2", 32)
	stepper("stepAVX512", 64)
	permute()
	for _, length := range []int{4, 8, 16} {
		tile(length)
	}
	asm.Generate()
}

func parameter(name string) reg.Register { return asm.Load(asm.Param(name), asm.GP64()) }

// A loop is the arguments that all kernels share.
type loop struct{ dst, src, count, dstStride, srcStride reg.Register }

// begin starts a function. The pointers are declared as uintptr, which has their
// size: avo cannot name unsafe.Pointer.
func begin(name, plan string) loop {
	asm.TEXT(name, attr.NOSPLIT, "func(dst, src uintptr, "+plan+", count, dstStride, srcStride int)")
	return loop{parameter("dst"), parameter("src"), parameter("count"), parameter("dstStride"), parameter("srcStride")}
}

// end closes the loop that starts at a label, and returns after it.
func (l loop) end(label string) {
	asm.ADDQ(l.dstStride, l.dst)
	asm.ADDQ(l.srcStride, l.src)
	asm.DECQ(l.count)
	asm.JNZ(op.LabelRef(label))
	asm.VZEROUPPER()
	asm.RET()
}

// lookAhead is the iterations by which a permutation prefetches. Without that,
// masked accesses reach a third of the bandwidth of memory.
const lookAhead = 32

func permute() {
	source, bytes, load, store := asm.ZMM(), asm.ZMM(), asm.K(), asm.K()
	dstAhead, srcAhead := asm.GP64(), asm.GP64()
	l := begin("permute", "p *byte")
	asm.IMUL3Q(op.U32(lookAhead), l.dstStride, dstAhead)
	asm.IMUL3Q(op.U32(lookAhead), l.srcStride, srcAhead)
	p := op.Mem{Base: parameter("p")}
	asm.VMOVDQU64(p, source)
	asm.KMOVQ(p.Offset(loadMask), load)
	asm.KMOVQ(p.Offset(storeMask), store)
	asm.Label("iteration")
	asm.PREFETCHT0(op.Mem{Base: l.src, Index: srcAhead, Scale: 1})
	asm.PREFETCHT0(op.Mem{Base: l.dst, Index: dstAhead, Scale: 1})
	asm.VMOVDQU8_Z(op.Mem{Base: l.src}, load, bytes)
	asm.VPERMB(bytes, source, bytes)
	asm.VMOVDQU8(bytes, store, op.Mem{Base: l.dst})
	l.end("iteration")
}

// tile writes the transposition of a square with a vector in each row. Zipping its
// upper half with its lower, log₂ side times, transposes it.
func tile(length int) {
	low, high, dstStep, srcStep, at := asm.ZMM(), asm.ZMM(), asm.GP64(), asm.GP64(), asm.GP64()
	l := begin(fmt.Sprint("tile", length), "z *byte")
	z := op.Mem{Base: parameter("z")}
	asm.VMOVDQU64(z, low)
	asm.VMOVDQU64(z.Offset(highHalves), high)
	asm.MOVQ(z.Offset(dstRow), dstStep)
	asm.MOVQ(z.Offset(srcRow), srcStep)
	asm.Label("iteration")
	rows := make([]reg.Register, 64/length)
	asm.MOVQ(l.src, at)
	for i := range rows {
		rows[i] = asm.ZMM()
		asm.VMOVDQU64(op.Mem{Base: at}, rows[i])
		asm.ADDQ(srcStep, at)
	}
	for done := 1; done < len(rows); done *= 2 {
		var zipped []reg.Register
		for i, upper := range rows[:len(rows)/2] {
			first, lower := asm.ZMM(), rows[len(rows)/2+i]
			asm.VMOVDQA64(upper, first)
			asm.VPERMT2D(lower, low, first)
			asm.VPERMT2D(lower, high, upper)
			zipped = append(zipped, first, upper)
		}
		rows = zipped
	}
	asm.MOVQ(l.dst, at)
	for _, row := range rows {
		asm.VMOVDQU64(row, op.Mem{Base: at})
		asm.ADDQ(dstStep, at)
	}
	l.end("iteration")
}

// A run is the registers of one move.
type run struct{ dst, src, length reg.Register }

func mover(name string, width int) {
	first, end, next := asm.GP64(), asm.GP64(), asm.GP64()
	l := begin(name, "moves []byte")
	asm.Load(asm.Param("moves").Base(), first)
	asm.Load(asm.Param("moves").Len(), end)
	asm.IMUL3Q(op.U32(moveSize), end, end)
	asm.ADDQ(first, end)
	asm.Label("iteration")
	asm.MOVQ(first, next)
	asm.Label("move")
	r := run{asm.GP64(), asm.GP64(), asm.GP64()}
	asm.MOVQ(op.Mem{Base: next, Disp: moveDst}, r.dst)
	asm.MOVQ(op.Mem{Base: next, Disp: moveSrc}, r.src)
	asm.MOVQ(op.Mem{Base: next, Disp: moveLength}, r.length)
	asm.ADDQ(l.dst, r.dst)
	asm.ADDQ(l.src, r.src)
	r.copy(width)
	asm.ADDQ(op.U8(moveSize), next)
	asm.CMPQ(next, end)
	asm.JB(op.LabelRef("move"))
	l.end("iteration")
}

// stepper writes the mover for one move of 32 bytes to four vectors. It chooses
// among its loops once, and they have no other branch.
func stepper(name string, width int) {
	l := begin(name, "moves []byte")
	move, length := asm.GP64(), asm.GP64()
	asm.Load(asm.Param("moves").Base(), move)
	asm.MOVQ(op.Mem{Base: move, Disp: moveLength}, length)
	r := run{l.dst, l.src, length}
	for _, class := range []struct{ size, vectors int }{{32, 2}, {64, 2}, {width, 3}, {width, 4}} {
		if class.size > width {
			continue
		}
		most := class.size * class.vectors
		label, longer := fmt.Sprint("upTo", most), fmt.Sprint("over", most)
		asm.CMPQ(length, op.U32(most))
		asm.JA(op.LabelRef(longer))
		asm.Label(label)
		for i := range class.vectors - 1 {
			transfer(class.size, op.Mem{Base: r.src, Disp: i * class.size}, op.Mem{Base: r.dst, Disp: i * class.size})
		}
		r.last(class.size)
		l.end(label)
		asm.Label(longer)
	}
	asm.RET()
}

func (r run) copy(width int) {
	asm.CMPQ(r.length, op.U8(width))
	asm.JBE(op.LabelRef("short"))
	r.long(width)
	asm.JMP(op.LabelRef("copied"))
	asm.Label("short")
	if width == 64 {
		r.masked()
	} else {
		r.ladder(width / 2)
	}
	asm.Label("copied")
}

// long copies more than a vector: the first and the last vector wherever they
// lie, and those between them to aligned addresses. It goes strictly upwards, which
// the CPU's prefetcher follows.
func (r run) long(width int) {
	transfer(width, op.Mem{Base: r.src}, op.Mem{Base: r.dst})
	at := asm.GP64()
	asm.MOVQ(r.dst, at)
	asm.NOTQ(at)
	asm.ANDQ(op.U8(width-1), at)
	asm.INCQ(at)
	asm.SUBQ(op.U8(width), r.length)
	asm.CMPQ(at, r.length)
	asm.JAE(op.LabelRef("last"))
	asm.Label("vector")
	transfer(width, op.Mem{Base: r.src, Index: at, Scale: 1}, op.Mem{Base: r.dst, Index: at, Scale: 1})
	asm.ADDQ(op.U8(width), at)
	asm.CMPQ(at, r.length)
	asm.JB(op.LabelRef("vector"))
	asm.Label("last")
	transfer(width, op.Mem{Base: r.src, Index: r.length, Scale: 1}, op.Mem{Base: r.dst, Index: r.length, Scale: 1})
}

// masked copies up to 64 bytes.
func (r run) masked() {
	bits, mask, bytes := asm.GP64(), asm.K(), asm.ZMM()
	asm.MOVQ(op.I32(-1), bits)
	asm.BZHIQ(r.length, bits, bits)
	asm.KMOVQ(bits, mask)
	asm.VMOVDQU8_Z(op.Mem{Base: r.src}, mask, bytes)
	asm.VMOVDQU8(bytes, mask, op.Mem{Base: r.dst})
}

// ladder copies up to two words of size bytes, by the widest word that fits.
func (r run) ladder(size int) {
	for ; size > 1; size /= 2 {
		below := fmt.Sprintf("below%d", size)
		asm.CMPQ(r.length, op.U8(size))
		asm.JB(op.LabelRef(below))
		r.ends(size)
		asm.JMP(op.LabelRef("copied"))
		asm.Label(below)
	}
	transfer(1, op.Mem{Base: r.src}, op.Mem{Base: r.dst})
}

// ends copies the first and the last size bytes.
func (r run) ends(size int) {
	transfer(size, op.Mem{Base: r.src}, op.Mem{Base: r.dst})
	r.last(size)
}

func (r run) last(size int) {
	transfer(size, op.Mem{Base: r.src, Index: r.length, Scale: 1, Disp: -size}, op.Mem{Base: r.dst, Index: r.length, Scale: 1, Disp: -size})
}

func transfer(size int, from, to op.Mem) {
	var via reg.Register
	var mov func(from, to op.Op)
	switch size {
	case 1:
		via, mov = asm.GP8(), asm.MOVB
	case 2:
		via, mov = asm.GP16(), asm.MOVW
	case 4:
		via, mov = asm.GP32(), asm.MOVL
	case 8:
		via, mov = asm.GP64(), asm.MOVQ
	case 16:
		via, mov = asm.XMM(), asm.VMOVDQU
	case 32:
		via, mov = asm.YMM(), asm.VMOVDQU
	default:
		via, mov = asm.ZMM(), func(from, to op.Op) { asm.VMOVDQU64(from, to) }
	}
	mov(from, via)
	mov(via, to)
}
