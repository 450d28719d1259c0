//go:build !cgo

package bench

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// unmapMemory needs no libc in a build that loads no library.
func unmapMemory(region []byte) error {
	return unix.MunmapPtr(unsafe.Pointer(unsafe.SliceData(region)), uintptr(len(region)))
}
