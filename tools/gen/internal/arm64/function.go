package arm64

import (
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"golang.org/x/arch/arm64/arm64asm"
)

// A general is a general register. Those of avo keep their numbers, from 0 to 15.
type general uint32

// The general registers of the back end. R18 belongs to the operating system.
const (
	sumRegister   general = 16 // a base plus an index
	farRegister   general = 17 // an address that no instruction reaches by an offset
	poolRegister  general = 19
	valueRegister general = 20 // an operand that was in memory or in a vector
	stackPointer  general = 31
)

func (r general) String() string {
	if r == stackPointer {
		return "RSP"
	}
	return fmt.Sprint("R", uint32(r))
}

// A vector is a vector register.
type vector uint32

// The vector registers of the back end.
const (
	constantVector vector = Vectors
	spareVector    vector = Vectors + 1 // an operand that was in memory, or a step's result
)

// An emitter writes the AArch64 instructions of one function.
type emitter struct {
	pool     *pool
	usesPool bool
	code     strings.Builder
	labels   int // the number made so far
	err      error

	at        *ir.Instruction // the one that is being translated
	setsFlags bool            // whether a later instruction reads its flags
	sum       indexedBase     // what sumRegister holds
	constant  address         // where the value of constantVector came from
}

// translate returns the assembly of a function whose registers are allocated.
func translate(f *ir.Function, constants *pool) (string, error) {
	e := &emitter{pool: constants}
	for _, b := range blocksOf(f) {
		if b.label != "" {
			e.label(string(b.label))
		}
		b.forwardResults()
		b.multiplyByLanes()
		b.pairMoves()
		e.block(b)
	}
	frame := fmt.Sprintf("$%d-%d", (f.FrameBytes()+7)&^7, f.ArgumentBytes())
	if f.Attributes != 0 {
		frame = f.Attributes.Asm() + ", " + frame
	}
	head := fmt.Sprintf("\n// %s\nTEXT ·%s(SB), %s\n", f.Stub(), f.Name, frame)
	if e.usesPool {
		head += fmt.Sprintf("\tMOVD $%s(SB), %v\n", poolSymbol, poolRegister)
	}
	return head + e.code.String(), e.err
}

func (e *emitter) block(b *block) {
	e.sum = indexedBase{}
	e.constant = address{}
	producers := e.flagProducers(b)
	for _, i := range b.instructions {
		e.at = i
		e.setsFlags = producers[i]
		known := e.scalar(i.Opcode, i.Operands) || e.vector(i.OpcodeWithSuffixes(), i.Operands)
		if !known {
			e.refuse("tools/gen/internal/arm64 does not know the instruction")
		}
		for _, r := range i.OutputRegisters() {
			if r.Kind() == reg.KindGP && e.sum.reads(e.general(r)) {
				e.sum = indexedBase{}
			}
		}
	}
}

// refuse records that the present instruction cannot be translated. The first reason is kept.
func (e *emitter) refuse(reason string) {
	if e.err != nil {
		return
	}
	operands := make([]string, len(e.at.Operands))
	for i, op := range e.at.Operands {
		operands[i] = op.Asm()
	}
	e.err = fmt.Errorf("no AArch64 form of %s %s: %s", e.at.OpcodeWithSuffixes(), strings.Join(operands, ", "), reason)
}

// line writes an instruction in the syntax of Go's assembler.
func (e *emitter) line(format string, args ...any) {
	fmt.Fprintf(&e.code, "\t"+format+"\n", args...)
}

func (e *emitter) newLabel() string {
	e.labels++
	return fmt.Sprint("part", e.labels)
}

func (e *emitter) label(name string) { fmt.Fprintf(&e.code, "\n%s:\n", name) }

// word writes an encoded instruction.
func (e *emitter) word(bits uint32) {
	decoded, err := arm64asm.Decode(binary.LittleEndian.AppendUint32(nil, bits))
	if err != nil {
		e.refuse(fmt.Sprintf("%#08x is no instruction", bits))
		return
	}
	e.line("WORD $0x%08x // %s", bits, arm64asm.GNUSyntax(decoded))
}

// general returns the general register that an operand is.
func (e *emitter) general(op operand.Op) general {
	r, isRegister := op.(reg.Register)
	if !isRegister || r.Kind() != reg.KindGP {
		e.refuse(op.Asm() + " must be a general register")
		return 0
	}
	return general(r.ID().Index())
}

// register returns the vector register that an operand is.
func (e *emitter) register(op operand.Op) vector {
	if !operand.IsXMM(op) || op.(reg.Register).ID().Index() >= Vectors {
		e.refuse(fmt.Sprintf("%s must be one of the first %d registers of %d bytes", op.Asm(), Vectors, VectorBytes))
		return 0
	}
	return vector(op.(reg.Register).ID().Index())
}

// immediate returns the value of an integer constant.
func (e *emitter) immediate(op operand.Op) int {
	value, err := strconv.ParseInt(strings.TrimPrefix(op.Asm(), "$"), 0, 64)
	if err != nil {
		e.refuse(op.Asm() + " must be an integer")
	}
	return int(value)
}
