package cuda

import (
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/hpcbench/hpcbench/native"
)

// A Stream is a CUstream, which is also a cudaStream_t.
type Stream uintptr

// A Device is one GPU, with its primary context current on the thread that
// opened it.
type Device struct {
	Driver Driver
	// Visible counts the GPUs that the driver shows to this process.
	Visible int
	// Ordinal is its number among those.
	Ordinal int
	BusID   string // 0000:3B:00.0
	// UUID tells it from every other GPU, and from the other MIG instances of its own.
	UUID [16]byte

	Name            string
	Capability      int // 90 for compute capability 9.0
	Multiprocessors int
	Memory, L2      int // bytes
	// The peak clocks, in MHz.
	Clock, MemoryClock int

	// Stream carries all work. It also waits for the legacy default stream,
	// which libraries use while they plan.
	Stream Stream

	handle   int32
	context  uintptr
	timing   timingResources
	staging  []byte
	releases []native.Call
}

// Count loads the driver, and counts the GPUs that CUDA_VISIBLE_DEVICES leaves. It returns
// an *[Absent] if there is no driver, one that is too old, or no GPU.
func Count() (int, error) {
	_, count, err := findDevices()
	return count, err
}

func findDevices() (Driver, int, error) {
	loaded, err := loadDriver()
	if err != nil {
		return loaded, 0, err
	}
	var count int32
	err = cuDeviceGetCount.Do(native.Ptr(&count))
	if err == nil && count == 0 {
		err = errNoDevice
	}
	return loaded, int(count), err
}

// Open opens one of the GPUs that [Count] counts, and fails as that does.
func Open(ordinal int) (*Device, error) {
	loaded, count, err := findDevices()
	if err != nil {
		return nil, err
	}
	if ordinal < 0 || ordinal >= count {
		return nil, fmt.Errorf("there is no GPU %d: the driver sees %d, numbered from 0", ordinal, count)
	}
	var handle int32
	if err := cuDeviceGet.Do(native.Ptr(&handle), native.Int(ordinal)); err != nil {
		return nil, err
	}
	d := &Device{Driver: loaded, Visible: count, Ordinal: ordinal, handle: handle}
	if err := d.describe(handle); err != nil {
		return nil, err
	}
	if err := d.makeCurrent(handle); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

// describe fills in the device's name and attributes.
func (d *Device) describe(handle int32) error {
	name := make([]byte, 256)
	if err := cuDeviceGetName.Do(native.Slice(name), native.Int(len(name)), native.Int(handle)); err != nil {
		return err
	}
	d.Name = unix.ByteSliceToString(name)
	if err := cuDeviceGetPCIBusID.Do(native.Slice(name), native.Int(len(name)), native.Int(handle)); err != nil {
		return err
	}
	d.BusID = unix.ByteSliceToString(name)
	if err := cuDeviceGetUUID.Do(native.Ptr(&d.UUID), native.Int(handle)); err != nil {
		return err
	}
	values := map[int32]int{}
	for _, attribute := range []int32{attributeMajor, attributeMinor, attributeMultiprocessors, attributeL2Size, attributeClock, attributeMemoryClock} {
		var value int32
		if err := cuDeviceGetAttribute.Do(native.Ptr(&value), native.Int(attribute), native.Int(handle)); err != nil {
			return err
		}
		values[attribute] = int(value)
	}
	d.Capability = 10*values[attributeMajor] + values[attributeMinor]
	d.Multiprocessors = values[attributeMultiprocessors]
	d.L2 = values[attributeL2Size]
	d.Clock = values[attributeClock] / 1000
	d.MemoryClock = values[attributeMemoryClock] / 1000
	return nil
}

// makeCurrent binds the device's primary context to this thread, and creates the stream.
func (d *Device) makeCurrent(handle int32) error {
	err := cuDevicePrimaryCtxRetain.Do(native.Ptr(&d.context), native.Int(handle))
	if statusOf(err) == statusUnavailable {
		return fmt.Errorf("%w: %w", ErrTaken, err)
	}
	if err != nil {
		return err
	}
	d.onClose(cuDevicePrimaryCtxRelease.Record(native.Int(handle)))
	if err := Use(d); err != nil {
		return err
	}
	if err := cuStreamCreate.Do(native.Ptr(&d.Stream), native.Int(streamDefault)); err != nil {
		return err
	}
	d.onClose(cuStreamDestroy.Record(native.Int(d.Stream)))
	return cuMemGetInfo.Do(native.Ptr(new(int)), native.Ptr(&d.Memory))
}

func (d *Device) onClose(release native.Call) { d.releases = append(d.releases, release) }

// Close releases the stream and the context. It stops at the first failure,
// since a context that has met a sticky error repeats it for every call.
func (d *Device) Close() error {
	releases := d.releases
	d.releases = nil
	slices.Reverse(releases)
	_, err := native.Repeat(releases...).Run(1)
	return err
}

// Wait returns the call that blocks until the stream is idle. It is where a
// fault inside a kernel comes to light.
func (d *Device) Wait() native.Call { return cuStreamSynchronize.Record(native.Int(d.Stream)) }

// Do makes the calls and waits for the work that they queued.
func (d *Device) Do(calls ...native.Call) error {
	_, err := native.Repeat(append(slices.Clip(calls), d.Wait())...).Run(1)
	return err
}
