// Package cast views the memory of a slice as elements of another type, without
// copying. Neither type may hold a pointer.
package cast

import "unsafe"

// Slice returns the memory of s as elements of type To, as many as fit.
func Slice[To, From any](s []From) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*Size[From]()/Size[To]())
}

// Bytes returns the memory of s.
func Bytes[T any](s []T) []byte { return Slice[byte](s) }

// Size returns the bytes in a T.
func Size[T any]() int {
	var zero T
	return int(unsafe.Sizeof(zero))
}
