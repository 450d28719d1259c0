package cuda

import (
	"errors"
	"sync/atomic"
	"time"
	"unsafe"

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
	warmBatch, coldBatch = 128, 32
	// patience is how long the stream is held for calls that may have blocked.
	patience = 100 * time.Millisecond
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
	// primed is set after one batch. A first call may load code or allocate,
	// both of which wait for the device.
	primed bool
}

// NewTimer returns the timer that cycles through the iterations.
func (d *Device) NewTimer(mode Mode, iterations ...Iteration) (*Timer, error) {
	t := &Timer{device: d, mode: mode, iterations: iterations, batch: warmBatch}
	if mode.Cold {
		t.batch = coldBatch
	}
	return t, d.equip()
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
		first, t.primed = last, true
	}
	return total, nil
}

func (t *Timer) runBatch(first, last int) (time.Duration, error) {
	d := t.device
	held := t.primed && !t.mode.Blocking
	var calls []native.Call
	spans := d.instruments.spans[:0]
	for i := first; i < last; i++ {
		iteration := t.iterations[i%len(t.iterations)]
		if t.mode.Cold {
			calls = append(calls, iteration.Before...)
			calls = append(calls, d.Fill(d.instruments.flush, 0, d.flushSize()))
			if !held { // or the flush would hide the host's part of the call
				calls = append(calls, d.Wait())
			}
		}
		if t.mode.Cold || i == first {
			spans = spans[:len(spans)+1]
			calls = append(calls, d.mark(spans[len(spans)-1].start))
		}
		calls = append(calls, iteration.Calls...)
		if t.mode.Cold || i == last-1 {
			calls = append(calls, d.mark(spans[len(spans)-1].stop))
		}
	}
	var err error
	if held {
		err = t.doHeld(calls)
	} else {
		err = d.Do(calls...)
	}
	if err != nil {
		return 0, err
	}
	return elapsed(spans)
}

// doHeld queues the calls behind a wait for a word of host memory, and then
// writes the word. Calls that block would wait for ever, so a watchdog writes it
// too. Later batches are then smaller, and in the end not held at all. Nor are
// they with a driver that cannot wait for memory.
func (t *Timer) doHeld(calls []native.Call) error {
	d, gate := t.device, &t.device.instruments.gate
	ticket := gate.host.Load() + 1
	wait := cuStreamWaitValue32.Record(native.Int(d.Stream), native.Int(gate.device), native.Int(ticket), native.Int(waitAtLeast))
	loop := native.Repeat(calls...)
	if err := wait.Do(); status(err) == statusNotSupported {
		t.mode.Blocking = true
		return d.Do(calls...)
	} else if err != nil {
		return err
	}
	released := make(chan struct{})
	watchdog := time.AfterFunc(patience, func() {
		gate.host.Store(ticket)
		close(released)
	})
	_, err := loop.Run(1)
	if watchdog.Stop() {
		gate.host.Store(ticket)
	} else {
		<-released
		t.mode.Blocking, t.batch = t.batch == 1, max(t.batch/4, 1)
	}
	if err != nil {
		return err
	}
	return d.Do()
}

// A span is a pair of CUevents.
type span struct{ start, stop uintptr }

func (d *Device) mark(event uintptr) native.Call {
	return cuEventRecord.Record(native.Int(event), native.Int(d.Stream))
}

func elapsed(spans []span) (time.Duration, error) {
	var total float64
	for _, s := range spans {
		var milliseconds float32
		if err := cuEventElapsedTime.Do(native.Ptr(&milliseconds), native.Int(s.start), native.Int(s.stop)); err != nil {
			return 0, err
		}
		total += float64(milliseconds)
	}
	return time.Duration(total * float64(time.Millisecond)), nil
}

// instruments are what all timers of a device share.
type instruments struct {
	spans []span
	flush Ptr
	gate  struct {
		host   *atomic.Uint32
		device Ptr
	}
}

// flushSize is the bytes whose writing evicts all else from the L2 cache.
func (d *Device) flushSize() int { return max(d.L2, 1) }

// equip makes the instruments, on first use.
func (d *Device) equip() error {
	if d.instruments.spans != nil {
		return nil
	}
	in := instruments{spans: make([]span, coldBatch)}
	var err error
	if in.flush, err = d.Alloc(d.flushSize()); err != nil {
		return err
	}
	d.onClose(cuMemFree.Record(native.Int(in.flush)))

	word, err := d.AllocPinned(int(unsafe.Sizeof(*in.gate.host)))
	if err != nil {
		return err
	}
	d.onClose(cuMemFreeHost.Record(native.Slice(word)))
	in.gate.host = (*atomic.Uint32)(unsafe.Pointer(&word[0]))
	in.gate.host.Store(0)
	if err := cuMemHostGetDevicePointer.Do(native.Ptr(&in.gate.device), native.Slice(word), native.Int(0)); err != nil {
		return err
	}

	for i := range in.spans {
		if err := errors.Join(d.newEvent(&in.spans[i].start), d.newEvent(&in.spans[i].stop)); err != nil {
			return err
		}
	}
	d.instruments = in
	return nil
}

func (d *Device) newEvent(event *uintptr) error {
	err := cuEventCreate.Do(native.Ptr(event), native.Int(eventDefault))
	if err == nil {
		d.onClose(cuEventDestroy.Record(native.Int(*event)))
	}
	return err
}
