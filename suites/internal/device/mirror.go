package device

import (
	"cmp"
	"fmt"
	"slices"
	"unsafe"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/native/cuda"
	"github.com/hpcbench/hpcbench/native"
)

const (
	// guardBytes covers a block of 1024 threads that each overrun by a word, and
	// keeps the alignment that an allocation has.
	guardBytes = 4096
	guardByte  = 0xa5
	// scratchByte fills scratch space, so that no call can count on zeros there.
	scratchByte = 0xcd
)

// A Mirror is the device's side of one trial. A failure to allocate is kept for
// [Kernel] to return; the addresses that follow it are null.
type Mirror struct {
	Device *cuda.Device
	// Element, if set, is the bytes by which align=element shifts a buffer, in
	// place of the size of its slice's element. A GPU faults on an element that
	// is not aligned to its whole size.
	Element int

	shifted  bool // the case has align=element
	copies   bool // the case has copies=on
	timed    bool
	restores bool // each iteration restores the inputs that it overwrites
	loaded   bool // the inputs have gone to the device at least once

	buffers   []*buffer
	index     map[key]*buffer
	iteration transfers // of the iteration that is being recorded
	err       error
}

// transfers are the copies that surround the calls of one iteration.
type transfers struct{ restores, uploads, downloads []native.Call }

// A key identifies host memory, or scratch space by its name.
type key struct {
	host    *byte
	size    int
	scratch string
}

type buffer struct {
	name       string
	host       []byte // nil for scratch space
	size       int
	base, data cuda.Ptr
	uses       use
	// saved is the input that each iteration restores the buffer from, or null.
	saved cuda.Ptr
}

// A use is what the calls do with a buffer.
type use int

const (
	reads   use = 1 << iota
	writes      // they change its contents
	returns     // the new contents are a result
)

// In returns the device's copy of memory that the calls only read. Like [Out]
// and [InOut] it gives the same address whenever it gets the same slice, and
// slices that differ must not overlap.
func In[T any](m *Mirror, name string, host []T) cuda.Ptr { return mirror(m, name, host, reads) }

// Out returns the device's copy of memory that the calls only write.
func Out[T any](m *Mirror, name string, host []T) cuda.Ptr {
	return mirror(m, name, host, writes|returns)
}

// InOut returns the device's copy of memory that the calls read and write.
func InOut[T any](m *Mirror, name string, host []T) cuda.Ptr {
	return mirror(m, name, host, reads|writes|returns)
}

// Consumed returns the device's copy of an input that the calls may destroy.
func Consumed[T any](m *Mirror, name string, host []T) cuda.Ptr {
	return mirror(m, name, host, reads|writes)
}

// Alike is [In] or else [InOut] for bytes of any type. The copy lies as far from the start
// of a cache line as they do.
func Alike(m *Mirror, name string, host []byte, onlyRead bool) cuda.Ptr {
	const cacheLine = 64
	shift := int(uintptr(unsafe.Pointer(unsafe.SliceData(host))) % cacheLine)
	if onlyRead {
		return m.copyOf(name, host, shift, reads)
	}
	return m.copyOf(name, host, shift, reads|writes|returns)
}

func mirror[T any](m *Mirror, name string, host []T, uses use) cuda.Ptr {
	shift := 0
	if m.shifted {
		shift = cmp.Or(m.Element, cast.Size[T]())
	}
	return m.copyOf(name, cast.Bytes(host), shift, uses)
}

func (m *Mirror) copyOf(name string, data []byte, shift int, uses use) cuda.Ptr {
	b := m.buffer(key{host: unsafe.SliceData(data), size: len(data)}, name, shift)
	b.host = data
	b.uses |= uses
	if m.restores && b.uses&reads != 0 && b.uses&writes != 0 && b.size > 0 {
		b.saved = m.buffer(key{host: unsafe.SliceData(data), size: b.size, scratch: "saved"}, "the saved "+name, 0).data
		m.iteration.restores = append(m.iteration.restores, m.Device.Copy(b.data, b.saved, b.size))
	}
	if m.copies && uses&reads != 0 {
		m.iteration.uploads = append(m.iteration.uploads, m.Device.Upload(b.data, data))
	}
	if m.copies && uses&returns != 0 {
		m.iteration.downloads = append(m.iteration.downloads, m.Device.Download(data, b.data))
	}
	return b.data
}

// Scratch returns device memory with no counterpart on the host, aligned to 256
// bytes. Iterations that give the same name and size share it.
func (m *Mirror) Scratch(name string, size int) cuda.Ptr {
	b := m.buffer(key{scratch: name, size: size}, name, 0)
	b.uses = writes
	return b.data
}

// Spare requires that size bytes of device memory be free now, for a library
// that allocates inside its calls.
func (m *Mirror) Spare(size int) {
	if m.err != nil {
		return
	}
	free, err := m.Device.Available()
	m.err = err
	if err == nil && free < size {
		m.err = fmt.Errorf("%w: the library needs %d MiB for itself, and %d are free", native.ErrNoMemory, size>>20, free>>20)
	}
}

func (m *Mirror) buffer(k key, name string, shift int) *buffer {
	if b := m.index[k]; b != nil {
		return b
	}
	b := &buffer{name: name, size: k.size}
	if m.err != nil {
		return b
	}
	base, err := m.Device.Alloc(guardBytes + shift + b.size + guardBytes)
	if err != nil {
		m.err = fmt.Errorf("%d MiB for %s: %w", b.size>>20, name, err)
		return b
	}
	b.base = base
	b.data = base + cuda.Ptr(guardBytes+shift)
	m.buffers = append(m.buffers, b)
	m.index[k] = b
	return b
}

// guards returns where the zones before and after the buffer start.
func (b *buffer) guards() (before, after cuda.Ptr) {
	return b.data - guardBytes, b.data + cuda.Ptr(b.size)
}

// load fills the guard zones and the scratch space, and uploads the other buffers.
func (m *Mirror) load() error {
	d := m.Device
	var calls []native.Call
	for _, b := range m.buffers {
		before, after := b.guards()
		calls = append(calls, d.Fill(before, guardByte, guardBytes), d.Fill(after, guardByte, guardBytes))
		survives := b.uses&writes == 0 || b.saved != 0
		switch {
		case b.host == nil && !survives:
			calls = append(calls, d.Fill(b.data, scratchByte, b.size))
		case b.host == nil: // This is a saved input, which is filled with the buffer that it restores.
		case survives && m.timed && m.loaded: // The device still has this input.
		default:
			if err := upload(d, cmp.Or(b.saved, b.data), b.host); err != nil {
				return err
			}
		}
	}
	m.loaded = true
	return d.Do(calls...)
}

func (m *Mirror) store() error { return m.copyBack(reads | writes | returns) }

func (m *Mirror) fetch() error { return m.copyBack(returns) }

// copyBack downloads the buffers that have one of some uses, and judges the guard zones of all.
func (m *Mirror) copyBack(uses use) error {
	d := m.Device
	zones := make([]byte, 2*guardBytes)
	for _, b := range m.buffers {
		before, after := b.guards()
		downloadedByIteration := m.copies && b.uses&returns != 0
		if b.host != nil && b.uses&uses != 0 && !downloadedByIteration {
			if err := download(d, b.host, b.data); err != nil {
				return err
			}
		}
		if err := d.Do(d.Download(zones[:guardBytes], before), d.Download(zones[guardBytes:], after)); err != nil {
			return err
		}
		switch i := slices.IndexFunc(zones, func(v byte) bool { return v != guardByte }); {
		case i >= guardBytes:
			return bench.Wrongf("guard zones", "the call wrote past the end of %s on the device, at byte %d of a buffer of %d", b.name, b.size+i-guardBytes, b.size)
		case i >= 0:
			return bench.Wrongf("guard zones", "the call wrote %d bytes before the start of %s on the device", guardBytes-i, b.name)
		}
	}
	return nil
}

func (m *Mirror) free() error {
	for _, b := range m.buffers {
		if err := m.Device.Free(b.base); err != nil {
			return err
		}
	}
	return nil
}
