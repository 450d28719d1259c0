package arm64

import (
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A block is the instructions from one label to the next. Its methods rewrite
// what is cheap on x86 into what is cheap on AArch64.
type block struct {
	label        ir.Label
	instructions []*ir.Instruction
	allocation   reg.Allocation
}

func blocksOf(f *ir.Function) []*block {
	blocks := []*block{{allocation: f.Allocation}}
	for _, node := range f.Nodes {
		switch node := node.(type) {
		case ir.Label:
			blocks = append(blocks, &block{label: node, allocation: f.Allocation})
		case *ir.Instruction:
			last := blocks[len(blocks)-1]
			last.instructions = append(last.instructions, node)
		}
	}
	return blocks
}

// liveAfter reports whether anything reads a register's value after an instruction.
func (b *block) liveAfter(i *ir.Instruction, r operand.Op) bool {
	for id := range i.LiveOut {
		if b.allocation.LookupDefault(id) == r.(reg.Register).ID() {
			return true
		}
	}
	return false
}

func same(a, b operand.Op) bool { return a.Asm() == b.Asm() }

// occurrences counts a register among operands.
func occurrences(r operand.Op, operands []operand.Op) int {
	n := 0
	for _, op := range operands {
		if same(op, r) {
			n++
		}
	}
	return n
}

func isMove(i *ir.Instruction) bool { return moveBytes[i.OpcodeWithSuffixes()] == VectorBytes }

// merge replaces two adjacent instructions by one, wherever join returns one.
func (b *block) merge(join func(first, second *ir.Instruction) *ir.Instruction) {
	var merged []*ir.Instruction
	for _, i := range b.instructions {
		if last := len(merged) - 1; last >= 0 {
			if joined := join(merged[last], i); joined != nil {
				merged[last] = joined
				continue
			}
		}
		merged = append(merged, i)
	}
	b.instructions = merged
}

// forwardResults has an instruction write its result where the next one would copy it.
// x86 cores rename such copies away, but on Neoverse each adds two cycles to a chain.
func (b *block) forwardResults() {
	b.merge(func(first, move *ir.Instruction) *ir.Instruction {
		last := len(first.Operands) - 1
		writesVector := len(first.Outputs) == 1 && operand.IsXMM(first.Outputs[0])
		onlyWritesLast := writesVector && len(first.Inputs) == len(variables(first.Operands[:last]))
		if !onlyWritesLast || !isMove(move) || !operand.IsXMM(move.Operands[1]) {
			return nil
		}
		if !same(first.Outputs[0], move.Operands[0]) || b.liveAfter(move, move.Operands[0]) {
			return nil
		}
		first.Operands[last] = move.Operands[1]
		first.Outputs = move.Outputs
		first.LiveOut = move.LiveOut
		return first
	})
}

// byLane is the suffix of a product whose first operand is the first lane of its register.
const byLane = "LANE"

// multiplyByLanes turns a broadcast that only feeds products into the load of one lane.
// A broadcast would take a turn in a pipe that multiplies.
func (b *block) multiplyByLanes() {
	loads := map[string]struct{ opcode, precision string }{"VBROADCASTSS": {"VMOVSS", "PS"}, "VMOVDDUP": {"VMOVSD", "PD"}}
	for at, broadcast := range b.instructions {
		load, isBroadcast := loads[broadcast.Opcode]
		if !isBroadcast || !operand.IsMem(broadcast.Operands[0]) {
			continue
		}
		factor := broadcast.Operands[1]
		products := b.productsWith(factor, load.precision, b.instructions[at+1:])
		for _, product := range products {
			broadcast.Opcode = load.opcode
			product.Suffixes = []string{byLane}
			if !same(product.Operands[0], factor) {
				slices.Reverse(product.Operands[:2])
			}
		}
	}
}

// productsWith returns the instructions that read a register's present value, if
// all are products of one precision that have it as one factor.
func (b *block) productsWith(factor operand.Op, precision string, rest []*ir.Instruction) []*ir.Instruction {
	var products []*ir.Instruction
	for _, i := range rest {
		if i.IsBranch {
			break
		}
		if reads := occurrences(factor, i.Inputs); reads > 0 {
			_, isProduct := laneProducts[i.OpcodeWithSuffixes()]
			if !isProduct || !strings.HasSuffix(i.Opcode, precision) || reads > 1 || occurrences(factor, i.Operands[:2]) != 1 {
				break
			}
			products = append(products, i)
		}
		if occurrences(factor, i.Outputs) > 0 || !b.liveAfter(i, factor) {
			return products
		}
	}
	return nil
}

// These opcodes move two registers, which are their last operands, from or to adjacent memory.
const loadPair, storePair = "LDP", "STP"

// pairMoves joins the loads, or the stores, of two adjacent vectors.
func (b *block) pairMoves() {
	b.merge(func(first, second *ir.Instruction) *ir.Instruction {
		if !isMove(first) || !isMove(second) {
			return nil
		}
		for side, opcode := range []string{loadPair, storePair} {
			m, inMemory := first.Operands[side].(operand.Mem)
			low, high := first.Operands[1-side], second.Operands[1-side]
			if inMemory && same(m.Offset(VectorBytes), second.Operands[side]) && !same(low, high) {
				return &ir.Instruction{Opcode: opcode, Operands: []operand.Op{m, low, high}}
			}
		}
		return nil
	})
}
