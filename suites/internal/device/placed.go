package device

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/native"
)

// Memory is where a trial's buffers lie for a library that waits for its own work and takes
// them on either side, as MPI does. The zero value is the host.
type Memory struct{ mirror *Mirror }

// MemoryOf returns the memory that a case's axis names.
func MemoryOf(env *bench.Env, c bench.Case) Memory {
	if !c.OnDevice() {
		return Memory{}
	}
	m := newMirror(env, c, Of(env))
	env.Defer(m.free)
	return Memory{m}
}

// Input returns what the library is to be given for a buffer that it only reads. On a GPU
// that is a slice at the address of the device's copy, which Go code must never read.
func (m Memory) Input(name string, host []byte) []byte { return m.place(name, host, true) }

// Output is [Memory.Input] for a buffer that the library writes, and may read.
func (m Memory) Output(name string, host []byte) []byte { return m.place(name, host, false) }

func (m Memory) place(name string, host []byte, onlyRead bool) []byte {
	if m.mirror == nil {
		return host
	}
	address := Alike(m.mirror, name, host, onlyRead)
	if address == 0 {
		return host // Attach returns the error, so no call is made.
	}
	return unsafe.Slice((*byte)(native.Pointer(uintptr(address))), len(host))
}

// Attach has a trial copy its buffers to the GPU and back, if that is where they lie. If the
// device's memory is short, the error is a *[bench.Unfit].
func (m Memory) Attach(t *bench.Trial) error {
	if m.mirror == nil {
		return nil
	}
	t.Load = m.mirror.load
	t.Store = m.mirror.store
	t.Fetch = m.mirror.fetch
	return Fit(m.mirror.err)
}
