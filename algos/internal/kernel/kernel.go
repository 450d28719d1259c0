// Package kernel holds the inner loops of package algos, in tables by instruction
// set and type. Kernels take bare addresses and check nothing.
//
// The files NAME_amd64.s and NAME_amd64.go come from the program in gen.
package kernel

import (
	"reflect"
	"unsafe"

	"github.com/hpcbench/hpcbench/internal/cpu/isa"
)

//go:generate go run ../../../tools/gen/algos

const (
	levels = isa.AVX512 + 1
	kinds  = reflect.Complex128 + 1
)

// CacheLine is the bytes that a streaming kernel writes at a time, and the
// alignment that its destination needs.
const CacheLine = 64

// ReadAhead is the distance in bytes at which a prefetch covers the latency of memory.
const ReadAhead = 4096

// An Element holds a value of up to 16 bytes at its start. Unlike a pointer to
// the value, it can go to a kernel without moving to the heap.
type Element = struct{ Lo, Hi uint64 }

// Wrap returns x as an Element. It reads no more than was written at once, since a
// wider load would wait for the store.
func Wrap[T any](x T) Element {
	p := unsafe.Pointer(&x)
	switch unsafe.Sizeof(x) {
	case 1:
		return Element{Lo: uint64(*(*uint8)(p))}
	case 2:
		return Element{Lo: uint64(*(*uint16)(p))}
	case 4:
		return Element{Lo: uint64(*(*uint32)(p))}
	case 8:
		return Element{Lo: *(*uint64)(p)}
	}
	return *(*Element)(p)
}

// Unwrap undoes [Wrap].
func Unwrap[T any](e Element) T { return *(*T)(unsafe.Pointer(&e)) }

// Misalignment returns the bytes from the start of s to the next cache line.
func Misalignment[T any](s []T) int { return int(-uintptr(unsafe.Pointer(Address(s))) % CacheLine) }

// Address returns where a slice starts.
func Address[T any](s []T) *byte { return (*byte)(unsafe.Pointer(unsafe.SliceData(s))) }
