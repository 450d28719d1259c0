package parallel

import (
	"os"
	"runtime"
	"slices"
	"sync/atomic"
)

// A pinning gives threads their CPUs.
type pinning struct {
	cpus   []int
	caller int  // the thread that does part 0
	numa   bool // the host has several NUMA nodes
}

// pinned is nil unless the program has called [Pin].
var pinned atomic.Pointer[pinning]

// Pin has part i of every later task run on cpus[i], and parts beyond the list on any
// of them. Part 0 is the calling goroutine, which must be locked to its thread. That
// thread's affinity stays as it is: [Run] only moves it to cpus[0]. The flag numa
// says that the host has several NUMA nodes. An empty list undoes all this.
//
// Only hpcbench's workers call Pin. A program that imports the libraries keeps its threads free.
func Pin(cpus []int, numa bool) {
	if len(cpus) == 0 {
		pinned.Store(nil)
		return
	}
	next := &pinning{cpus: slices.Clone(cpus), caller: thisThread(), numa: numa}
	// A new value makes every worker bind itself again.
	if now := pinned.Load(); now == nil || !now.equal(next) {
		pinned.Store(next)
	}
}

func (p *pinning) equal(q *pinning) bool {
	return slices.Equal(p.cpus, q.cpus) && p.caller == q.caller && p.numa == q.numa
}

// ReturnCaller moves the thread that called Pin to the first CPU, if it has strayed.
// It would otherwise share the CPU of a pinned thread. On other threads it does nothing.
func ReturnCaller() {
	p := pinned.Load()
	if p != nil && thisCPU() != p.cpus[0] && thisThread() == p.caller {
		moveTo(p.cpus[0])
	}
}

// A binding is the state of one worker's thread.
type binding struct {
	to   *pinning
	free affinity // that the thread had before
}

// follow binds the calling goroutine as the present pinning says for a part.
func (b *binding) follow(part int) {
	p := pinned.Load()
	if p == b.to {
		return
	}
	if b.to == nil {
		runtime.LockOSThread()
		b.free = currentAffinity()
	}
	b.to = p
	switch {
	case p == nil:
		b.free.apply()
		runtime.UnlockOSThread()
	case part < len(p.cpus):
		affinityOf(p.cpus[part]).apply()
	default:
		affinityOf(p.cpus...).apply()
	}
}

// PlacesMemory reports whether it matters which thread touches a page first.
func PlacesMemory() bool {
	p := pinned.Load()
	return p != nil && p.numa
}

// FirstTouch has each of some threads write to its [Range] of new, zeroed memory. Linux
// puts a page on the NUMA node of the thread that does so first, so a kernel that divides
// the memory in the same way finds each part near its thread.
func FirstTouch(memory []byte, threads int) {
	ReturnCaller()
	Run(threads, firstTouch(memory))
}

type firstTouch []byte

func (memory firstTouch) Part(i, n int) {
	page := os.Getpagesize()
	lo, hi := Range(len(memory), page, i, n)
	for at := lo; at < hi; at += page {
		memory[at] = 0
	}
}
