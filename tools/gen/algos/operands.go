package main

import (
	"encoding/binary"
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

// function emits a function for the instruction set, and returns its name.
func (t target) function(name, signature string, body func()) string {
	name += t.name
	asm.Begin(name, attr.NOSPLIT, strings.ReplaceAll(signature, "Element", element))
	body()
	asm.Leave()
	return name
}

func result(w word) { asm.Store(w, asm.ReturnIndex(0)) }

func at(base word, offset int) mem { return mem{Base: base, Disp: offset} }

func indexed(base, index word, scale, offset int) mem {
	return mem{Base: base, Index: index, Scale: uint8(scale), Disp: offset}
}

func imm(v int) op  { return operand.I32(v) }
func imm8(v int) op { return operand.U8(v) }

// constant returns the address of read-only data, which stands once in a file.
func constant(data []byte) mem {
	if m, known := constants[string(data)]; known {
		return m
	}
	m := asm.ReadOnly(fmt.Sprint("constant", len(constants)))
	for i := 0; i < len(data); i += 8 {
		asm.AppendDatum(operand.U64(binary.LittleEndian.Uint64(data[i:])))
	}
	constants[string(data)] = m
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
