package cuda

import (
	"time"

	"github.com/hpcbench/hpcbench/native"
)

// A Mode says how calls must be timed.
type Mode struct {
	// Blocking is for calls that wait for the device themselves, as Thrust's and
	// copies of pageable memory do. The stream cannot be held for those, so their
	// time includes the host's part.
	Blocking bool
	// Cold flushes the L2 cache before each iteration, outside the time. It is
	// for memory-bound work, which would otherwise measure the cache.
	Cold bool
}

const (
	// The most iterations in a batch. The driver queues about 1000 commands
	// before it blocks, and a cold iteration adds three to its own.
	warmBatch = 128
	coldBatch = 32
	// holdLimit is how long the stream is held for calls that may have blocked.
	holdLimit = 100 * time.Millisecond
)

// An Iteration is the calls that are timed.
type Iteration struct {
	Calls []native.Call
	// Before, which needs [Mode.Cold], goes ahead of the flush, outside the time.
	Before []native.Call
}

// A Timer times recorded iterations by events on a device's stream.
//
// It holds the stream while a batch of iterations is queued, so that they run
// back to back and the time is the device's, not that of launching.
type Timer struct {
	device     *Device
	mode       Mode
	iterations []Iteration
	batch      int
	// warmedUp is set after one batch. A first call may load code or allocate,
	// both of which wait for the device.
	warmedUp bool
}

// NewTimer returns the timer that cycles through the iterations.
func NewTimer(d *Device, mode Mode, iterations ...Iteration) (*Timer, error) {
	t := &Timer{device: d, mode: mode, iterations: iterations, batch: warmBatch}
	if mode.Cold {
		t.batch = coldBatch
	}
	return t, d.prepareTiming()
}

// Run does iterations 0 to n-1 and returns the time that the device took.
func (t *Timer) Run(n int) (time.Duration, error) {
	var total time.Duration
	for first := 0; first < n; {
		last := min(first+t.batch, n)
		elapsed, err := t.runBatch(first, last)
		if err != nil {
			return 0, err
		}
		total += elapsed
		first, t.warmedUp = last, true
	}
	return total, nil
}

func (t *Timer) runBatch(first, last int) (time.Duration, error) {
	held := t.warmedUp && !t.mode.Blocking
	var calls []native.Call
	var intervals []interval
	if t.mode.Cold {
		calls, intervals = t.coldCalls(first, last, held)
	} else {
		calls, intervals = t.warmCalls(first, last)
	}
	do := t.device.Do
	if held {
		do = t.doHeld
	}
	if err := do(calls...); err != nil {
		return 0, err
	}
	return elapsed(intervals)
}

// warmCalls returns the calls of some iterations, which one interval times together.
func (t *Timer) warmCalls(first, last int) ([]native.Call, []interval) {
	d := t.device
	intervals := d.timing.intervals[:1]
	calls := []native.Call{d.recordEvent(intervals[0].start)}
	for i := first; i < last; i++ {
		calls = append(calls, t.iterations[i%len(t.iterations)].Calls...)
	}
	return append(calls, d.recordEvent(intervals[0].stop)), intervals
}

// coldCalls returns the calls of some iterations, each with a flush before it and an
// interval of its own.
func (t *Timer) coldCalls(first, last int, held bool) ([]native.Call, []interval) {
	d := t.device
	intervals := d.timing.intervals[:last-first]
	var calls []native.Call
	for i, events := range intervals {
		iteration := t.iterations[(first+i)%len(t.iterations)]
		calls = append(calls, iteration.Before...)
		calls = append(calls, d.Fill(d.timing.flush, 0, d.flushSize()))
		if !held {
			// Without this wait, the flush would hide the host's part of the call.
			calls = append(calls, d.Wait())
		}
		calls = append(calls, d.recordEvent(events.start))
		calls = append(calls, iteration.Calls...)
		calls = append(calls, d.recordEvent(events.stop))
	}
	return calls, intervals
}

// doHeld queues the calls behind a wait for a word of host memory, and then writes
// the word. A call that blocks would wait for ever, so a watchdog writes it too.
func (t *Timer) doHeld(calls ...native.Call) error {
	d := t.device
	gate := d.timing.gate
	open := gate.Load() + 1
	loop := native.Repeat(calls...)
	err := cuStreamWaitValue32.Do(native.Int(d.Stream), native.Int(d.timing.gateOnDevice), native.Int(open), native.Int(waitAtLeast))
	if statusOf(err) == statusNotSupported {
		t.mode.Blocking = true // This driver cannot hold a stream.
		return d.Do(calls...)
	}
	if err != nil {
		return err
	}
	released := make(chan struct{})
	watchdog := time.AfterFunc(holdLimit, func() {
		gate.Store(open)
		close(released)
	})
	_, err = loop.Run(1)
	inTime := watchdog.Stop()
	if inTime {
		gate.Store(open)
	} else {
		<-released
		t.shrinkBatch()
	}
	if err != nil {
		return err
	}
	return d.Do()
}

// shrinkBatch follows a batch that blocked. The driver's queue may have been full,
// which a smaller batch cures. If a single iteration blocks, the calls wait for the
// device themselves, and the stream is held no more.
func (t *Timer) shrinkBatch() {
	t.mode.Blocking = t.batch == 1
	t.batch = max(t.batch/4, 1)
}
