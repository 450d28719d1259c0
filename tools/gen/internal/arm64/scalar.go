package arm64

import (
	"fmt"
	"strings"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
)

// conditions holds those that mean the same on both architectures. The unsigned
// ones do not, since a borrow sets x86's carry and clears Arm's.
var conditions = map[string]string{
	"E": "EQ", "EQ": "EQ", "Z": "EQ", "NE": "NE", "NZ": "NE",
	"G": "GT", "GT": "GT", "GE": "GE", "L": "LT", "LT": "LT", "LE": "LE",
}

// conditionOf returns the condition of a jump or a conditional move, or "".
func conditionOf(opcode string) string {
	for _, stem := range []string{"J", "CMOVQ"} {
		if condition, found := strings.CutPrefix(opcode, stem); found {
			return conditions[condition]
		}
	}
	return ""
}

// flagWriters holds the instructions that write x86's flags, and whether their
// AArch64 forms can set the same ones.
var flagWriters = map[string]bool{
	"ADDQ": true, "SUBQ": true, "ANDQ": true, "INCQ": true, "DECQ": true, "NEGQ": true,
	"CMPQ": true, "CMPB": true, "TESTQ": true, "TESTB": true, "VPTEST": true,
	"ORQ": false, "XORQ": false, "XORL": false, "SHLQ": false, "SHRQ": false, "SARQ": false, "IMULQ": false, "IMUL3Q": false,
}

// flagProducers returns the instructions whose flags are read.
func (e *emitter) flagProducers(b *block) map[*ir.Instruction]bool {
	producers := map[*ir.Instruction]bool{}
	var last *ir.Instruction
	for _, i := range b.instructions {
		if _, writes := flagWriters[i.Opcode]; writes {
			last = i
		}
		if conditionOf(i.Opcode) == "" {
			continue
		}
		if last == nil || !flagWriters[last.Opcode] {
			e.at = i
			e.refuse("its flags must come from a sum or a comparison after the last label")
		}
		producers[last] = true
	}
	return producers
}

var (
	// accumulating holds the instructions that combine their first operand into their second.
	accumulating = map[string]string{
		"ADDQ": "ADD", "SUBQ": "SUB", "ANDQ": "AND", "ORQ": "ORR", "XORQ": "EOR", "XORL": "EORW",
		"SHLQ": "LSL", "SHRQ": "LSR", "SARQ": "ASR",
	}
	// scalarMoves holds the moves. They extend with zeros.
	scalarMoves = map[string]string{"MOVQ": "MOVD", "MOVL": "MOVWU", "MOVB": "MOVBU", "MOVBQZX": "MOVBU"}
	// prefetches holds the hints PLDL1KEEP, PLDL1STRM and PLDL2KEEP.
	prefetches = map[string]uint32{"PREFETCHT0": 0, "PREFETCHNTA": 1, "PREFETCHT1": 2}
)

// scalar translates an instruction on general registers, and reports whether it was one.
func (e *emitter) scalar(opcode string, ops []operand.Op) bool {
	flags := ""
	if e.setsFlags {
		flags = "S"
	}
	if name, found := accumulating[opcode]; found {
		e.accumulate(name+flags, ops[0], ops[1])
		return true
	}
	if name, found := scalarMoves[opcode]; found {
		e.scalarMove(name, ops[0], ops[1])
		return true
	}
	if hint, found := prefetches[opcode]; found {
		e.access(prfm|hint, 8, ops[0].(operand.Mem))
		return true
	}
	if condition := conditionOf(opcode); condition != "" {
		if e.at.IsBranch {
			e.line("B%s %s", condition, ops[0].Asm())
		} else {
			e.line("CSEL %s, %v, %[3]v, %[3]v", condition, e.inRegister("MOVD", ops[0]), e.general(ops[1]))
		}
		return true
	}
	switch opcode {
	case "JMP":
		e.line("B %s", ops[0].Asm())
	case "RET":
		e.line("RET")
	case "LEAQ":
		e.addressInto(e.general(ops[1]), ops[0].(operand.Mem))
	case "INCQ":
		e.line("ADD%s $1, %v", flags, e.general(ops[0]))
	case "DECQ":
		e.line("SUB%s $1, %v", flags, e.general(ops[0]))
	case "NEGQ":
		e.line("NEG%s %[2]v, %[2]v", flags, e.general(ops[0]))
	case "NOTQ":
		e.line("MVN %[1]v, %[1]v", e.general(ops[0]))
	case "IMULQ":
		e.line("MUL %v, %v", e.inRegister("MOVD", ops[0]), e.general(ops[1]))
	case "IMUL3Q":
		factor := e.inRegister("MOVD", ops[1])
		e.line("MOVD $%d, %v", e.immediate(ops[0]), farRegister)
		e.line("MUL %v, %v, %v", farRegister, factor, e.general(ops[2]))
	case "CMPQ":
		e.line("CMP %s, %v", e.value(ops[1]), e.inRegister("MOVD", ops[0]))
	case "TESTQ":
		e.line("TST %s, %v", e.value(ops[0]), e.inRegister("MOVD", ops[1]))
	case "CMPB", "TESTB":
		e.testByte(ops[0], ops[1])
	default:
		return false
	}
	return true
}

// accumulate combines a value into a register, or into a quadword of memory.
func (e *emitter) accumulate(name string, value, to operand.Op) {
	r := e.inRegister("MOVD", to)
	e.line("%s %s, %v", name, e.value(value), r)
	if m, inMemory := to.(operand.Mem); inMemory {
		if !strings.HasSuffix(e.at.Opcode, "Q") {
			e.refuse("only a quadword is changed in memory")
		}
		e.line("MOVD %v, %s", r, e.place(m))
	}
}

// testByte compares a byte with zero, as CMPB with 0 does, and TESTB of one register.
func (e *emitter) testByte(a, b operand.Op) {
	if !same(a, b) && e.immediate(b) != 0 {
		e.refuse("a byte is only compared with zero")
	}
	e.line("TST $255, %v", e.inRegister("MOVBU", a))
}

func (e *emitter) scalarMove(name string, from, to operand.Op) {
	if m, inMemory := to.(operand.Mem); inMemory {
		e.line("%s %v, %s", name, e.inRegister(name, from), e.place(m))
		return
	}
	e.scalarLoad(name, from, e.general(to))
}

func (e *emitter) scalarLoad(name string, from operand.Op, to general) {
	if m, inMemory := from.(operand.Mem); inMemory {
		e.line("%s %s, %v", name, e.place(m), to)
		return
	}
	if operand.IsRegister(from) {
		e.line("%s %v, %v", name, e.general(from), to)
		return
	}
	e.line("MOVD $%d, %v", e.immediate(from), to)
}

// inRegister returns a register that holds an operand, which it loads with the named move.
func (e *emitter) inRegister(move string, op operand.Op) general {
	if operand.IsRegister(op) {
		return e.general(op)
	}
	e.scalarLoad(move, op, valueRegister)
	return valueRegister
}

// value spells an operand that may be a constant or a register.
func (e *emitter) value(op operand.Op) string {
	if _, isConstant := op.(operand.Constant); isConstant {
		return fmt.Sprint("$", e.immediate(op))
	}
	return e.inRegister("MOVD", op).String()
}
