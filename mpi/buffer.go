package mpi

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/native"
)

// A Buffer is some elements of a datatype in a slice. The zero Buffer is no
// buffer: it stands for an argument that has no meaning on this rank.
type Buffer struct {
	memory  []byte
	origin  int // the byte of memory that displacements count from
	count   int
	typ     *Datatype
	inPlace bool
}

// InPlace is MPI_IN_PLACE.
var InPlace = Buffer{inPlace: true}

// Slice returns the buffer of all of s, in its predefined datatype.
func Slice[T Scalar](s []T) Buffer { return Typed(s, len(s), TypeOf[T]()) }

// Bytes returns the buffer of the memory of s, as MPI_BYTE. T holds no pointer.
func Bytes[T any](s []T) Buffer {
	b := Typed(s, 0, Byte)
	b.count = len(b.memory)
	return b
}

// Typed returns the buffer of count elements of t in the memory of s. T holds
// no pointer. A call fails if the elements reach outside s.
func Typed[T any](s []T, count int, t *Datatype) Buffer {
	var zero T
	memory := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(zero)))
	return Buffer{memory: memory, count: count, typ: t}
}

// At returns the buffer whose first element has its origin at that byte of the
// slice. It makes room for negative displacements.
func (b Buffer) At(origin int) Buffer {
	b.origin = origin
	return b
}

// absent reports whether MPI ignores the count and datatype that go with b.
func (b Buffer) absent() bool { return b.typ.missing() }

// address is a number because the origin may lie outside the slice.
func (b Buffer) address() int {
	return int(uintptr(unsafe.Pointer(unsafe.SliceData(b.memory)))) + b.origin
}

// A span is the bytes [low, high) that an element touches, from its origin,
// and the step to the next element. It is empty for a type without data.
type span struct{ low, high, extent int }

// within requires that count elements of b, from element first, lie in its slice.
func (k *call) within(b Buffer, first, count int) *call {
	if count < 0 {
		return k.require(false, "count %d is negative", count)
	}
	if b.absent() {
		return k.require(count == 0, "a buffer has elements but no datatype")
	}
	if count == 0 || b.typ.low == b.typ.high {
		return k
	}
	// Floating point cannot wrap around, and is exact up to any real size.
	s := b.typ.span
	from, to := float64(first)*float64(s.extent), (float64(first)+float64(count-1))*float64(s.extent)
	low, high := min(from, to)+float64(b.origin+s.low), max(from, to)+float64(b.origin+s.high)
	if low < 0 || high > float64(len(b.memory)) {
		k.require(false, "%d elements of %s cover bytes %.0f to %.0f of a slice of %d", count, b.typ, low, high, len(b.memory))
	}
	return k
}

// nowhere is the address that Go gives to every slice that it makes empty.
var nowhere = unsafe.SliceData(make([]byte, 0))

// pointer passes the address of b.
func (k *call) pointer(b Buffer) *call {
	if b.inPlace {
		return k.constant("MPI_IN_PLACE")
	}
	if data := unsafe.SliceData(b.memory); (data == nil || data == nowhere) && !b.absent() {
		// MPI would take two of these for one buffer that is passed twice.
		b.memory, b.origin = make([]byte, 1), 0
	}
	seenHeap.admit(b.memory)
	return k.pass(native.Slice(b.memory).Plus(b.origin))
}

// datatypeOf passes the datatype of b.
func (k *call) datatypeOf(b Buffer) *call {
	if b.absent() {
		return k.datatype(Byte)
	}
	return k.datatype(b.typ)
}

// buffer passes the address, the count and the datatype of b.
func (k *call) buffer(b Buffer) *call { return k.shares(b, 1) }

// shares is buffer for one that holds an equal share for each of n ranks.
func (k *call) shares(b Buffer, n int) *call {
	if k.err != nil {
		return k // n is 0 for a nil communicator
	}
	if b.count%n != 0 {
		k.require(false, "%d elements do not divide among %d ranks", b.count, n)
	}
	return k.within(b, 0, b.count).pointer(b).ints(b.count / n).datatypeOf(b)
}

// Parts divides a buffer among the ranks. The buffer's own count is not used.
type Parts struct {
	Counts []int
	// Displacements says where each part starts, in extents of the buffer's
	// datatype. If it is nil, each follows the one before.
	Displacements []int
}

// parts passes the address, the counts, the displacements and the datatype of b.
func (k *call) parts(b Buffer, p Parts, ranks int) *call {
	if b.absent() {
		p = Parts{Counts: make([]int, ranks)}
	}
	if p.Displacements == nil {
		p.Displacements = make([]int, len(p.Counts))
		for i := 1; i < len(p.Counts); i++ {
			p.Displacements[i] = p.Displacements[i-1] + p.Counts[i-1]
		}
	}
	if len(p.Counts) != ranks || len(p.Displacements) != ranks {
		return k.require(false, "%d counts and %d displacements for %d ranks", len(p.Counts), len(p.Displacements), ranks)
	}
	for i, count := range p.Counts {
		k.within(b, p.Displacements[i], count)
	}
	return k.pointer(b).array(p.Counts).array(p.Displacements).datatypeOf(b)
}

// each passes a buffer for each rank, as MPI_Alltoallw takes them: one address,
// then arrays of counts, of displacements in bytes, and of datatypes.
func (k *call) each(buffers []Buffer, ranks int) *call {
	k.require(len(buffers) == ranks, "%d buffers for %d ranks", len(buffers), ranks)
	counts, displacements, types := make([]int, len(buffers)), make([]int, len(buffers)), make([]handle, len(buffers))
	base := Buffer{typ: Byte}
	for _, b := range buffers {
		k.require(!b.inPlace, "InPlace is not supported")
		seenHeap.admit(b.memory)
		k.kept = append(k.kept, native.Slice(b.memory))
		if b.count > 0 && len(b.memory) > 0 && (base.count == 0 || b.address() < base.address()) {
			base = b
		}
	}
	for i, b := range buffers {
		types[i] = k.within(b, 0, b.count).handleOf(&Byte.object)
		if b.count > 0 && len(b.memory) > 0 && !b.absent() {
			counts[i], displacements[i], types[i] = b.count, b.address()-base.address(), k.handleOf(&b.typ.object)
		}
	}
	return k.pointer(base).array(counts).array(displacements).handles(types)
}
