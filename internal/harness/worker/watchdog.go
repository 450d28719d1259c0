package worker

import (
	"sync"
	"sync/atomic"
)

// A phase is what a rank is doing.
type phase string

const (
	preparing phase = "preparing the case"
	running   phase = "in the call under test"
	verifying phase = "verifying the result"
	releasing phase = "freeing the case"
	leaving   phase = "leaving the job"
	waiting   phase = "waiting for the others"
	resting   phase = "waiting for other pairs"
)

// A watchdog has a rank say what it is doing when its case runs out of time.
type watchdog struct {
	// patient is for a job that the user started, where a case cannot be tried
	// again in a fresh process. The case then gets its time once more instead.
	patient bool
	// late is set once the case has had its time.
	late  atomic.Bool
	alarm alarm

	mu      sync.Mutex
	current Task
	phase   phase
}

// arm tells the watchdog what to do with the phase in which a case timed out.
func (d *watchdog) arm(timedOut func(phase)) {
	d.alarm.ring = func() {
		alreadyLate := !d.patient || d.late.Swap(true)
		if !alreadyLate {
			d.resume()
			return
		}
		timedOut(d.enter(waiting))
	}
}

func (d *watchdog) start(task Task) {
	d.mu.Lock()
	d.current = task
	d.mu.Unlock()
	d.late.Store(false)
	d.resume()
}

func (d *watchdog) stop() { d.alarm.stop() }

// resume starts the time-out afresh.
func (d *watchdog) resume() { d.alarm.set(d.task().Limit) }

// enter sets the phase and returns the one before.
func (d *watchdog) enter(p phase) phase {
	d.mu.Lock()
	defer d.mu.Unlock()
	before := d.phase
	d.phase = p
	return before
}

func (d *watchdog) task() Task {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.current
}
