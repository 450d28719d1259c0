// Package nccl binds NVIDIA's collective communication library at run time.
//
// [Load] finds the library. One rank makes an [ID] and passes it to the others by some
// other means, and then all call [Join]. The methods of the [Comm] return recorded calls,
// which queue their work on the device's stream.
package nccl

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"

	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/native/cuda"
	"github.com/hpcbench/hpcbench/native"
)

const soname = "libnccl.so.2"

// Load binds the library that the dynamic loader finds, or else that of NCCL_HOME or of a
// CUDA toolkit. It returns a *[cuda.Absent] if there is none, or one that is too old.
func Load() (cuda.Release, error) {
	library, err := cuda.Find([]string{soname}, os.Getenv("NCCL_HOME"))
	if errors.Is(err, native.ErrNotFound) {
		return cuda.Release{}, &cuda.Absent{Reason: "no NCCL", Fix: "install it, and set NCCL_HOME or put " + soname + " on LD_LIBRARY_PATH"}
	}
	if err != nil {
		return cuda.Release{}, err
	}
	if library.Symbol(getVersion.Name) != 0 && library.Symbol(getLastError.Name) == 0 {
		return cuda.Release{}, &cuda.Absent{Reason: "the installed NCCL is too old", Fix: "install release 2.13 or later"}
	}
	if err := api.Bind(library); err != nil {
		return cuda.Release{}, err
	}
	var code int32
	err = getVersion.Do(native.Ptr(&code))
	return cuda.Release{Version: fmt.Sprintf("NCCL %d.%d.%d", code/10000, code/100%100, code%100), Path: library.Path()}, err
}

// NewID returns the ID of a communicator that is yet to be made.
func NewID() (ID, error) {
	var id ID
	err := getUniqueID.Do(native.Ptr(&id))
	return id, err
}

// A Comm is one rank's end of a communicator. It is for the thread that opened its device.
type Comm struct {
	handle uintptr
	stream cuda.Stream
}

// Join returns once all the ranks have called it. Each must have a GPU of its own, whose
// context is current.
func Join(d *cuda.Device, id ID, rank, ranks int) (*Comm, error) {
	c := &Comm{stream: d.Stream}
	err := commInitRank.RecordWords(joinWords(&c.handle, id, rank, ranks)...).Do()
	return c, err
}

// joinWords lays out the arguments of ncclCommInitRank, which takes the ID by value.
func joinWords(handle *uintptr, id ID, rank, ranks int) []native.Arg {
	var words [len(id) / 8]uint64
	copy(cast.Bytes(words[:]), id[:])
	if runtime.GOARCH == "arm64" {
		// Arm's convention passes a large structure as the address of a copy.
		return []native.Arg{native.Ptr(handle), native.Int(ranks), native.Ptr(&words), native.Int(rank)}
	}
	// On x86 it goes on the stack, where the words after the sixth do, and takes no register.
	unused := native.Int(0)
	args := []native.Arg{native.Ptr(handle), native.Int(ranks), native.Int(rank), unused, unused, unused}
	for _, word := range words {
		args = append(args, native.Int(word))
	}
	return args
}

// Destroy waits for the communicator's work and frees it. All its ranks must call it together.
func (c *Comm) Destroy() error { return commDestroy.Do(native.Int(c.handle)) }

// record adds the two arguments that end every call.
func (c *Comm) record(f *cuda.Function, args ...native.Arg) native.Call {
	return f.Record(append(args, native.Int(c.handle), native.Int(c.stream))...)
}

// AllReduce reduces count elements. It works in place if the two buffers are the same.
func (c *Comm) AllReduce(from, to cuda.Ptr, count int, t Type, op Op) native.Call {
	return c.record(allReduce, native.Int(from), native.Int(to), native.Int(count), native.Int(t), native.Int(op))
}

// Reduce is [Comm.AllReduce] with a result on the root alone.
func (c *Comm) Reduce(from, to cuda.Ptr, count int, t Type, op Op, root int) native.Call {
	return c.record(reduce, native.Int(from), native.Int(to), native.Int(count), native.Int(t), native.Int(op), native.Int(root))
}

// ReduceScatter leaves count elements of the result on each rank. It works in place if the
// output is the rank's own part of the input.
func (c *Comm) ReduceScatter(from, to cuda.Ptr, count int, t Type, op Op) native.Call {
	return c.record(reduceScatter, native.Int(from), native.Int(to), native.Int(count), native.Int(t), native.Int(op))
}

// Broadcast copies the bytes of the root's buffer to the buffers of the other ranks.
func (c *Comm) Broadcast(buffer cuda.Ptr, bytes, root int) native.Call {
	return c.record(broadcast, native.Int(buffer), native.Int(buffer), native.Int(bytes), native.Int(Byte), native.Int(root))
}

// AllGather collects some bytes from each rank. It works in place if the input is the
// rank's own part of the output.
func (c *Comm) AllGather(from, to cuda.Ptr, bytes int) native.Call {
	return c.record(allGather, native.Int(from), native.Int(to), native.Int(bytes), native.Int(Byte))
}

// Send holds up the stream until the peer receives. Calls that must advance together need a [Group].
func (c *Comm) Send(from cuda.Ptr, bytes, peer int) native.Call {
	return c.record(send, native.Int(from), native.Int(bytes), native.Int(Byte), native.Int(peer))
}

// Recv takes the next message of a peer, which must have just that many bytes.
func (c *Comm) Recv(to cuda.Ptr, bytes, peer int) native.Call {
	return c.record(recv, native.Int(to), native.Int(bytes), native.Int(Byte), native.Int(peer))
}

// Group returns the calls fused into one operation. Messages between two ranks keep their order.
func Group(calls ...native.Call) []native.Call {
	return slices.Concat([]native.Call{groupStart.Record()}, calls, []native.Call{groupEnd.Record()})
}
