package mpi

import (
	"runtime"
	"sync"
	"unsafe"
	"weak"

	"github.com/hpcbench/hpcbench/native"
)

// An RDMA stack pins the pages of a buffer, and keeps that registration for the
// next buffer at the same address. It drops it when libc's munmap or madvise is
// called on those pages. The Go runtime gives free pages back by a system call
// of its own, so a later slice at that address would meet the registration of
// pages that it does not have, and MPI would move those.
//
// The runtime never gives back a page on which a live object lies. So the
// binding has the stack drop its registrations of a page before MPI first sees
// that page, and again only once the object that it saw there has died.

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

func (r pageRange) forget() { native.AnnounceUnmap(r.start, r.end-r.start) }

// A tenancy says that the pages from some start up to end have stayed in place
// since their registrations were last dropped. It holds while the tenant, an
// object that lies on all those pages, is alive.
type tenancy struct {
	tenant weak.Pointer[byte]
	end    uintptr
}

// heapPages is the part of the Go heap that MPI has seen.
type heapPages struct {
	mutex     sync.Mutex
	tenancies map[uintptr]tenancy // by the page on which the tenant starts
	// vacated waits for the next call, because only a thread that may call MPI
	// may enter the stack.
	vacated []pageRange
}

var seenHeap = heapPages{tenancies: map[uintptr]tenancy{}}

// admit makes memory safe to give to MPI. For memory outside the Go heap, and
// for a slice that it has seen, it only looks.
func (h *heapPages) admit(memory []byte) {
	if len(memory) == 0 {
		return
	}
	object := native.HeapObject(&memory[0])
	if object == nil {
		return
	}
	// The range starts with the object, so that all slices of one array share a tenancy.
	start := uintptr(unsafe.Pointer(object))
	pages := pagesOf(start, uintptr(unsafe.Pointer(&memory[0]))+uintptr(len(memory))-start)

	h.mutex.Lock()
	defer h.mutex.Unlock()
	// A registration keeps its pages resident after the runtime has given them back.
	for _, vacated := range h.vacated {
		vacated.forget()
	}
	h.vacated = h.vacated[:0]

	doubtful := pages
	known := h.tenancies[pages.start]
	tenant := known.tenant.Value()
	if tenant != nil {
		doubtful.start = known.end
	} else {
		doubtful.end = max(pages.end, known.end) // the last tenant's pages, to unpin them
	}
	if doubtful.start >= doubtful.end {
		return
	}
	doubtful.forget()
	if tenant != object {
		known.tenant = weak.Make(object)
		runtime.AddCleanup(object, h.vacate, departure{pages.start, known.tenant})
	}
	known.end = pages.end
	h.tenancies[pages.start] = known
}

// A departure is the death of a tenant.
type departure struct {
	page   uintptr
	tenant weak.Pointer[byte]
}

// vacate ends a tenancy, unless another object has taken it over. It runs some
// time after the death, so safety rests on the weak pointer alone.
func (h *heapPages) vacate(d departure) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	known := h.tenancies[d.page]
	if known.tenant == d.tenant {
		delete(h.tenancies, d.page)
		h.vacated = append(h.vacated, pageRange{d.page, known.end})
	}
}
