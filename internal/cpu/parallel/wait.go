package parallel

import (
	"runtime"
	"sync/atomic"
	"time"
)

// oversubscribed is set while there are more parts than the runtime has threads.
var oversubscribed atomic.Bool

const (
	// spins is the turns, some microseconds' worth, for which a wait keeps its CPU.
	spins = 1 << 14
	// spinTime is how long a goroutine stays awake for a signal. It must be well
	// above the time of a wake-up, or two goroutines that have slept once keep missing each
	// other, and take turns on one CPU.
	spinTime = time.Millisecond
)

// Waits is embedded in a task whose parts wait for each other. It ends their
// waits if one of them fails. The zero value is ready.
type Waits struct{ broken atomic.Bool }

func (w *Waits) waits() *Waits { return w }

// Pause is turn i of a loop that waits for another part. After some
// microseconds it offers its CPU, and now and then its thread, either of which
// that part may be waiting for. If a part has failed, Pause unwinds its caller.
func (w *Waits) Pause(i int) {
	if i >= spins {
		w.yield(i)
	}
}

func (w *Waits) yield(i int) {
	if w.broken.Load() {
		panic(abandoned{})
	}
	yield(i)
}

func yield(i int) {
	// For a goroutine that is locked to its thread, Gosched costs a wake-up.
	if oversubscribed.Load() || i%1024 == 1023 {
		runtime.Gosched()
	}
	yieldCPU()
}

// A signal passes one event at a time from one goroutine to another.
type signal struct {
	state atomic.Int32 // the sender adds 1, and the receiver takes 1
	wake  chan int     // carries the CPU of the sender
	_     [48]byte     // a cache line to itself
}

// The states of a signal, besides 1 for an event that is yet to be received.
const (
	asleep = -1 // the receiver waits on the channel
	empty  = 0
)

func (s *signal) send() {
	before := s.state.Add(1) - 1
	if before == asleep {
		s.wake <- thisCPU()
	}
}

func (s *signal) receive() {
	s.spin()
	after := s.state.Add(-1)
	if after != asleep {
		return
	}
	sendersCPU := <-s.wake
	if !oversubscribed.Load() {
		leaveCPU(sendersCPU)
	}
}

// spin returns when the event has come, or when it is time to sleep.
func (s *signal) spin() {
	var start time.Time
	for i := 0; s.state.Load() == empty; i++ {
		if i < spins {
			continue
		}
		if i == spins {
			start = time.Now()
		}
		if oversubscribed.Load() || time.Since(start) > spinTime {
			return
		}
		yield(i)
	}
}

// A Barrier makes the parts of a task wait for each other. The zero value is
// ready, and it can be used again at once, unless a part has failed.
type Barrier struct {
	// The counters have cache lines to themselves. Otherwise each part that arrives would
	// take the line from all those that wait.
	_          [60]byte
	waiting    atomic.Int32
	_          [60]byte
	generation atomic.Int32
	_          [60]byte
}

// Wait returns when n parts have called it, all with the Waits of their task.
func (b *Barrier) Wait(w *Waits, n int) {
	generation := b.generation.Load()
	arrived := int(b.waiting.Add(1))
	if arrived == n {
		b.waiting.Store(0)
		b.generation.Add(1)
		return
	}
	for i := 0; b.generation.Load() == generation; i++ {
		w.Pause(i)
	}
}
