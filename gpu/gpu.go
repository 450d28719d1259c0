// Package gpu opens an NVIDIA GPU and moves slices to and from it, for programs
// that use packages cublas and cufft by themselves. The driver is loaded at run
// time, so such a program builds without CUDA and starts without a GPU.
//
// CUDA keeps the current context for each thread. So call [runtime.LockOSThread]
// before [Open], and use the device from that goroutine alone.
package gpu

import (
	"errors"

	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/native/cuda"
)

type (
	// A Device is one GPU, with its primary context and one stream.
	//
	// The fields Name, Capability (90 for compute capability 9.0), Multiprocessors,
	// Memory and L2 (in bytes), Clock and MemoryClock (in MHz), Ordinal and Visible
	// (its number, and how many there are), BusID, UUID, Driver and Stream describe it.
	// These are its methods:
	//
	//	Alloc(size int) (Ptr, error)             Free(Ptr) error
	//	AllocPinned(size int) ([]byte, error)    FreePinned([]byte) error
	//	Available() (free int, err error)        Close() error
	//
	// Its methods Upload, Download, Copy, Fill and Wait return a recorded
	// native.Call. Its method Do makes such calls, and waits for their work.
	Device = cuda.Device
	// A Ptr is an address in device memory. The host cannot read it.
	Ptr = cuda.Ptr
	// A Stream is a CUstream, which is also a cudaStream_t.
	Stream = cuda.Stream
	// A Driver describes the loaded libcuda, by the fields Release, Path and CUDA.
	// The last is the newest [Version] that the driver supports.
	Driver = cuda.Driver
	// A Version is a release of CUDA, as 1000·major + 10·minor.
	Version = cuda.Version
	// An Error is a status of the driver or of a library, with the fields Function,
	// Name and Status. If the device's memory is short, it matches native.ErrNoMemory.
	Error = cuda.Error
	// Absent is the error of a driver or a library that is not installed in a usable
	// version. It has the fields Reason and Fix, and matches native.ErrNotFound.
	Absent = cuda.Absent
)

// Open opens a GPU, numbered from 0 among those that CUDA_VISIBLE_DEVICES leaves.
func Open(ordinal int) (*Device, error) { return cuda.Open(ordinal) }

// Element is what the libraries compute with. A uint16 holds the bits of a
// 16-bit floating-point number.
type Element interface {
	~uint16 | ~float32 | ~float64 | ~complex64 | ~complex128
}

// Upload returns new device memory that holds a copy of s. The device's method
// Free releases it.
func Upload[T Element](d *Device, s []T) (Ptr, error) {
	data := cast.Bytes(s)
	p, err := d.Alloc(max(len(data), 1))
	if err != nil {
		return 0, err
	}
	if err := d.Do(d.Upload(p, data)); err != nil {
		return 0, errors.Join(err, d.Free(p))
	}
	return p, nil
}

// Download waits for the work that was queued on the device, and fills s from
// its memory.
func Download[T Element](d *Device, s []T, from Ptr) error {
	return d.Do(d.Download(cast.Bytes(s), from))
}
