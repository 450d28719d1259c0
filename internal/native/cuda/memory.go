package cuda

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/native"
)

// A Ptr is an address in device memory. The host cannot read it.
type Ptr uintptr

// Available returns the bytes of device memory that are free now.
func (d *Device) Available() (int, error) {
	var free int
	err := cuMemGetInfo.Do(native.Ptr(&free), native.Ptr(new(int)))
	return free, err
}

// Alloc returns device memory that is aligned to at least 256 bytes. The size
// must be positive.
func (d *Device) Alloc(size int) (Ptr, error) {
	var p Ptr
	err := cuMemAlloc.Do(native.Ptr(&p), native.Int(size))
	return p, err
}

// Free releases what Alloc returned.
func (d *Device) Free(p Ptr) error { return cuMemFree.Do(native.Int(p)) }

// AllocPinned returns page-locked host memory, which the device reaches without
// a staging copy. The size must be positive.
func (d *Device) AllocPinned(size int) ([]byte, error) {
	var address uintptr
	if err := cuMemHostAlloc.Do(native.Ptr(&address), native.Int(size), native.Int(hostDeviceMap)); err != nil {
		return nil, err
	}
	return unsafe.Slice((*byte)(native.Pointer(address)), size), nil
}

// FreePinned releases what AllocPinned returned.
func (d *Device) FreePinned(memory []byte) error { return cuMemFreeHost.Do(native.Slice(memory)) }

// Staging returns 32 MiB of pinned memory for large copies to pass through. It
// is the same on every call, and lasts as long as the device.
func (d *Device) Staging() ([]byte, error) {
	if d.staging != nil {
		return d.staging, nil
	}
	staging, err := d.AllocPinned(32 << 20)
	if err != nil {
		return nil, err
	}
	d.onClose(cuMemFreeHost.Record(native.Slice(staging)))
	d.staging = staging
	return staging, nil
}

// Upload returns the call that copies host memory to the device, on the stream.
// Unless that memory is pinned, the call may block.
func (d *Device) Upload(to Ptr, from []byte) native.Call {
	return cuMemcpyHtoDAsync.Record(native.Int(to), native.Slice(from), native.Int(len(from)), native.Int(d.Stream))
}

// Download is the reverse of Upload.
func (d *Device) Download(to []byte, from Ptr) native.Call {
	return cuMemcpyDtoHAsync.Record(native.Slice(to), native.Int(from), native.Int(len(to)), native.Int(d.Stream))
}

// Copy returns the call that copies size bytes within the device, on the stream.
func (d *Device) Copy(to, from Ptr, size int) native.Call {
	return cuMemcpyDtoDAsync.Record(native.Int(to), native.Int(from), native.Int(size), native.Int(d.Stream))
}

// Fill returns the call that sets size bytes of device memory, on the stream.
func (d *Device) Fill(p Ptr, value byte, size int) native.Call {
	return cuMemsetD8Async.Record(native.Int(p), native.Int(value), native.Int(size), native.Int(d.Stream))
}
