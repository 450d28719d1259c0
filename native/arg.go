package native

import (
	"math"
	"unsafe"
)

// An Arg is one argument of a C call.
type Arg struct {
	bits    uint64
	pointer unsafe.Pointer // keeps Go memory alive
	float   bool
}

// Integer is any C integer, enumeration, handle or address.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// Int passes an integer. The caller checks that it fits the C type.
func Int[T Integer](v T) Arg { return Arg{bits: uint64(v)} }

// Float32 passes a float.
func Float32(v float32) Arg { return Arg{bits: uint64(math.Float32bits(v)), float: true} }

// Float64 passes a double.
func Float64(v float64) Arg { return Arg{bits: math.Float64bits(v), float: true} }

// Storing a pointer in sink moves its target to the heap, where it stays put
// while stacks move. The store is never executed.
var (
	sink  unsafe.Pointer //nolint:unused // it is for escape analysis alone
	never bool
)

// Ptr passes a pointer. Go memory stays alive as long as the call or the loop
// that holds the argument; if C keeps it longer, the caller pins it.
func Ptr[T any](p *T) Arg {
	if never {
		sink = unsafe.Pointer(p)
	}
	return Arg{pointer: unsafe.Pointer(p)}
}

// Slice passes the address of a slice's first element.
func Slice[T any](s []T) Arg { return Ptr(unsafe.SliceData(s)) }

// Plus moves a pointer by some bytes. Unlike a Go pointer, it may leave its object.
func (a Arg) Plus(bytes int) Arg {
	a.bits += uint64(bytes)
	return a
}

// String passes a copy of s that ends in a zero byte.
func String(s string) Arg { return Slice(append([]byte(s), 0)) }
