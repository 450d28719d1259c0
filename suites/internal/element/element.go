// Package element describes the types of the elements that the suites work on.
//
// A [Type] is a value of the axis type, such as f32 or c128. An element of it is
// one scalar, or two if it is complex, and a [Number] is the format of such a
// scalar in memory. A Number reads and writes runs of scalars as float64, and
// single scalars of any format as a [Value].
package element

import (
	"fmt"

	"github.com/hpcbench/hpcbench/bench"
)

// A Type is a type of element. The zero Type is not valid.
type Type uint8

// The types. Cases spell them in lower case.
const (
	I8 Type = iota + 1
	U8
	I16
	U16
	I32
	U32
	I64
	U64
	F32
	F64
	C64
	C128
	TF32 // stored as F32, but a tensor core multiplies only 11 of its digits
	F16
	BF16
)

var types = [...]struct {
	name   string
	number Number
	parts  int
}{
	I8:   {"i8", Int8, 1},
	U8:   {"u8", Uint8, 1},
	I16:  {"i16", Int16, 1},
	U16:  {"u16", Uint16, 1},
	I32:  {"i32", Int32, 1},
	U32:  {"u32", Uint32, 1},
	I64:  {"i64", Int64, 1},
	U64:  {"u64", Uint64, 1},
	F32:  {"f32", Float32, 1},
	F64:  {"f64", Float64, 1},
	C64:  {"c64", Float32, 2},
	C128: {"c128", Float64, 2},
	TF32: {"tf32", Float32, 1},
	F16:  {"f16", Float16, 1},
	BF16: {"bf16", BFloat16, 1},
}

// Lookup returns the type that has the name.
func Lookup(name string) (t Type, found bool) {
	for t := I8; int(t) < len(types); t++ {
		if types[t].name == name {
			return t, true
		}
	}
	return 0, false
}

// Parse returns the type that has the name, and panics if there is none. It is
// for the value of an [Axis], which has been checked already.
func Parse(name string) Type {
	t, found := Lookup(name)
	if !found {
		panic(fmt.Sprintf("element: no type is named %q", name))
	}
	return t
}

// Native is the Go types that have a [Type].
type Native interface {
	int8 | uint8 | int16 | uint16 | int32 | uint32 | int64 | uint64 | float32 | float64 | complex64 | complex128
}

// Of returns the type of T.
func Of[T Native]() Type {
	switch any(T(0)).(type) {
	case int8:
		return I8
	case uint8:
		return U8
	case int16:
		return I16
	case uint16:
		return U16
	case int32:
		return I32
	case uint32:
		return U32
	case int64:
		return I64
	case uint64:
		return U64
	case float32:
		return F32
	case float64:
		return F64
	case complex64:
		return C64
	default:
		return C128
	}
}

// String returns the name that cases give to the type.
func (t Type) String() string { return types[t].name }

// Number returns the format of the type's scalars.
func (t Type) Number() Number { return types[t].number }

// Parts returns the scalars in an element: 2 if it is complex, and otherwise 1.
func (t Type) Parts() int { return types[t].parts }

// Size returns the bytes in an element.
func (t Type) Size() int { return t.Parts() * t.Number().Width() }

// IsComplex reports whether an element has an imaginary part.
func (t Type) IsComplex() bool { return t.Parts() == 2 }

// IsFloating reports whether arithmetic in the type rounds, as it does in the
// real and the complex floating-point types.
func (t Type) IsFloating() bool { return t.Number().Kind() == Floating }

// Digits returns the bits of a significand that take part in a product.
func (t Type) Digits() int {
	if t == TF32 {
		return Float16.Digits()
	}
	return t.Number().Digits()
}

// Names returns the names of the types.
func Names(types ...Type) []string {
	names := make([]string, len(types))
	for i, t := range types {
		names[i] = t.String()
	}
	return names
}

// Axis returns the main axis named type, with the given choices.
func Axis(doc string, types ...Type) bench.Axis {
	return bench.Choice("type", doc, Names(types...)...)
}
