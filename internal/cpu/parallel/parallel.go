// Package parallel runs the parts of a kernel on goroutines that outlive the
// call, so that a repeated call allocates nothing and finds its workers awake.
package parallel

import "runtime"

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
	ReturnCaller()
	team := pool.take(n)
	team.task = task
	team.startChildren(0)
	failure := runFirstPart(team)
	if failure.failed {
		failure.raise()
	}
}

// runFirstPart does part 0, waits for the team, and returns the failure of a worker.
// A failure of part 0 unwinds the caller as it is, with its stack trace.
func runFirstPart(team *team) (first failure) {
	task := team.task
	returned := false
	defer func() {
		if !returned {
			setBroken(task, true)
		}
		team.joinChildren(0)
		first = team.firstFailure()
		pool.put(team)
		if returned && !first.failed {
			return
		}
		setBroken(task, false)
		if !first.failed {
			return
		}
		// Part 0 may have been abandoned in a wait, which is no failure of its own.
		own := failure{true, recover()}
		if own.value != nil && own.original() {
			first = own
		}
	}()
	task.Part(0, len(team.workers))
	returned = true
	return first
}
