package algos

import (
	"iter"

	"github.com/hpcbench/hpcbench/algos/internal/kernel"
	"github.com/hpcbench/hpcbench/internal/cast"
)

// streamBytes is the size from which a destination is written past the cache.
// With its source it would not stay there, and so it need not be read first.
var streamBytes = 16 << 20

// streams reports whether to write the whole of a destination past the cache.
func streams[T any](dst []T) bool {
	size := cast.Size[T]()
	return len(dst)*size >= streamBytes && kernel.CanStream() && kernel.Misalignment(dst)%size == 0
}

// streamsFrom is streams, except in place: there reading has filled the cache already.
func streamsFrom[T any](dst, src []T) bool {
	return streams(dst) && kernel.Address(dst) != kernel.Address(src)
}

// A body is the range of a slice that a kernel takes. Plain loops do the rest.
type body struct{ lo, hi, bytes int }

// bodyOf returns as many whole vectors of s as it has, and to stream them, whole
// cache lines. width is a power of two.
func bodyOf[T any](s []T, width int, stream bool) body {
	size, lo := cast.Size[T](), 0
	if stream {
		lo, width = min(kernel.Misalignment(s)/size, len(s)), kernel.CacheLine
	}
	bytes := (len(s) - lo) * size & -width
	return body{lo, lo + bytes/size, bytes}
}

// rest yields the indices below n that lie outside the body.
func (b body) rest(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; ; i++ {
			if i == b.lo {
				i = b.hi
			}
			if i >= n || !yield(i) {
				return
			}
		}
	}
}

// fence makes what this thread has streamed visible to the others.
func fence(stream bool) {
	if stream {
		kernel.Fence()
	}
}

// streamCopy copies past the cache, and prefetches as many bytes from next.
func streamCopy[T any](dst, src []T, next *byte) {
	b := bodyOf(dst, kernel.CacheLine, true)
	copy(dst[:b.lo], src)
	if b.bytes > 0 {
		kernel.Stream(kernel.Address(dst[b.lo:]), kernel.Address(src[b.lo:]), next, b.bytes)
	}
	copy(dst[b.hi:], src[b.hi:])
}
