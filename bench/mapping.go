package bench

import (
	"os"
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

// mapMemory returns zeroed pages for [unmapMemory] to take back.
func mapMemory(size int) ([]byte, error) {
	start, err := mapAt(unusedAddress(size), size)
	if err != nil {
		return nil, err
	}
	return unsafe.Slice((*byte)(start), size), nil
}

// mapAt avoids unix.Mmap, which takes no hint and keeps a record of each
// mapping until unix.Munmap.
func mapAt(hint unsafe.Pointer, size int) (unsafe.Pointer, error) {
	return unix.MmapPtr(-1, 0, hint, uintptr(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
}

var (
	// usualAddress is where the kernel puts mappings by itself, or nil.
	usualAddress = sync.OnceValue(func() unsafe.Pointer {
		page, err := mapAt(nil, os.Getpagesize())
		if err != nil {
			return nil
		}
		return page
	})
	mappedBytes atomic.Int64 // by all arenas, ever
)

// unusedAddress returns a hint at which no buffer has been. The kernel would
// give the address of the last mapping again, and there MPI may still hold the
// old pages: where two transports hook munmap, one hook overwrites the other.
//
// The hints walk down through a sixteenth of the address space, which is about 8 TiB
// on x86, and then start again. That window lies below the kernel's
// own choices and above the Go heap.
func unusedAddress(size int) unsafe.Pointer {
	usual := usualAddress()
	if usual == nil {
		return nil
	}
	window := roundUp(int(uintptr(usual)/16), os.Getpagesize())
	walked := int(mappedBytes.Add(int64(roundUp(size, os.Getpagesize()))))
	return unsafe.Add(usual, -window-walked%window)
}
