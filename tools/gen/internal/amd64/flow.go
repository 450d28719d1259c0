package amd64

import (
	"fmt"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// NewLabel returns a label that is yet to be placed.
func (f *File) NewLabel(purpose string) operand.LabelRef {
	f.labels++
	return operand.LabelRef(fmt.Sprint(purpose, f.labels))
}

// Place puts a label before the next instruction.
func (f *File) Place(label operand.LabelRef) { f.Label(string(label)) }

// Here returns a new label, placed before the next instruction.
func (f *File) Here(purpose string) operand.LabelRef {
	label := f.NewLabel(purpose)
	f.Place(label)
	return label
}

// Unless emits body behind a conditional jump that skips it.
func (f *File) Unless(jump func(operand.Op), body func()) {
	end := f.NewLabel("skip")
	jump(end)
	body()
	f.Place(end)
}

// Either emits the two sides of a conditional jump.
func (f *File) Either(jump func(operand.Op), taken, otherwise func()) {
	end := f.NewLabel("join")
	f.Unless(jump, func() {
		otherwise()
		f.JMP(end)
	})
	taken()
	f.Place(end)
}

// CountDown emits the loop: while n ≥ step { n -= step; body }.
func (f *File) CountDown(n reg.Register, step int, body func()) {
	f.countDown(n, step, false, body)
}

// AlignedCountDown is [File.CountDown] with the body at the start of a cache line, so that
// its speed does not depend on where the linker puts the function. The padding never runs.
func (f *File) AlignedCountDown(n reg.Register, step int, body func()) {
	f.countDown(n, step, true, body)
}

// Directive emits a directive of the assembler, such as PCALIGN.
func (f *File) Directive(name string, value uint8) {
	f.Instruction(&ir.Instruction{Opcode: name, Operands: []operand.Op{operand.U8(value)}})
}

func (f *File) countDown(n reg.Register, step int, aligned bool, body func()) {
	top, test := f.NewLabel("loop"), f.NewLabel("test")
	f.JMP(test)
	if aligned {
		f.Directive("PCALIGN", 64)
	}
	f.Place(top)
	body()
	f.Place(test)
	f.SUBQ(operand.I32(step), n)
	f.JGE(top)
	f.ADDQ(operand.I32(step), n)
}

// CountUp emits the loop: while i < end { body; i += step }.
func (f *File) CountUp(i, end reg.Register, step int, body func()) {
	top, test := f.NewLabel("loop"), f.NewLabel("test")
	f.JMP(test)
	f.Place(top)
	body()
	f.ADDQ(operand.I32(step), i)
	f.Place(test)
	f.CMPQ(i, end)
	f.JLT(top)
}
