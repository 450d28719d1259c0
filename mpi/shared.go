package mpi

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/native"
)

// SplitByHost returns the communicator of the ranks that can share memory with this
// one, in their present order. All ranks call it.
func (c *Comm) SplitByHost() (*Comm, error) {
	return c.begin("MPI_Comm_split_type").comm(c).constant("MPI_COMM_TYPE_SHARED").ints(0).constant("MPI_INFO_NULL").newComm()
}

// AllocateSharedWindow is [Comm.AllocateWindow] for ranks that are all on one host.
// Each can then read and write the others' memory directly, through [Window.MemoryOf].
func (c *Comm) AllocateSharedWindow(size, unit int) (*Window, error) {
	var base uintptr
	w, err := c.newWindow(c.begin("MPI_Win_allocate_shared"), windowShape{size, unit}, native.Ptr(&base))
	if err != nil {
		return nil, err
	}
	w.memory, err = w.MemoryOf(c.Rank())
	return w, err
}

// MemoryOf returns a rank's part of a shared window. What one rank stores there, another
// may read after a [Window.Fence]. The memory ends with [Window.Free].
func (w *Window) MemoryOf(rank int) ([]byte, error) {
	k := w.begin("MPI_Win_shared_query").window(w)
	if k.err == nil {
		k.require(rank >= 0 && rank < len(w.shapes), "the window has no rank %d", rank)
	}
	var size int
	var unit int32
	var base uintptr
	if err := k.ints(rank).pass(native.Ptr(&size), native.Ptr(&unit), native.Ptr(&base)).now(); err != nil {
		return nil, err
	}
	// A library may round the size up. For a window that is not shared it may give 0.
	size = min(size, w.shapes[rank].size)
	if size == 0 {
		return nil, nil
	}
	return unsafe.Slice((*byte)(native.Pointer(base)), size), nil
}
