package gemm

import (
	"fmt"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/hpcbench/hpcbench/bench"
)

// A lockedMemory allocates the matrices of pages=locked. It turns two faults that leave
// no trace in memory into crashes: a read before the start of a matrix, and a write
// to an input that is undone before the call returns.
type lockedMemory struct {
	env     *bench.Env
	margins []margin
}

// A margin is the padding after a matrix.
type margin struct {
	name  string
	bytes []byte
}

// allocate returns memory that follows a page without access, and has its pages to itself.
func (l *lockedMemory) allocate(name string, size int) []byte {
	page := os.Getpagesize()
	region := bench.Alloc[byte](l.env, name, size+3*page)
	toPageStart := -uintptr(unsafe.Pointer(&region[0])) % uintptr(page)
	region = region[toPageStart:]
	l.protect(region[:page], unix.PROT_NONE)
	after := margin{name, region[page+size:][:bench.GuardBytes]}
	pad(after.bytes)
	l.margins = append(l.margins, after)
	return region[page:][:size]
}

// protect limits the access to the pages of memory until the trial ends.
func (l *lockedMemory) protect(memory []byte, access int) {
	if len(memory) == 0 {
		return
	}
	if err := unix.Mprotect(memory, access); err != nil {
		panic(&bench.Unfit{Reason: fmt.Sprintf("cannot lock the pages of a matrix: %v", err)})
	}
	l.env.Defer(func() error { return unix.Mprotect(memory, unix.PROT_READ|unix.PROT_WRITE) })
}

// intact returns an error if the call wrote to a margin.
func (l *lockedMemory) intact() error {
	for _, m := range l.margins {
		if at := firstOverwritten(m.bytes); at >= 0 {
			return bench.Wrongf("guard zones", "the call wrote %d bytes past the end of %s", at+1, m.name)
		}
	}
	return nil
}
