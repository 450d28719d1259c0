// Command gemm writes the assembly of the gemm kernels, for every instruction set
// and type of element from one description of each kernel.
package main

import (
	"log"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/hpcbench/hpcbench/internal/kernel/tile"
	"github.com/hpcbench/hpcbench/tools/gen/internal/amd64"
	"github.com/hpcbench/hpcbench/tools/gen/internal/arm64"
)

// asm is the file that is being generated.
var asm = amd64.NewFile("tools/gen/gemm")

func main() {
	masks := asm.MaskTable("masks")
	kernels(tile.AVX2, masks)
	kernels(tile.AVX512, masks)
	if _, err := asm.Write("kernels_amd64.s"); err != nil {
		log.Fatal(err)
	}
	asm.Clear()
	kernels(tile.NEON, operand.Mem{})
	if _, err := arm64.Write(asm, "kernels_arm64.s"); err != nil {
		log.Fatal(err)
	}
}

// kernels emits those of one instruction set.
func kernels(geometry tile.Geometry, masks operand.Mem) {
	for _, e := range []element{{"F32", 4, 1}, {"F64", 8, 1}, {"C64", 4, 2}, {"C128", 8, 2}} {
		t := target{geometry, e, geometry == tile.AVX512, geometry == tile.NEON, masks}
		t.multiply()
		t.dots()
		if t.avx512 && e.parts == 1 {
			t.low()
		}
		if e.name == "F32" {
			t.gather()
		}
		if e.name != "C64" { // C64 is transposed by the kernel of F64, which has its size.
			t.transpose()
		}
	}
}

// args holds the address of a kernel's one argument.
var args = reg.RAX

// begin starts a kernel, whose name ends in that of the instruction set.
func (t target) begin(name string) {
	set := map[tile.Geometry]string{tile.AVX2: "AVX2", tile.AVX512: "AVX512", tile.NEON: "NEON"}[t.Geometry]
	asm.Begin(name+set, attr.NOSPLIT, "func(args *byte)")
	asm.Load(asm.Param("args"), args)
}

// field returns the named field of the argument, which is a T.
func field[T any](name string) operand.Mem { return amd64.Field[T](args, name) }

func imm(v int) operand.Constant { return operand.U32(v) }

// choose emits body(v) for each v from lo to hi, behind a binary search for the
// v at which the register is above (v-1)·unit. No body may run past its end.
func choose(r reg.Register, unit, lo, hi int, body func(v int)) {
	if lo == hi {
		body(lo)
		return
	}
	middle := (lo + hi) / 2
	above := asm.NewLabel("above")
	asm.CMPQ(r, imm(middle*unit))
	asm.JGT(above)
	choose(r, unit, lo, middle, body)
	asm.Place(above)
	choose(r, unit, middle+1, hi, body)
}

// strided holds 1, 3, 5 and 7 times a step, with which one instruction
// addresses any of eight lines.
type strided [4]reg.Register

// load prepares for n lines.
func (s strided) load(step operand.Mem, n int) {
	if n > 1 {
		asm.MOVQ(step, s[0])
	}
	for i := 1; 2*i+1 < n; i++ {
		asm.LEAQ(operand.Mem{Base: s[i-1], Index: s[0], Scale: 2}, s[i])
	}
}

// line returns the address of line j.
func (s strided) line(base reg.Register, j int) operand.Mem {
	if j == 0 {
		return amd64.At(base)
	}
	scale := j & -j
	return operand.Mem{Base: base, Index: s[j/scale/2], Scale: uint8(scale)}
}
