//go:build cgo

package bench

// #include <sys/mman.h>
import "C"

import "unsafe"

// unmapMemory goes through libc, where RDMA stacks watch for it.
// After a bare system call they would keep their registration of the old pages,
// and use it for the next buffer at that address.
func unmapMemory(region []byte) error {
	status, err := C.munmap(unsafe.Pointer(unsafe.SliceData(region)), C.size_t(len(region)))
	if status != 0 {
		return err
	}
	return nil
}
