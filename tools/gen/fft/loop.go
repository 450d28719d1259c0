package main

import (
	"fmt"
	"reflect"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/hpcbench/hpcbench/internal/kernel/abi"
)

// A function is a kernel.Func that is being written.
type function struct {
	*target
	pass, dst, src, table reg.Register // the last three are those of the group
	count                 reg.Register
	// Within a group: the vector's offset in bytes, its place in the table, and
	// the lanes from it to the end.
	at, entry, left reg.Register
	mask            reg.Register // points to AVX2's mask for the last lanes
	labels          int
}

func (t *target) begin(name string) *function {
	t.reset()
	build.TEXT(name, 0, "func(p, dst, src, table uintptr, count, lanes int)")
	param := func(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }
	return &function{
		target: t, pass: param("p"), dst: param("dst"), src: param("src"), table: param("table"), count: param("count"),
		at: build.GP64(), entry: build.GP64(), left: build.GP64(),
	}
}

func (f *function) end() {
	build.VZEROUPPER()
	build.RET()
}

// field returns a field of the Pass.
func (f *function) field(name string) operand.Mem {
	field, ok := reflect.TypeFor[abi.Pass]().FieldByName(name)
	if !ok {
		panic("a Pass has no field " + name)
	}
	return operand.Mem{Base: f.pass, Disp: int(field.Offset)}
}

func (f *function) label(stem string) operand.LabelRef {
	f.labels++
	return operand.LabelRef(fmt.Sprint(stem, f.labels))
}

func place(label operand.LabelRef) { build.Label(string(label)) }

func (f *function) here(stem string) operand.LabelRef {
	label := f.label(stem)
	place(label)
	return label
}

func at(base reg.Register) operand.Mem { return operand.Mem{Base: base} }

func copyOf(from operand.Op) reg.Register {
	r := build.GP64()
	build.MOVQ(from, r)
	return r
}

func addressOf(m operand.Mem) reg.Register {
	r := build.GP64()
	build.LEAQ(m, r)
	return r
}

// loop emits the loops over groups and vectors, and ends the function. The body
// moves entry on; next, if any, follows each group.
func (f *function) loop(body, next func()) {
	f.makeMask()
	group := f.here("group")
	build.XORQ(f.at, f.at)
	build.MOVQ(f.table, f.entry)
	build.Load(build.Param("lanes"), f.left)
	vector := f.here("vector")
	body()
	build.ADDQ(operand.U8(f.bytes), f.at)
	build.SUBQ(operand.U8(f.width()), f.left)
	build.JG(vector)
	build.ADDQ(f.field("InNext"), f.src)
	build.ADDQ(f.field("OutNext"), f.dst)
	build.ADDQ(f.field("TableNext"), f.table)
	if next != nil {
		next()
	}
	build.DECQ(f.count)
	build.JG(group)
	f.end()
}

// makeMask prepares the mask of a group's last vector, in units of 8 bytes.
func (f *function) makeMask() {
	rest := build.Load(build.Param("lanes"), build.GP64())
	build.ANDQ(operand.U8(f.width()-1), rest)
	if f.size == 16 {
		build.ADDQ(rest, rest)
	}
	if f.wide() {
		bits := build.GP64()
		build.MOVL(operand.U32(0xff), bits.As32())
		build.BZHIQ(rest, bits, bits)
		build.KMOVW(bits.As32(), reg.K1)
		return
	}
	build.NEGQ(rest)
	f.mask = addressOf(window.Offset(32))
	build.LEAQ(at(f.mask).Idx(rest, 8), f.mask)
}

// window is 32 bytes of ones, then 32 of zeros.
var window operand.Mem

// An access moves a vector between memory and a register.
type access func(m operand.Mem, r int)

// either emits moves twice, for a whole vector and for a group's last lanes,
// and the branch between the two.
func (f *function) either(moves func(load, store access)) {
	partial, done := f.label("partial"), f.label("moved")
	build.CMPQ(f.left, operand.U8(f.width()))
	build.JL(partial)
	moves(func(m operand.Mem, r int) { build.VMOVUPD(m, f.vector(r)) }, func(m operand.Mem, r int) { build.VMOVUPD(f.vector(r), m) })
	build.JMP(done)
	place(partial)
	if f.wide() {
		moves(func(m operand.Mem, r int) { build.VMOVUPD_Z(m, reg.K1, f.vector(r)) },
			func(m operand.Mem, r int) { build.VMOVUPD(f.vector(r), reg.K1, m) })
	} else {
		spare := f.take()
		mask := f.vector(spare)
		build.VMOVUPD(at(f.mask), mask)
		moves(func(m operand.Mem, r int) { build.VMASKMOVPD(m, mask, f.vector(r)) },
			func(m operand.Mem, r int) { build.VMASKMOVPD(f.vector(r), mask, m) })
		f.free(spare)
	}
	place(done)
}

// read returns a new register with the lanes at an address.
func (f *function) read(from operand.Mem) int {
	r := f.take()
	f.either(func(load, _ access) { load(from, r) })
	return r
}

// write stores the lanes of a register, and frees it.
func (f *function) write(to operand.Mem, r int) {
	f.either(func(_, store access) { store(to, r) })
	f.free(r)
}

// walk returns the function that moves registers from or to places a step
// apart. It changes first.
func walk(first reg.Register, step operand.Mem, registers []int) func(access) {
	if len(registers) == 0 {
		return func(access) {}
	}
	one, three := copyOf(step), reg.Register(nil)
	if len(registers) > 3 {
		three = addressOf(at(one).Idx(one, 2))
	}
	return func(move access) {
		for i, r := range registers {
			if i > 0 && i%4 == 0 {
				build.LEAQ(at(first).Idx(one, 4), first)
			}
			move([...]operand.Mem{at(first), at(first).Idx(one, 1), at(first).Idx(one, 2), at(first).Idx(three, 1)}[i%4], r)
		}
	}
}
