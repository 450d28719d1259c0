// Package parallel runs the parts of a kernel on goroutines that outlive the
// call, so that a repeated call allocates nothing and finds its helpers awake.
package parallel

import (
	"runtime"
	"sync"
)

// A Task is work in parts. To pass one without allocating, keep it in a plan or
// a sync.Pool and pass its pointer.
type Task interface {
	// Part does part i of n. All n run at once, so they may wait for each other,
	// through a [Waits] that the task embeds.
	Part(i, n int)
}

// Threads returns the number of threads that a limit allows: all for 0 or less.
func Threads(limit int) int {
	if limit > 0 {
		return limit
	}
	return runtime.GOMAXPROCS(0)
}

// Range returns the bounds of part i when n parts share [0, size) in whole
// multiples of unit.
func Range(size, unit, i, n int) (lo, hi int) {
	units := (size + unit - 1) / unit
	return min(units*i/n*unit, size), min(units*(i+1)/n*unit, size)
}

// Run calls task.Part(i, n) for each i below n, part 0 on the calling goroutine,
// and returns when all have. Calls may nest, and may run concurrently.
//
// If a part panics or calls [runtime.Goexit], so does Run, once every part has
// ended. Of several such parts, the first in their order decides.
func Run(n int, task Task) {
	if n <= 1 {
		task.Part(0, 1)
		return
	}
	team := hire(n - 1)
	for h, i := team, 1; h != nil; h, i = h.next, i+1 {
		h.task, h.part, h.parts = task, i, n
		h.start.send()
	}
	if first := lead(team, n, task); first.failed {
		first.repeat()
	}
}

// lead does part 0, waits for the team, and returns the failure of a helper.
// A failure of part 0 unwinds the caller as it is, with its stack trace.
func lead(team *helper, n int, task Task) (first failure) {
	returned := false
	defer func() {
		if !returned {
			setBroken(task, true)
		}
		first = dismiss(team, n-1)
		if returned && !first.failed {
			return
		}
		setBroken(task, false)
		if first.failed {
			// Part 0 may have been abandoned in a wait, which is no failure of its own.
			if own := (failure{true, recover()}); own.value != nil && own.original() {
				first = own
			}
		}
	}()
	task.Part(0, n)
	returned = true
	return first
}

// dismiss waits for a team of some size, makes it idle, and returns its first failure.
func dismiss(team *helper, size int) (first failure) {
	last := team
	for h := team; h != nil; h = h.next {
		h.done.receive()
		if h.failure.failed {
			if !first.failed && h.failure.original() {
				first = h.failure
			}
			h.failure = failure{}
		}
		h.task = nil
		last = h
	}
	idle.Lock()
	last.next, idle.first = idle.first, team
	idle.hired -= size
	idle.Unlock()
	return first
}

type helper struct {
	start, done signal
	task        Task
	part, parts int
	next        *helper
	failure     failure // of its last part
}

var idle struct {
	sync.Mutex
	first *helper
	hired int // helpers that are not in the list
}

// hire returns a list of n helpers: idle ones first, then new ones.
func hire(n int) *helper {
	idle.Lock()
	defer idle.Unlock()
	idle.hired += n
	if now := idle.hired >= runtime.GOMAXPROCS(0); now != crowded.Load() {
		crowded.Store(now)
	}
	var team *helper
	for link := &team; n > 0; n-- {
		h := idle.first
		if h == nil {
			h = &helper{start: signal{wake: make(chan int, 1)}, done: signal{wake: make(chan int, 1)}}
			go h.serve(thisCPU())
		}
		idle.first, h.next = h.next, nil
		*link, link = h, &h.next
	}
	return team
}

func (h *helper) serve(callersCPU int) {
	leaveCPU(callersCPU)
	// Only a part that fails ends the loop. Nothing can stop runtime.Goexit, so
	// another goroutine takes this one's place.
	defer func() {
		h.failure = failure{true, recover()}
		setBroken(h.task, true)
		go h.serve(callersCPU)
		h.done.send()
	}()
	for {
		h.start.receive()
		h.task.Part(h.part, h.parts)
		h.done.send()
	}
}
