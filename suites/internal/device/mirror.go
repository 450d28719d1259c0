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

	shifted, copies, timed, renews bool
	loaded                         bool
	buffers                        []*buffer
	index                          map[key]*buffer
	err                            error
	// The copies that belong to the iteration being recorded.
	renewals, uploads, downloads []native.Call
}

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
	spoils      // they leave other contents
	answers     // those are a result
)

// In returns the device's copy of memory that the calls only read. Like [Out]
// and [InOut] it gives the same address whenever it gets the same slice, and
// slices that differ must not overlap.
func In[T any](m *Mirror, name string, host []T) cuda.Ptr { return mirror(m, name, host, reads) }

// Out returns the device's copy of memory that the calls only write.
func Out[T any](m *Mirror, name string, host []T) cuda.Ptr {
	return mirror(m, name, host, spoils|answers)
}

// InOut returns the device's copy of memory that the calls read and write.
func InOut[T any](m *Mirror, name string, host []T) cuda.Ptr {
	return mirror(m, name, host, reads|spoils|answers)
}

// Consumed returns the device's copy of an input that the calls may destroy.
func Consumed[T any](m *Mirror, name string, host []T) cuda.Ptr {
	return mirror(m, name, host, reads|spoils)
}

func mirror[T any](m *Mirror, name string, host []T, uses use) cuda.Ptr {
	data, shift := cast.Bytes(host), 0
	if m.shifted {
		shift = cmp.Or(m.Element, int(unsafe.Sizeof(host[0])))
	}
	b := m.buffer(key{host: unsafe.SliceData(data), size: len(data)}, name, shift)
	b.host, b.uses = data, b.uses|uses
	if m.renews && b.uses&reads != 0 && b.uses&spoils != 0 && b.size > 0 {
		b.saved = m.buffer(key{host: unsafe.SliceData(data), size: b.size, scratch: "saved"}, "the saved "+name, 0).data
		m.renewals = append(m.renewals, m.Device.Copy(b.data, b.saved, b.size))
	}
	if m.copies && uses&reads != 0 {
		m.uploads = append(m.uploads, m.Device.Upload(b.data, data))
	}
	if m.copies && uses&answers != 0 {
		m.downloads = append(m.downloads, m.Device.Download(data, b.data))
	}
	return b.data
}

// Scratch returns device memory with no counterpart on the host, aligned to 256
// bytes. Iterations that give the same name and size share it.
func (m *Mirror) Scratch(name string, size int) cuda.Ptr {
	b := m.buffer(key{scratch: name, size: size}, name, 0)
	b.uses = spoils
	return b.data
}

// Spare requires that size bytes of device memory be free now, for a library
// that allocates inside its calls.
func (m *Mirror) Spare(size int) {
	if m.err != nil {
		return
	}
	var free int
	if free, m.err = m.Device.Available(); m.err == nil && free < size {
		m.err = fmt.Errorf("%w: the library needs %d MiB for itself, and %d are free", cuda.ErrNoMemory, size>>20, free>>20)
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
	var err error
	if b.base, err = m.Device.Alloc(guardBytes + shift + b.size + guardBytes); err != nil {
		m.err = fmt.Errorf("%d MiB for %s: %w", b.size>>20, name, err)
		return b
	}
	b.data = b.base + cuda.Ptr(guardBytes+shift)
	m.buffers, m.index[k] = append(m.buffers, b), b
	return b
}

// guards returns where the zones before and after the buffer start.
func (b *buffer) guards() (before, after cuda.Ptr) {
	return b.data - guardBytes, b.data + cuda.Ptr(b.size)
}

func (m *Mirror) load() error {
	d := m.Device
	var calls []native.Call
	for _, b := range m.buffers {
		before, after := b.guards()
		calls = append(calls, d.Fill(before, guardByte, guardBytes), d.Fill(after, guardByte, guardBytes))
		switch intact := b.uses&spoils == 0 || b.saved != 0; {
		case b.host == nil && !intact:
			calls = append(calls, d.Fill(b.data, scratchByte, b.size))
		case b.host == nil, intact && m.timed && m.loaded:
		default:
			if err := upload(d, cmp.Or(b.saved, b.data), b.host); err != nil {
				return err
			}
		}
	}
	m.loaded = true
	return d.Do(calls...)
}

func (m *Mirror) store() error { return m.copyBack(reads | spoils | answers) }

func (m *Mirror) fetch() error { return m.copyBack(answers) }

// copyBack downloads the buffers that have one of some uses, and judges the guard zones of all.
func (m *Mirror) copyBack(uses use) error {
	d := m.Device
	zones := make([]byte, 2*guardBytes)
	for _, b := range m.buffers {
		before, after := b.guards()
		returned := m.copies && b.uses&answers != 0
		if b.host != nil && b.uses&uses != 0 && !returned {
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
