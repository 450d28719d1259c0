package arm64

import (
	"slices"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"

	"github.com/hpcbench/hpcbench/tools/gen/internal/amd64"
)

// This file holds the instructions that descriptions may use for NEON beside avo's.

const (
	aboveStem  = "VPCMPHI"
	shuffle    = "SHUFFLE"
	loadFour   = "LOADFOUR"
	loadFirst  = "LOADFIRST"
	storeFirst = "STOREFIRST"
)

// Above returns the comparison of unsigned lanes. Its operands are those of VPCMPGTD.
func Above(f *amd64.File, size int) func(...operand.Op) {
	return func(operands ...operand.Op) { emit(f, aboveStem+integerSuffixes[size], operands...) }
}

// Shuffle sets lane i of a vector to lane source(i) of a followed by b.
func Shuffle(f *amd64.File, size int, source func(lane int) int, a, b, to operand.Op) {
	p := patternOf(size, source)
	emit(f, shuffle, operand.String(p[:]), b, a, to)
}

// LoadFirst stands in for a masked load, which NEON lacks. It reads 4, 8 or 12 bytes, which
// are the remainder of a register modulo 16, and clears the rest of the vector.
func LoadFirst(f *amd64.File, bytes, from, to operand.Op) { emit(f, loadFirst, bytes, from, to) }

// StoreFirst writes the bytes that [LoadFirst] reads.
func StoreFirst(f *amd64.File, bytes, from, to operand.Op) { emit(f, storeFirst, bytes, from, to) }

// LoadFour fills four adjacent registers, from the first on, and then adds a step to the pointer.
func LoadFour(f *amd64.File, step, pointer operand.Op, first int) {
	outputs := []operand.Op{pointer}
	for i := range 4 {
		outputs = append(outputs, amd64.Vector(first+i, VectorBytes))
	}
	f.Instruction(&ir.Instruction{
		Opcode:   loadFour,
		Operands: append([]operand.Op{step}, outputs...),
		Inputs:   []operand.Op{step, pointer},
		Outputs:  outputs,
	})
}

// emit adds an instruction that writes its last operand, and reads the others.
func emit(f *amd64.File, opcode string, operands ...operand.Op) {
	last := len(operands) - 1
	f.Instruction(&ir.Instruction{
		Opcode:   opcode,
		Operands: operands,
		Inputs:   variables(operands[:last]),
		Outputs:  slices.Clone(operands[last:]),
	})
}

// variables returns the operands that are registers or memory. avo lists only those as inputs.
func variables(operands []operand.Op) []operand.Op {
	return slices.DeleteFunc(slices.Clone(operands), func(op operand.Op) bool {
		return !operand.IsRegister(op) && !operand.IsMem(op)
	})
}
