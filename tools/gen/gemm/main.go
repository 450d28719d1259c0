// Command gen writes the assembly of package blas, for every instruction set
// and type of element from one description of each kernel.
package main

import (
	"fmt"
	"reflect"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/hpcbench/hpcbench/internal/kernel/tile"
)

func main() {
	masks := maskTable()
	for _, geometry := range []tile.Geometry{tile.AVX2, tile.AVX512} {
		for _, e := range []element{{"F32", 4, 1}, {"F64", 8, 1}, {"C64", 4, 2}, {"C128", 8, 2}} {
			t := target{geometry, e, geometry == tile.AVX512, masks}
			t.multiply()
			t.dots()
			if t.avx512 && e.parts == 1 {
				t.low()
			}
			if e.name == "F32" {
				t.gather()
			}
			if e.name != "C64" { // which moves as F64 does
				t.transpose()
			}
		}
	}
	build.Generate()
}

// args holds the address of a kernel's one argument.
var args = reg.RAX

// begin starts a kernel, whose name ends in that of the instruction set.
func (t target) begin(name string) {
	set := "AVX2"
	if t.avx512 {
		set = "AVX512"
	}
	build.TEXT(name+set, build.NOSPLIT, "func(args *byte)")
	build.Load(build.Param("args"), args)
}

func finish() {
	build.VZEROUPPER()
	build.RET()
}

// field returns the named field of the argument, which is a T.
func field[T any](name string) operand.Mem {
	t, offset := reflect.TypeFor[T](), 0
	f, _ := t.FieldByName(name)
	for i := range f.Index {
		offset += int(t.FieldByIndex(f.Index[:i+1]).Offset)
	}
	return operand.Mem{Base: args, Disp: offset}
}

func at(base reg.Register) operand.Mem { return operand.Mem{Base: base} }

func imm(v int) operand.Constant { return operand.U32(v) }

// A label is a place in a kernel.
type label string

var labels int

func newLabel(name string) label {
	labels++
	return label(fmt.Sprint(name, labels))
}

// here returns a new label at the present place.
func here(name string) label {
	l := newLabel(name)
	l.place()
	return l
}

func (l label) place()                { build.Label(string(l)) }
func (l label) ref() operand.LabelRef { return operand.LabelRef(l) }

// choose emits body(v) for each v from lo to hi, behind a binary search for the
// v at which the register is above (v-1)·unit. No body may run past its end.
func choose(r reg.Register, unit, lo, hi int, body func(v int)) {
	if lo == hi {
		body(lo)
		return
	}
	middle, above := (lo+hi)/2, newLabel("above")
	build.CMPQ(r, imm(middle*unit))
	build.JGT(above.ref())
	choose(r, unit, lo, middle, body)
	above.place()
	choose(r, unit, middle+1, hi, body)
}

// strided holds 1, 3, 5 and 7 times a step, with which one instruction
// addresses any of eight lines.
type strided [4]reg.Register

// load prepares for n lines.
func (s strided) load(step operand.Mem, n int) {
	if n > 1 {
		build.MOVQ(step, s[0])
	}
	for i := 1; 2*i+1 < n; i++ {
		build.LEAQ(operand.Mem{Base: s[i-1], Index: s[0], Scale: 2}, s[i])
	}
}

// line returns the address of line j.
func (s strided) line(base reg.Register, j int) operand.Mem {
	if j == 0 {
		return at(base)
	}
	scale := j & -j
	return operand.Mem{Base: base, Index: s[j/scale/2], Scale: uint8(scale)}
}
