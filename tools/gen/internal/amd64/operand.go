package amd64

import (
	"fmt"
	"reflect"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// At returns the memory that a register points to.
func At(base reg.Register) operand.Mem { return operand.Mem{Base: base} }

// Field returns the named field of the T that a register points to. The field may
// be that of an embedded struct.
func Field[T any](base reg.Register, name string) operand.Mem {
	t := reflect.TypeFor[T]()
	field, found := t.FieldByName(name)
	if !found {
		panic(fmt.Sprintf("%v has no field %s", t, name))
	}
	offset := 0
	for depth := range field.Index {
		offset += int(t.FieldByIndex(field.Index[:depth+1]).Offset)
	}
	return At(base).Offset(offset)
}

// Vector returns the low 16, 32 or 64 bytes of vector register i.
func Vector(i, bytes int) reg.Register {
	specs := map[int]reg.Spec{16: reg.S128, 32: reg.S256, 64: reg.S512}
	return reg.Vector.Lookup(reg.Index(i), specs[bytes])
}
