package bench

import (
	"bytes"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/cpu/parallel"
)

const (
	// GuardBytes is the size of the guard zone on each side of a buffer.
	GuardBytes = 512

	cacheLine = 64
	guardByte = 0xa5
	block     = 1 << 18 // bytes that are worth a goroutine
)

var guard = bytes.Repeat([]byte{guardByte}, GuardBytes)

type buffer struct {
	name                string
	before, data, after []byte
	frozen              bool
	sum                 uint64
}

// Alloc returns n zeroed elements that last as long as the trial. They lie
// outside the Go heap, between guard zones, aligned as the case's align says.
// T must hold no pointer. The name stands in messages about the buffer.
//
// On a host of several NUMA nodes, a timed buffer is cut into one range for each of
// [Env.Threads], and each range lies on the node of its thread.
//
// If the system has no memory, Alloc panics with an *[Unfit], which the worker
// reports as if Prepare had returned it.
func Alloc[T any](e *Env, name string, n int) []T {
	var zero T
	element := int(unsafe.Sizeof(zero))
	size := n * element
	start := GuardBytes
	if e.c.Align() == AlignElement {
		start += element % cacheLine
	}
	// The pages that the arena keeps lie where an earlier case needed them. So a buffer
	// whose NUMA nodes would show in a timing gets new pages.
	placed := e.Timed && size >= block && parallel.PlacesMemory()
	var region []byte
	switch {
	case e.c.Align() == AlignFence:
		region = e.arena.fenced(start + size)
	case placed:
		region = e.arena.mapOverflow(start + size + GuardBytes)
	default:
		region = e.arena.take(start + size + GuardBytes)
	}
	if placed {
		parallel.FirstTouch(region, e.Threads)
	}
	b := buffer{name: name, before: region[start-GuardBytes : start], data: region[start : start+size], after: region[start+size:]}
	copy(b.before, guard)
	copy(b.after, guard)
	e.buffers = append(e.buffers, b)
	return unsafe.Slice((*T)(unsafe.Add(unsafe.Pointer(&region[0]), start)), n)
}

// Freeze says that s, a buffer or a part of one, must keep its present
// contents: every verification checks that it has.
func Freeze[T any](e *Env, name string, s []T) {
	data := cast.Bytes(s)
	e.buffers = append(e.buffers, buffer{name: name, data: data, frozen: true, sum: checksum(data)})
}

// Poison sets every bit of s, which makes a NaN of any floating-point type. It is
// for memory that a call must not read. The harness poisons an [Output] itself.
func Poison[T any](s []T) { fill(cast.Bytes(s), 0xff) }

func fill(memory []byte, value byte) {
	if len(memory) < 2*block {
		fillSerially(memory, value)
		return
	}
	Split(len(memory), block, func(lo, hi int) { fillSerially(memory[lo:hi], value) })
}

// fillSerially copies the start of the memory over the rest, in pieces that
// double up to a size that stays in the first cache.
func fillSerially(memory []byte, value byte) {
	const piece = 16 << 10
	done := min(len(memory), 16)
	for i := range done {
		memory[i] = value
	}
	for done < len(memory) {
		done += copy(memory[done:], memory[:min(done, piece)])
	}
}

// Copy copies src to dst, which is at least as long, on all CPUs.
func Copy[T any](dst, src []T) {
	to, from := cast.Bytes(dst), cast.Bytes(src)
	Split(len(from), block, func(lo, hi int) { copy(to[lo:hi], from[lo:hi]) })
}

func checksum(data []byte) uint64 {
	var sum atomic.Uint64
	Split((len(data)+block-1)/block, 1, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			sum.Add(Mix(xxhash.Sum64(data[i*block:min((i+1)*block, len(data))]) + uint64(i)))
		}
	})
	return sum.Load()
}

func (b *buffer) intact() error {
	if b.frozen && checksum(b.data) != b.sum {
		return Wrongf("inputs unchanged", "%s is an input, and the call changed it", b.name)
	}
	if i := damage(b.before); i >= 0 {
		return Wrongf("guard zones", "the call wrote %d bytes before the start of %s", GuardBytes-i, b.name)
	}
	if i := damage(b.after); i >= 0 {
		return Wrongf("guard zones", "the call wrote past the end of %s, at byte %d of a buffer of %d", b.name, len(b.data)+i, len(b.data))
	}
	return nil
}

// damage returns the index of the first changed byte of a guard zone, or -1.
func damage(zone []byte) int {
	if bytes.HasPrefix(guard, zone) {
		return -1
	}
	return slices.IndexFunc(zone, func(b byte) bool { return b != guardByte })
}
