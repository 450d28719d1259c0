package kernel

import (
	"math/bits"
	"reflect"

	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/cpu/isa"
)

// A streamer writes with streaming stores, which bypass the cache and so save reading
// the destination first.
type streamer struct {
	copy  func(dst, src, next *byte, bytes int)
	fence func()
}

// CanStream reports whether the active instruction set has streaming stores. A kernel
// that streams needs a destination of whole cache lines, and [Fence] must follow
// before another thread reads that destination.
func CanStream() bool { return streamers[isa.Active] != nil }

// Stream copies with streaming stores, and prefetches as many bytes from next.
func Stream(dst, src, next *byte, bytes int) { streamers[isa.Active].copy(dst, src, next, bytes) }

// Fence waits until this thread's streaming stores are visible to other threads.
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
	// Find returns an offset at most eight vectors before the first match, or bytes.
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

// MoverOf returns the kernels for T, or nil if the active instruction set has none.
func MoverOf[T any]() *Mover { return movers[isa.Active][bits.TrailingZeros(uint(cast.Size[T]()))] }

// ArithmeticOf returns the kernels for T, or nil if the active instruction set has none.
func ArithmeticOf[T any]() *Arithmetic { return arithmetic[isa.Active][reflect.TypeFor[T]().Kind()] }
