package pack

import (
	"math/bits"
	"unsafe"
)

// A word is what one instruction moves, at any address. A run shorter than two
// words is its first word and its last, which overlap.
type word interface {
	[1]byte | [2]byte | [4]byte | [8]byte | [16]byte
}

// maxWords is the longest run, in bytes, that two words cover.
const maxWords = 32

// wordKernels makes the kernels for short runs of one length.
type wordKernels interface {
	strided(stride distance, length int) kernel
	indexed(offsets []int, length int, unpack bool) kernel
	grid(across, along distance, depth, length int) kernel
	transposed(across, along distance, depth, length int) kernel
}

// wordsByLog is indexed by the logarithm of a run's length, rounded down.
var wordsByLog = [...]wordKernels{
	words[[1]byte]{}, words[[2]byte]{}, words[[4]byte]{}, words[[8]byte]{}, words[[16]byte]{}, words[[16]byte]{},
}

func wordsOf(length int) wordKernels { return wordsByLog[bits.Len(uint(length))-1] }

type words[W word] struct{}

// last returns the offset of the last word of a run.
func (words[W]) last(length int) int {
	var w W
	return length - len(w)
}

func (w words[W]) strided(stride distance, length int) kernel {
	return &strided[W]{stride, w.last(length)}
}

func (w words[W]) indexed(offsets []int, length int, unpack bool) kernel {
	if unpack {
		return &scatter[W]{offsets, length, w.last(length)}
	}
	return &gather[W]{offsets, length, w.last(length)}
}

func (w words[W]) grid(across, along distance, depth, length int) kernel {
	return &grid[W]{strided[W]{along, w.last(length)}, across, depth}
}

func (w words[W]) transposed(across, along distance, depth, length int) kernel {
	return &transposed[W]{grid[W]{strided[W]{along, w.last(length)}, across, depth}}
}

// strided copies one run in each iteration.
type strided[W word] struct {
	stride distance
	last   int // the offset of the run's last word, which is 0 for a run of one word
}

func (k *strided[W]) run(dst, src unsafe.Pointer, lo, hi int) {
	dstStride, srcStride := k.stride.dst, k.stride.src
	last := k.last
	d, s := lo*dstStride, lo*srcStride
	if last != 0 {
		for range hi - lo {
			copyRun[W](unsafe.Add(dst, d), unsafe.Add(src, s), last)
			d, s = d+dstStride, s+srcStride
		}
		return
	}
	for ; lo+4 <= hi; lo += 4 {
		copyFour[W](unsafe.Add(dst, d), unsafe.Add(src, s), dstStride, srcStride)
		d, s = d+4*dstStride, s+4*srcStride
	}
	for ; lo < hi; lo++ {
		*(*W)(unsafe.Add(dst, d)) = *(*W)(unsafe.Add(src, s))
		d, s = d+dstStride, s+srcStride
	}
}

// copyFour copies four words, which lie at the given strides.
func copyFour[W word](dst, src unsafe.Pointer, dstStride, srcStride int) {
	*(*W)(dst) = *(*W)(src)
	*(*W)(unsafe.Add(dst, dstStride)) = *(*W)(unsafe.Add(src, srcStride))
	*(*W)(unsafe.Add(dst, 2*dstStride)) = *(*W)(unsafe.Add(src, 2*srcStride))
	*(*W)(unsafe.Add(dst, 3*dstStride)) = *(*W)(unsafe.Add(src, 3*srcStride))
}

// gather packs one run in each iteration, from a list of offsets.
type gather[W word] struct {
	offsets      []int
	length, last int
}

func (k *gather[W]) run(dst, src unsafe.Pointer, lo, hi int) {
	length := k.length
	last := k.last
	d := lo * length
	if last == 0 {
		for _, s := range k.offsets[lo:hi] {
			*(*W)(unsafe.Add(dst, d)) = *(*W)(unsafe.Add(src, s))
			d += length
		}
		return
	}
	for _, s := range k.offsets[lo:hi] {
		copyRun[W](unsafe.Add(dst, d), unsafe.Add(src, s), last)
		d += length
	}
}

// scatter is the inverse of gather.
type scatter[W word] gather[W]

func (k *scatter[W]) run(dst, src unsafe.Pointer, lo, hi int) {
	length := k.length
	last := k.last
	s := lo * length
	if last == 0 {
		for _, d := range k.offsets[lo:hi] {
			*(*W)(unsafe.Add(dst, d)) = *(*W)(unsafe.Add(src, s))
			s += length
		}
		return
	}
	for _, d := range k.offsets[lo:hi] {
		copyRun[W](unsafe.Add(dst, d), unsafe.Add(src, s), last)
		s += length
	}
}

// copyRun copies a run as its first word and its last.
func copyRun[W word](dst, src unsafe.Pointer, last int) {
	*(*W)(dst) = *(*W)(src)
	*(*W)(unsafe.Add(dst, last)) = *(*W)(unsafe.Add(src, last))
}

// grid copies one column of depth runs in each iteration.
type grid[W word] struct {
	column strided[W]
	across distance
	depth  int
}

func (k *grid[W]) run(dst, src unsafe.Pointer, lo, hi int) {
	for i := lo; i < hi; i++ {
		k.column.run(unsafe.Add(dst, i*k.across.dst), unsafe.Add(src, i*k.across.src), 0, k.depth)
	}
}

// transposed is a grid in which a cache line holds runs of several columns. It
// takes a band of columns at a time and goes down them together, so that it uses
// all of a line that it has fetched.
type transposed[W word] struct{ grid[W] }

// bandColumns is the number of columns in a band.
const bandColumns = 8

func (k *transposed[W]) run(dst, src unsafe.Pointer, lo, hi int) {
	for ; lo+bandColumns <= hi; lo += bandColumns {
		at := k.across.times(lo)
		k.copyBand(unsafe.Add(dst, at.dst), unsafe.Add(src, at.src))
		if last := k.column.last; last != 0 {
			k.copyBand(unsafe.Add(dst, at.dst+last), unsafe.Add(src, at.src+last))
		}
	}
	k.grid.run(dst, src, lo, hi)
}

// copyBand copies one word of each run of a band.
func (k *transposed[W]) copyBand(dst, src unsafe.Pointer) {
	dstStride, srcStride := k.across.dst, k.across.src
	along := k.column.stride
	for i := range k.depth {
		d, s := unsafe.Add(dst, i*along.dst), unsafe.Add(src, i*along.src)
		for j := 0; j < bandColumns; j += 4 {
			copyFour[W](unsafe.Add(d, j*dstStride), unsafe.Add(s, j*srcStride), dstStride, srcStride)
		}
	}
}
