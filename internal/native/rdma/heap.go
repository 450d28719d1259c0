// Package rdma lets a binding keep an RDMA stack's cache of registered pages true,
// although the Go runtime frees memory without telling libc.
package rdma

import "unsafe"

// findObject returns the start of the heap object that holds an address, or 0.
// The runtime promises to keep its name and type (go.dev/issue/67401). No
// exported function tells the heap from other memory, on which weak.Make is fatal.
//
//go:linkname findObject runtime.findObject
func findObject(address, referrer, offset uintptr) (start uintptr, span unsafe.Pointer, index uintptr)

// HeapObject returns the first byte of the object on the Go heap that p points
// into, or nil if p points to other memory.
func HeapObject(p *byte) *byte {
	address := uintptr(unsafe.Pointer(p))
	start, _, _ := findObject(address, 0, 0)
	if start == 0 {
		return nil
	}
	return (*byte)(unsafe.Add(unsafe.Pointer(p), -int(address-start)))
}
