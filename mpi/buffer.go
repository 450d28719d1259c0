package mpi

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/internal/cast"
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
	// unchecked is set if calls take the elements to lie within memory.
	unchecked bool
}

// InPlace is MPI_IN_PLACE.
var InPlace = Buffer{inPlace: true}

// Slice returns the buffer of all of s, in its predefined datatype.
func Slice[T Scalar](s []T) Buffer { return Typed(s, len(s), TypeOf[T]()) }

// Bytes returns the buffer of the memory of s, as MPI_BYTE. T must hold no pointer.
func Bytes[T any](s []T) Buffer { return Typed(s, len(s)*cast.Size[T](), Byte) }

// Typed returns the buffer of count elements of t in the memory of s. T must hold
// no pointer. A call fails if the elements reach outside s.
func Typed[T any](s []T, count int, t *Datatype) Buffer {
	return Buffer{memory: cast.Bytes(s), count: count, typ: t}
}

// At returns the buffer whose first element has its origin at that byte of the
// slice. It makes room for negative displacements.
func (b Buffer) At(origin int) Buffer {
	b.origin = origin
	return b
}

// Unchecked returns the buffer without the check that its elements lie in its slice. It
// is for a library that is known to place them otherwise than their datatype says.
func (b Buffer) Unchecked() Buffer {
	b.unchecked = true
	return b
}

// Bottom is [Typed] for a datatype whose displacements are absolute addresses within
// s, as [Library.Address] gives them. A call passes MPI_BOTTOM for it.
func Bottom[T any](s []T, count int, t *Datatype) Buffer {
	b := Typed(s, count, t)
	return b.At(-b.address()) // MPI_BOTTOM is the address 0 in every ABI.
}

// Address returns the absolute address of a buffer's origin, by MPI_Get_address.
func (l *Library) Address(b Buffer) (int, error) {
	var address int
	err := l.begin("MPI_Get_address").pointer(b).pass(native.Ptr(&address)).do()
	return address, err
}

// absent reports whether MPI ignores the count and datatype that go with b.
func (b Buffer) absent() bool { return b.typ.missing() }

// hasData reports whether b has elements, and memory for them.
func (b Buffer) hasData() bool { return b.count > 0 && len(b.memory) > 0 }

// address returns the origin as a number, because it may lie outside the slice.
func (b Buffer) address() int {
	return int(uintptr(unsafe.Pointer(unsafe.SliceData(b.memory)))) + b.origin
}

// A span is the bytes [low, high) that an element touches, from its origin,
// and the step to the next element. It is empty for a type without data.
type span struct{ low, high, extent int }

// reach returns the bytes [low, high) that count elements touch, from the origin of
// the first. Floating point cannot wrap around, and is exact up to any real size.
func (s span) reach(firstOrigin float64, count int) (low, high float64) {
	lastOrigin := firstOrigin + float64(count-1)*float64(s.extent)
	return min(firstOrigin, lastOrigin) + float64(s.low), max(firstOrigin, lastOrigin) + float64(s.high)
}

// within requires that count elements of b, from element first, lie in its slice.
func (k *call) within(b Buffer, first, count int) *call {
	if count < 0 {
		return k.require(false, "count %d is negative", count)
	}
	if b.absent() {
		return k.require(count == 0, "a buffer has elements but no datatype")
	}
	element := b.typ.span
	if count == 0 || element.low == element.high || b.unchecked {
		return k
	}
	low, high := element.reach(float64(b.origin)+float64(first)*float64(element.extent), count)
	if low < 0 {
		return k.require(false, "%d elements of %s start %.0f bytes before their slice", count, b.typ, -low)
	}
	if high > float64(len(b.memory)) {
		return k.tooShort("the slice has %d bytes, need %.0f for %d elements of %s", len(b.memory), high, count, b.typ)
	}
	return k
}

// emptySliceData is the address that Go gives to every slice that it makes empty.
var emptySliceData = unsafe.SliceData(make([]byte, 0))

// pointer passes the address of b.
func (k *call) pointer(b Buffer) *call {
	if b.inPlace {
		return k.constant("MPI_IN_PLACE")
	}
	data := unsafe.SliceData(b.memory)
	if !b.absent() && (data == nil || data == emptySliceData) {
		// MPI would take two empty slices for one buffer that is passed twice.
		b.memory = make([]byte, 1)
		b.origin = 0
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

// shares passes the address of b, the count of one of its n equal shares, and its datatype.
func (k *call) shares(b Buffer, n int) *call {
	if k.err != nil {
		return k // The communicator may be nil, and n is then 0.
	}
	if b.count%n != 0 {
		k.require(false, "%d elements do not divide among %d ranks", b.count, n)
	}
	return k.within(b, 0, b.count).pointer(b).count(b.count / n).datatypeOf(b)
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
	return k.pointer(b).counts(p.Counts).counts(p.Displacements).datatypeOf(b)
}

// perRank passes a buffer for each rank, as MPI_Alltoallw takes them: one address,
// then arrays of counts, of displacements in bytes, and of datatypes.
func (k *call) perRank(buffers []Buffer, ranks int) {
	k.require(len(buffers) == ranks, "%d buffers for %d ranks", len(buffers), ranks)
	lowest := Buffer{typ: Byte}
	for _, b := range buffers {
		k.require(!b.inPlace, "InPlace must be the only send buffer")
		seenHeap.admit(b.memory)
		k.kept = append(k.kept, native.Slice(b.memory))
		if b.hasData() && (!lowest.hasData() || b.address() < lowest.address()) {
			lowest = b
		}
	}
	counts := make([]int, len(buffers))
	displacements := make([]int, len(buffers))
	types := make([]handle, len(buffers))
	for i, b := range buffers {
		k.within(b, 0, b.count)
		types[i] = k.handleOf(&Byte.object)
		if b.hasData() && !b.absent() {
			counts[i] = b.count
			displacements[i] = b.address() - lowest.address()
			types[i] = k.handleOf(&b.typ.object)
		}
	}
	k.pointer(lowest).counts(counts).counts(displacements).handles(types)
}
