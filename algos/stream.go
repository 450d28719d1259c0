package algos

import (
	"github.com/hpcbench/hpcbench/algos/internal/kernel"
	"github.com/hpcbench/hpcbench/internal/cast"
)

// streamBytes is the size from which a destination is written with streaming
// (non-temporal) stores. Such a destination would not stay in the cache beside its
// source, and a streaming store saves reading it first. Tests lower the size.
var streamBytes = 16 << 20

// shouldStream reports whether to write a destination with streaming stores.
func shouldStream[T any](dst []T) bool {
	size := cast.Size[T]()
	return len(dst)*size >= streamBytes && kernel.CanStream() && kernel.Misalignment(dst)%size == 0
}

// shouldStreamFrom is shouldStream for an operation that has a source. An operation
// in place never streams, since its reads have brought dst into the cache already.
func shouldStreamFrom[T any](dst, src []T) bool {
	return shouldStream(dst) && kernel.Address(dst) != kernel.Address(src)
}

// A body is the range of a slice that a vector kernel takes. Plain loops do the
// head before it and the tail after it. The zero body leaves everything to them.
type body struct {
	lo, hi int // indices of elements
	bytes  int
}

// bodyOf returns the range of s that fills whole vectors of width bytes, a power of
// two. For streaming stores it returns the range that fills whole cache lines.
// It is only just short enough for the compiler to inline, which a short call notices.
func bodyOf[T any](s []T, width int, stream bool) (b body) {
	size := cast.Size[T]()
	if stream {
		b.lo = min(kernel.Misalignment(s)/size, len(s))
		width = kernel.CacheLine
	}
	b.bytes = (len(s) - b.lo) * size & -width
	b.hi = b.lo + b.bytes/size
	return b
}

// fence makes this thread's streaming stores, if it has made any, visible to other threads.
func fence(stream bool) {
	if stream {
		kernel.Fence()
	}
}

// streamCopy copies with streaming stores. It prefetches as many bytes from next.
func streamCopy[T any](dst, src []T, next *byte) {
	b := bodyOf(dst, kernel.CacheLine, true)
	copy(dst[:b.lo], src)
	if b.bytes > 0 {
		kernel.Stream(kernel.Address(dst[b.lo:]), kernel.Address(src[b.lo:]), next, b.bytes)
	}
	copy(dst[b.hi:], src[b.hi:])
}
