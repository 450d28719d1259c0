package bench

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// An Arena is the memory of a worker's buffers. It keeps its pages from one
// case to the next, because faulting them in costs more than most cases do.
// The zero value is ready for use.
type Arena struct {
	kept     []byte   // the mapping that outlives a case
	used     int      // bytes that this case has taken, beyond len(kept) too
	dirty    int      // bytes of kept that may not be zero
	overflow [][]byte // mappings for this case alone
}

// mapOverflow returns a mapping that ends with the case.
func (a *Arena) mapOverflow(size int) []byte {
	region, err := mapMemory(size)
	if err != nil {
		panic(&Unfit{Reason: fmt.Sprintf("needs a buffer of %d MiB, which the system refused: %v", size>>20+1, err)})
	}
	a.overflow = append(a.overflow, region)
	return region
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }

// take returns zeroed memory that starts on a cache line.
func (a *Arena) take(size int) []byte {
	start := a.used
	a.used += roundUp(size, cacheLine)
	if a.used > len(a.kept) {
		return a.mapOverflow(size)
	}
	region := a.kept[start : start+size]
	Split(min(max(a.dirty-start, 0), size), block, func(lo, hi int) { clear(region[lo:hi]) })
	a.dirty = max(a.dirty, a.used)
	return region
}

// fenced returns zeroed memory that ends where a page without access starts.
func (a *Arena) fenced(size int) []byte {
	end := roundUp(size, os.Getpagesize())
	region := a.mapOverflow(end + os.Getpagesize())
	if err := unix.Mprotect(region[end:], unix.PROT_NONE); err != nil {
		panic(&Unfit{Reason: fmt.Sprintf("cannot protect the page after a buffer: %v", err)})
	}
	return region[end-size : end]
}

// recycle ends a case. If the case outgrew the kept mapping, the next one gets
// twice the room; pages that are never touched cost nothing.
func (a *Arena) recycle() error {
	var err error
	for _, region := range a.overflow {
		err = errors.Join(err, unmapMemory(region))
	}
	needed := a.used
	a.overflow, a.used = nil, 0
	if needed > len(a.kept) {
		err = errors.Join(err, a.Release())
		// Without this mapping every buffer gets its own, which is only slower.
		a.kept, _ = mapMemory(max(2*needed, 1<<20))
	}
	return err
}

// Release gives the arena's memory back to the system, between cases.
func (a *Arena) Release() error {
	kept := a.kept
	a.kept, a.dirty = nil, 0
	if kept == nil {
		return nil
	}
	return unmapMemory(kept)
}
