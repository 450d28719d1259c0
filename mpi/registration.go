package mpi

import (
	"runtime"
	"sync"
	"unsafe"
	"weak"

	"github.com/hpcbench/hpcbench/internal/native/rdma"
)

// An RDMA stack pins the pages of a buffer, and keeps that registration for the
// next buffer at the same address. It drops it when libc's munmap or madvise is
// called on those pages. The Go runtime gives free pages back by a system call
// of its own, so a later slice at that address would meet the registration of
// pages that it does not have, and MPI would move those.
//
// The runtime never gives back a page on which a live object lies. So the
// binding makes the stack drop its registrations of a page before MPI first sees
// that page, and again only after the object on that page has been collected.

// Forget makes MPI drop its registrations of the memory of s, which stays as it
// is. It is for memory that MPI has seen and that the caller is about to unmap
// without libc, as syscall.Munmap does. The Go heap and C's memory need no such
// call. Like any MPI call, it is for a goroutine that may call MPI.
func Forget[T any](s []T) {
	memory := Bytes(s).memory
	if len(memory) > 0 {
		pagesOf(uintptr(unsafe.Pointer(&memory[0])), uintptr(len(memory))).forget()
	}
}

// pageBytes is the least size of a page. A stack with larger pages rounds outwards.
const pageBytes = 4096

// A pageRange is the whole pages at the addresses [start, end).
type pageRange struct{ start, end uintptr }

func pagesOf(address, length uintptr) pageRange {
	return pageRange{address &^ (pageBytes - 1), (address + length + pageBytes - 1) &^ (pageBytes - 1)}
}

func (r pageRange) forget() { rdma.AnnounceUnmap(r.start, r.end-r.start) }

// A seenObject is a heap object that MPI has seen. As long as it is alive, its
// pages up to the address end stay in place, and their registrations are valid.
type seenObject struct {
	object weak.Pointer[byte]
	end    uintptr
}

// heapPages is the part of the Go heap that MPI has seen.
type heapPages struct {
	mutex sync.Mutex
	seen  map[uintptr]seenObject // by the page on which the object starts
	// collected holds the pages of dead objects until the next MPI call, because
	// only a thread that may call MPI may enter the RDMA stack.
	collected []pageRange
}

var seenHeap = heapPages{seen: map[uintptr]seenObject{}}

// admit makes memory safe to give to MPI. Memory outside the Go heap, and a slice
// that MPI has seen before, cost only a look-up.
func (h *heapPages) admit(memory []byte) {
	if len(memory) == 0 {
		return
	}
	object := rdma.HeapObject(&memory[0])
	if object == nil {
		return
	}
	// The range starts with the object, so that all slices of one array share an entry.
	start := uintptr(unsafe.Pointer(object))
	end := uintptr(unsafe.Pointer(&memory[0])) + uintptr(len(memory))
	pages := pagesOf(start, end-start)

	h.mutex.Lock()
	defer h.mutex.Unlock()
	// A registration keeps its pages resident after the runtime has given them back.
	for _, collected := range h.collected {
		collected.forget()
	}
	h.collected = h.collected[:0]

	entry := h.seen[pages.start]
	previous := entry.object.Value()
	stale := pages
	if previous != nil {
		stale.start = entry.end
	} else {
		stale.end = max(pages.end, entry.end) // This also unpins the pages of a dead object.
	}
	if stale.start >= stale.end {
		return
	}
	stale.forget()
	if previous != object {
		entry.object = weak.Make(object)
		runtime.AddCleanup(object, h.remove, deadObject{pages.start, entry.object})
	}
	entry.end = pages.end
	h.seen[pages.start] = entry
}

// A deadObject identifies the entry of an object that has been collected.
type deadObject struct {
	page   uintptr
	object weak.Pointer[byte]
}

// remove deletes the entry of a dead object, unless a later object has replaced it.
// The runtime calls it some time after the collection, so safety rests on the weak
// pointer alone.
func (h *heapPages) remove(dead deadObject) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	entry := h.seen[dead.page]
	if entry.object == dead.object {
		delete(h.seen, dead.page)
		h.collected = append(h.collected, pageRange{dead.page, entry.end})
	}
}
