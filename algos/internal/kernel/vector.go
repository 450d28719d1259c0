package kernel

import (
	"math/bits"
	"reflect"

	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/cpu/isa"
)

// A streamer writes past the cache, which saves reading the destination first.
type streamer struct {
	copy  func(dst, src, next *byte, bytes int)
	fence func()
}

// CanStream reports whether the active instruction set can write past the cache.
// The destination of a kernel that does is whole cache lines, and [Fence] must
// follow before another thread reads it.
func CanStream() bool { return streamers[isa.Active] != nil }

// Stream copies past the cache, and prefetches as many bytes from next.
func Stream(dst, src, next *byte, bytes int) { streamers[isa.Active].copy(dst, src, next, bytes) }

// Fence waits for what this thread has streamed.
func Fence() { streamers[isa.Active].fence() }

// A Mover is the kernels that need to know only the size of an element. Each
// works on a positive multiple of Width bytes.
type Mover struct {
	Width   int
	Fill    func(dst *byte, bytes int, stream bool, value Element)
	Reverse func(dst, src *byte, bytes int, stream bool)
}

// Arithmetic is the other vector kernels for one real type. Each works on a
// positive multiple of Width bytes.
type Arithmetic struct {
	Width int
	// Sequence writes first + i·step from i = at. For floats, i is below 2³¹.
	Sequence func(dst *byte, bytes int, stream bool, at int, first, step Element)
	// Difference also reads the element before src.
	Difference func(dst, src *byte, bytes int, stream bool)
	Dot        func(a, b *byte, bytes int) Element
	// Find returns an offset at most four vectors before the first match, or bytes.
	Find func(src *byte, bytes int, value Element) int
	// Unique copies each element that differs from the one before it, and returns
	// their number. It may write all bytes of dst. It is nil below 32 bits.
	Unique func(dst, src *byte, bytes int) int
}

var (
	streamers  [levels]*streamer
	movers     [levels][5]*Mover // by the logarithm of the size
	arithmetic [levels][kinds]*Arithmetic
)

// MoverOf returns nil if the active instruction set has no kernels.
func MoverOf[T any]() *Mover { return movers[isa.Active][bits.TrailingZeros(uint(cast.Size[T]()))] }

// ArithmeticOf returns nil if the active instruction set has no kernels.
func ArithmeticOf[T any]() *Arithmetic { return arithmetic[isa.Active][reflect.TypeFor[T]().Kind()] }
