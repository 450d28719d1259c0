package main

import (
	"fmt"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

type (
	op   = operand.Op
	mem  = operand.Mem
	word = reg.GPVirtual  // a general register
	vec  = reg.VecVirtual // a vector register
)

// An instruction is one of avo's, with its operands in Go's order: destination last.
type instruction = func(...op)

// element spells kernel.Element, which avo cannot import.
const element = "struct{ Lo, Hi uint64 }"

var labels int // made so far in this function

// function emits a function for the unit and returns its name.
func (u unit) function(name, signature string, body func()) string {
	name, labels = name+u.name, 0
	asm.Function(name)
	asm.Attributes(attr.NOSPLIT)
	asm.SignatureExpr(strings.ReplaceAll(signature, "Element", element))
	body()
	asm.VZEROUPPER()
	asm.RET()
	return name
}

func param(name string) word {
	w := asm.GP64()
	asm.Load(asm.Param(name), w)
	return w
}

func result(w word) { asm.Store(w, asm.ReturnIndex(0)) }

func at(base word, offset int) mem { return mem{Base: base, Disp: offset} }

func indexed(base, index word, scale, offset int) mem {
	return mem{Base: base, Index: index, Scale: uint8(scale), Disp: offset}
}

func address(m mem) word {
	w := asm.GP64()
	asm.LEAQ(m, w)
	return w
}

func clone(from op) word {
	w := asm.GP64()
	asm.MOVQ(from, w)
	return w
}

func imm(v int) op  { return operand.I32(v) }
func imm8(v int) op { return operand.U8(v) }

func newLabel(purpose string) operand.LabelRef {
	labels++
	return operand.LabelRef(fmt.Sprint(purpose, labels))
}

func mark(l operand.LabelRef) { asm.Label(string(l)) }

// unless emits body behind a jump that skips it.
func unless(jump func(op), body func()) {
	end := newLabel("skip")
	jump(end)
	body()
	mark(end)
}

// either emits taken for when the jump is, and otherwise for when it is not.
func either(jump func(op), taken, otherwise func()) {
	end := newLabel("join")
	unless(jump, func() {
		otherwise()
		asm.JMP(end)
	})
	taken()
	mark(end)
}

// countDown repeats body while step can be taken from n, and takes it first.
func countDown(n word, step int, body func()) {
	top, test := newLabel("loop"), newLabel("test")
	asm.JMP(test)
	mark(top)
	body()
	mark(test)
	asm.SUBQ(imm(step), n)
	asm.JGE(top)
	asm.ADDQ(imm(step), n)
}

// countUp repeats body while i is below end, and adds step after it.
func countUp(i, end word, step int, body func()) {
	top, test := newLabel("loop"), newLabel("test")
	asm.JMP(test)
	mark(top)
	body()
	asm.ADDQ(imm(step), i)
	mark(test)
	asm.CMPQ(i, end)
	asm.JLT(top)
}

// constant returns the address of read-only data, which stands once in a file.
func constant(data []byte) mem {
	m, ok := constants[string(data)]
	if !ok {
		m = asm.StaticGlobal(fmt.Sprint("constant", len(constants)))
		asm.DataAttributes(attr.RODATA | attr.NOPTR)
		for i := 0; i < len(data); i += 8 {
			var v uint64
			for j, b := range data[i : i+8] {
				v |= uint64(b) << (8 * j)
			}
			asm.AppendDatum(operand.U64(v))
		}
		constants[string(data)] = m
	}
	return m
}

const (
	cacheLine = 64
	readAhead = 4096 // bytes that cover the latency of memory
)

// prefetch asks for some bytes. It is harmless at any address.
func prefetch(from mem, bytes int) {
	for i := 0; i < bytes; i += cacheLine {
		asm.PREFETCHT0(from.Offset(i))
	}
}
