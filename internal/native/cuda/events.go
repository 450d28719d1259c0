package cuda

import (
	"errors"
	"sync/atomic"
	"time"

	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/native"
)

// timingResources are what all timers of a device share.
type timingResources struct {
	intervals []interval
	// flush is memory whose writing evicts all else from the L2 cache.
	flush Ptr
	// The stream is held by a wait for this word of pinned memory, which has an
	// address on each side.
	gate         *atomic.Uint32
	gateOnDevice Ptr
}

// An interval is a pair of CUevents.
type interval struct{ start, stop uintptr }

func (d *Device) recordEvent(event uintptr) native.Call {
	return cuEventRecord.Record(native.Int(event), native.Int(d.Stream))
}

// elapsed returns the sum of some intervals, whose events the stream has passed.
func elapsed(intervals []interval) (time.Duration, error) {
	var total float64
	for _, i := range intervals {
		var milliseconds float32
		if err := cuEventElapsedTime.Do(native.Ptr(&milliseconds), native.Int(i.start), native.Int(i.stop)); err != nil {
			return 0, err
		}
		total += float64(milliseconds)
	}
	return time.Duration(total * float64(time.Millisecond)), nil
}

func (d *Device) flushSize() int { return max(d.L2, 1) }

// prepareTiming makes the timing resources, unless the device has them.
func (d *Device) prepareTiming() error {
	if d.timing.intervals != nil {
		return nil
	}
	flush, err := d.Alloc(d.flushSize())
	if err != nil {
		return err
	}
	d.onClose(cuMemFree.Record(native.Int(flush)))

	word, err := d.AllocPinned(cast.Size[atomic.Uint32]())
	if err != nil {
		return err
	}
	d.onClose(cuMemFreeHost.Record(native.Slice(word)))
	clear(word)

	r := timingResources{intervals: make([]interval, coldBatch), flush: flush, gate: &cast.Slice[atomic.Uint32](word)[0]}
	if err := cuMemHostGetDevicePointer.Do(native.Ptr(&r.gateOnDevice), native.Slice(word), native.Int(0)); err != nil {
		return err
	}
	for i := range r.intervals {
		if err := errors.Join(d.newEvent(&r.intervals[i].start), d.newEvent(&r.intervals[i].stop)); err != nil {
			return err
		}
	}
	d.timing = r
	return nil
}

func (d *Device) newEvent(event *uintptr) error {
	err := cuEventCreate.Do(native.Ptr(event), native.Int(eventDefault))
	if err == nil {
		d.onClose(cuEventDestroy.Record(native.Int(*event)))
	}
	return err
}
