package arm64

import (
	"fmt"
	"math/bits"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func log2(n int) uint32 { return uint32(bits.TrailingZeros(uint(n))) }

// An indexedBase is base + index·scale. It has no index if the scale is 0.
type indexedBase struct {
	base, index general
	scale       int
}

func (a indexedBase) reads(r general) bool { return a.base == r || a.index == r }

// An address is an x86 address in AArch64's registers.
type address struct {
	indexedBase
	offset int
}

func (e *emitter) inPool(offset int) address {
	e.usesPool = true
	return address{indexedBase{base: poolRegister}, offset}
}

func (e *emitter) addressOf(m operand.Mem) address {
	var a address
	switch m.Base {
	case reg.StaticBase:
		a = e.inPool(e.pool.symbols[m.Symbol.Name])
	case reg.StackPointer:
		a = address{indexedBase{base: stackPointer}, 8} // The link register is saved below the locals.
	default:
		a.base = e.general(m.Base)
	}
	a.offset += m.Disp
	if m.Index != nil {
		a.index = e.general(m.Index)
		a.scale = int(m.Scale)
	}
	return a
}

// baseOf returns a register that holds all of an address but its offset. Adjacent
// accesses often share that sum, so it is kept.
func (e *emitter) baseOf(a address) general {
	if a.scale == 0 {
		return a.base
	}
	if e.sum != a.indexedBase {
		e.addIndex(sumRegister, a.indexedBase)
		e.sum = a.indexedBase
	}
	return sumRegister
}

func (e *emitter) addIndex(to general, a indexedBase) {
	if a.base == stackPointer {
		e.refuse("the stack pointer takes no index")
	}
	e.line("ADD %v<<%d, %v, %v", a.index, log2(a.scale), a.base, to)
}

// addressInto computes an address in a register.
func (e *emitter) addressInto(to general, m operand.Mem) {
	a := e.addressOf(m)
	if a.scale != 0 && a.offset == 0 {
		e.addIndex(to, a.indexedBase)
		return
	}
	e.line("ADD $%d, %v, %v", a.offset, e.baseOf(a), to)
}

// pointer returns a register that holds a whole address.
func (e *emitter) pointer(a address) general {
	if a.offset == 0 {
		return e.baseOf(a)
	}
	e.line("ADD $%d, %v, %v", a.offset, e.baseOf(a), farRegister)
	return farRegister
}

// place spells an address for Go's assembler.
func (e *emitter) place(m operand.Mem) string {
	if m.Base == reg.FramePointer {
		return m.Asm()
	}
	a := e.addressOf(m)
	if a.scale == 1 && a.offset == 0 {
		return fmt.Sprintf("(%v)(%v)", a.base, a.index)
	}
	return fmt.Sprintf("%d(%v)", a.offset, e.baseOf(a))
}

func (e *emitter) access(instruction uint32, bytes int, m operand.Mem) {
	e.accessAt(instruction, bytes, e.addressOf(m))
}

// accessAt completes a load or a store of some bytes with the cheapest form of its address.
func (e *emitter) accessAt(instruction uint32, bytes int, a address) {
	switch {
	case a.offset == 0 && (a.scale == 1 || a.scale == bytes):
		if a.scale > 1 {
			instruction |= scaledIndex
		}
		e.word(instruction | registerOffset | uint32(a.index)<<16 | uint32(a.base)<<5)
	case a.offset >= 0 && a.offset%bytes == 0 && a.offset/bytes < 1<<12:
		e.word(instruction | scaledOffset | uint32(a.offset/bytes)<<10 | uint32(e.baseOf(a))<<5)
	case a.offset >= -256 && a.offset < 256:
		e.word(instruction | uint32(a.offset&0x1ff)<<12 | uint32(e.baseOf(a))<<5)
	default:
		e.word(instruction | scaledOffset | uint32(e.pointer(a))<<5)
	}
}

// load fills the first bytes of a vector, and clears the rest.
func (e *emitter) load(bytes int, from operand.Mem, to vector) {
	e.access(ldr(bytes)|uint32(to), bytes, from)
}

// source returns a register that holds an operand, of which only the first bytes are read from memory.
func (e *emitter) source(op operand.Op, bytes int) vector {
	if m, inMemory := op.(operand.Mem); inMemory {
		e.load(bytes, m, spareVector)
		return spareVector
	}
	return e.register(op)
}

// lanes returns a register whose lane i holds value(i), until the next call.
func (e *emitter) lanes(size int, value func(lane int) int) vector {
	var bytes [VectorBytes]byte
	for i := range bytes {
		bytes[i] = byte(value(i/size) >> (8 * (i % size)))
	}
	if a := e.inPool(e.pool.vector(bytes)); a != e.constant {
		e.accessAt(ldr(VectorBytes)|uint32(constantVector), VectorBytes, a)
		e.constant = a
	}
	return constantVector
}

// moveBytes holds the moves of a vector's first bytes.
var moveBytes = map[string]int{
	"VMOVUPS": 16, "VMOVUPD": 16, "VMOVAPS": 16, "VMOVAPD": 16, "VMOVDQU": 16, "VMOVSD": 8, "VMOVSS": 4,
}

func (e *emitter) move(bytes int, from, to operand.Op) {
	if m, inMemory := to.(operand.Mem); inMemory {
		e.access(str(bytes)|uint32(e.register(from)), bytes, m)
		return
	}
	if m, inMemory := from.(operand.Mem); inMemory {
		e.load(bytes, m, e.register(to))
		return
	}
	if bytes != VectorBytes {
		e.refuse("only whole vectors move between registers")
	}
	e.copy(e.register(from), e.register(to))
}

func (e *emitter) movePair(instruction uint32, m operand.Mem, low, high vector) {
	a := e.addressOf(m)
	instruction |= uint32(high)<<10 | uint32(low)
	if steps := a.offset / VectorBytes; a.offset%VectorBytes == 0 && steps >= -64 && steps < 64 {
		e.word(instruction | uint32(steps&0x7f)<<15 | uint32(e.baseOf(a))<<5)
		return
	}
	e.word(instruction | uint32(e.pointer(a))<<5)
}

// moveFirst moves the first 4, 8 or 12 bytes of a vector, as bits 2 and 3 of a count say.
// The instructions are ldr and ld1, or str and st1.
func (e *emitter) moveFirst(first func(bytes int) uint32, third uint32, count general, m operand.Mem, v vector) {
	pointer := e.pointer(e.addressOf(m))
	move := func(bytes int) { e.word(first(bytes) | scaledOffset | uint32(pointer)<<5 | uint32(v)) }
	one, done := e.newLabel(), e.newLabel()
	e.line("TBZ $3, %v, %s", count, one)
	move(8)
	e.line("TBZ $2, %v, %s", count, done)
	e.line("ADD $8, %v, %v", pointer, farRegister)
	e.word(third | uint32(farRegister)<<5 | uint32(v))
	e.line("B %s", done)
	e.label(one)
	move(4)
	e.label(done)
}
