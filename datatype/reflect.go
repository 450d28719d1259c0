package datatype

import (
	"fmt"
	"reflect"
)

// Of returns the datatype of T, with the offsets that the compiler chose and
// the size of T as its extent. T is a number, a bool, or an array or a struct
// of such. Padding and fields named _ are gaps.
func Of[T any]() Type { return of(reflect.TypeFor[T]()) }

var basicOfKind = map[reflect.Kind]Type{
	reflect.Bool: Bool,
	reflect.Int8: Int8, reflect.Int16: Int16, reflect.Int32: Int32, reflect.Int64: Int64, reflect.Int: Int64,
	reflect.Uint8: Uint8, reflect.Uint16: Uint16, reflect.Uint32: Uint32, reflect.Uint64: Uint64, reflect.Uint: Uint64,
	reflect.Float32: Float32, reflect.Float64: Float64, reflect.Complex64: Complex64, reflect.Complex128: Complex128,
}

func of(t reflect.Type) Type {
	if b, ok := basicOfKind[t.Kind()]; ok && b.Size() == int(t.Size()) {
		return b
	}
	switch t.Kind() {
	case reflect.Array:
		return Contiguous(t.Len(), of(t.Elem()))
	case reflect.Struct:
		return ofStruct(t)
	default:
		return refused(fmt.Errorf("datatype: %s is not a number, a bool, an array or a struct, so its bytes cannot travel", t))
	}
}

func ofStruct(t reflect.Type) Type {
	s := Spec{Kind: KindStruct}
	for field := range t.Fields() {
		if field.Name == "_" {
			continue
		}
		length := 1
		element := field.Type
		if element.Kind() == reflect.Array {
			length = element.Len()
			element = element.Elem()
		}
		s.Lengths = append(s.Lengths, length)
		s.Displacements = append(s.Displacements, int(field.Offset))
		s.Types = append(s.Types, of(element))
	}
	// MPI leaves a struct's padding to the library, so the extent is always set.
	return Resized(0, int(t.Size()), New(s))
}
