package mpi

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/native"
)

// A Window is memory on each rank of a communicator that the others reach by
// one-sided calls. The buffer of such a call must be left alone until a fence, a
// flush or an unlock completes the call. It stays alive that long.
type Window struct {
	*windowState
	recording *Recording // set only in the copy that Record passes to its function
}

type windowState struct {
	object
	lib    *Library
	memory []byte
	shapes []windowShape   // by rank
	open   map[int][]*call // the calls that are not complete, by target
	large  bool
}

// A windowShape is the size of a rank's memory and its unit of displacements, in bytes.
type windowShape struct{ size, unit int }

// CreateWindow opens memory to the other ranks, which all call it too. A [Target]
// on this rank counts its displacement in units of the given bytes.
func (c *Comm) CreateWindow(memory []byte, unit int) (*Window, error) {
	k := c.begin("MPI_Win_create").pointer(Bytes(memory))
	w, err := c.newWindow(k, windowShape{len(memory), unit})
	if err != nil {
		return nil, err
	}
	w.memory = memory
	return w, nil
}

// AllocateWindow is [Comm.CreateWindow] on memory that the library allocates, which
// it can often reach faster. [Window.Memory] returns that memory.
func (c *Comm) AllocateWindow(size, unit int) (*Window, error) {
	var base uintptr
	w, err := c.newWindow(c.begin("MPI_Win_allocate"), windowShape{size, unit}, native.Ptr(&base))
	if err != nil {
		return nil, err
	}
	if size > 0 {
		w.memory = unsafe.Slice((*byte)(native.Pointer(base)), size)
	}
	return w, nil
}

// newWindow ends a call that makes a window. The results precede the window's handle.
func (c *Comm) newWindow(k *call, mine windowShape, results ...native.Arg) (*Window, error) {
	k.require(mine.size >= 0, "size %d is negative", mine.size)
	k.require(mine.unit > 0, "the unit of displacements is %d, and must be positive", mine.unit)
	w := &Window{windowState: &windowState{lib: k.lib, shapes: make([]windowShape, c.Size()), open: map[int][]*call{}}}
	k.pass(native.Int(mine.size)).ints(mine.unit).constant("MPI_INFO_NULL").comm(c).pass(results...)
	if err := k.pass(native.Ptr(&w.handle)).now(); err != nil {
		return nil, err
	}
	w.lib.pending.Store(w.windowState, nil)
	// A window does not inherit the handler of its communicator.
	if err := w.begin("MPI_Win_set_errhandler").window(w).constant("MPI_ERRORS_RETURN").do(); err != nil {
		return nil, err
	}
	// Not every library checks that a call stays inside its target's memory.
	return w, c.Allgather(Bytes([]windowShape{mine}), Bytes(w.shapes))
}

func (w *Window) missing() bool { return w == nil || w.windowState == nil }

// begin starts a call, which is recorded if the window records.
func (w *Window) begin(name string) *call {
	if w.missing() {
		return refusal(name, "window")
	}
	k := w.lib.begin(name)
	k.recording = w.recording
	return k
}

// window passes a window.
func (k *call) window(w *Window) *call {
	if w.missing() {
		return k.lacks("window")
	}
	return k.object(&w.object)
}

// Memory returns this rank's part of the window. Allocated memory ends with [Window.Free].
func (w *Window) Memory() []byte {
	if w.missing() {
		return nil
	}
	return w.memory
}

// UseLargeCounts has later calls go to the large-count functions, such as MPI_Put_c,
// whatever their counts are.
func (w *Window) UseLargeCounts() error {
	k := w.begin("MPI_Put" + largeSuffix)
	k.require(k.lib.HasLargeCounts(), "the library has no large-count functions")
	if k.err == nil {
		w.large = true
	}
	return k.err
}

// Record is [Comm.Record] for the one-sided calls of a window and their synchronization.
func (w *Window) Record(f func(*Window) error) (Recording, error) {
	if w.missing() {
		return nil, errNil("Record", "window")
	}
	if f == nil {
		return nil, errNil("Record", "function")
	}
	recorder := Window{windowState: w.windowState, recording: new(Recording)}
	err := f(&recorder)
	return *recorder.recording, err
}

// Free releases the window. All its ranks call it.
func (w *Window) Free() error {
	if w.missing() {
		return errNil("MPI_Win_free", "window")
	}
	if err := w.lib.free("MPI_Win_free", &w.object); err != nil {
		return err
	}
	w.lib.pending.Delete(w.windowState)
	w.memory = nil
	return nil
}

// A Target is elements in the window of some rank.
type Target struct {
	Rank int
	// Displacement is the origin of the first element, in that rank's units.
	Displacement int
	Count        int
	Type         *Datatype
}

// Put starts to copy a buffer to a target of the same size.
func (w *Window) Put(origin Buffer, target Target) error {
	return w.access(w.beginAccess("MPI_Put", origin, target), target)
}

// Get starts to copy a target to a buffer of the same size.
func (w *Window) Get(origin Buffer, target Target) error {
	return w.access(w.beginAccess("MPI_Get", origin, target), target)
}

// Accumulate starts to combine a buffer into a target, each element atomically. The
// operator is a predefined one, or [Replace].
func (w *Window) Accumulate(origin Buffer, target Target, op *Op) error {
	k := w.beginAccess("MPI_Accumulate", origin, target)
	if op.missing() {
		return k.lacks("operator").err
	}
	k.require(op.predefined != "", "the operator must be a predefined one")
	return w.access(k.object(&op.object), target)
}

// Replace is the operator of [Window.Accumulate] that keeps the later value.
var Replace = predefinedOp("MPI_REPLACE")

// beginAccess starts a one-sided call with the arguments of its two sides.
func (w *Window) beginAccess(name string, origin Buffer, target Target) *call {
	k := w.begin(name)
	if origin.absent() || target.Type.missing() {
		k.lacks("datatype")
	}
	if k.err != nil {
		return k
	}
	k.large = w.large
	sent := origin.count * origin.typ.size
	received := target.Count * target.Type.size
	k.require(sent == received, "the buffer has %d bytes of data, and the target %d", sent, received)
	k.withinWindow(w, target)
	return k.buffer(origin).ints(target.Rank).pass(native.Int(target.Displacement)).count(target.Count).datatype(target.Type)
}

// withinWindow requires that a target lies in its rank's memory.
func (k *call) withinWindow(w *Window, t Target) {
	if t.Rank < 0 || t.Rank >= len(w.shapes) {
		k.require(false, "the window has no rank %d", t.Rank)
		return
	}
	shape := w.shapes[t.Rank]
	k.require(t.Displacement >= 0, "displacement %d is negative", t.Displacement)
	if t.Count <= 0 || t.Type.size == 0 {
		k.require(t.Count >= 0, "count %d is negative", t.Count)
		return
	}
	low, high := t.Type.reach(float64(t.Displacement)*float64(shape.unit), t.Count)
	k.require(low >= 0 && high <= float64(shape.size),
		"%d elements of %s cover bytes %.0f to %.0f of rank %d's window, which has %d", t.Count, t.Type, low, high, t.Rank, shape.size)
}

// access ends a one-sided call, and keeps its buffer alive.
func (w *Window) access(k *call, target Target) error {
	if err := k.window(w).do(); err != nil {
		return err
	}
	if w.recording == nil {
		w.open[target.Rank] = append(w.open[target.Rank], k)
	}
	return nil
}

// completeAt ends a call that completes the accesses to a rank.
func (w *Window) completeAt(function string, rank int) error {
	err := w.begin(function).ints(rank).window(w).do()
	if err == nil && w.recording == nil {
		delete(w.open, rank)
	}
	return err
}

// completeAll ends a call that completes all accesses.
func (w *Window) completeAll(k *call) error {
	err := k.window(w).do()
	if err == nil && w.recording == nil {
		clear(w.open)
	}
	return err
}

// Fence completes the one-sided calls of all ranks, and allows new ones. All ranks call it.
func (w *Window) Fence() error { return w.completeAll(w.begin("MPI_Win_fence").ints(0)) }

// A Lock says whether other ranks may hold a lock on the same memory.
type Lock string

// The kinds of lock.
const (
	Exclusive Lock = "MPI_LOCK_EXCLUSIVE"
	Shared    Lock = "MPI_LOCK_SHARED"
)

// Lock allows one-sided calls to a rank, which takes no part in them, up to [Window.Unlock].
func (w *Window) Lock(kind Lock, rank int) error {
	return w.begin("MPI_Win_lock").constant(string(kind)).ints(rank, 0).window(w).do()
}

// Unlock completes the calls to a rank, and releases the lock.
func (w *Window) Unlock(rank int) error { return w.completeAt("MPI_Win_unlock", rank) }

// LockAll takes a shared lock on every rank, up to [Window.UnlockAll]. With uncontended
// the caller promises that no rank takes an exclusive lock meanwhile, which spares the
// library a message to each rank (MPI_MODE_NOCHECK).
func (w *Window) LockAll(uncontended bool) error {
	k := w.begin("MPI_Win_lock_all")
	if uncontended {
		return k.constant("MPI_MODE_NOCHECK").window(w).do()
	}
	return k.ints(0).window(w).do()
}

// UnlockAll completes all calls, and releases the locks of [Window.LockAll].
func (w *Window) UnlockAll() error { return w.completeAll(w.begin("MPI_Win_unlock_all")) }

// Flush completes the calls to a rank, and keeps the lock.
func (w *Window) Flush(rank int) error { return w.completeAt("MPI_Win_flush", rank) }

// Sync is for a rank that holds a lock. It makes what the rank has stored in its own
// memory visible to one-sided calls, and the reverse.
func (w *Window) Sync() error { return w.begin("MPI_Win_sync").window(w).do() }
