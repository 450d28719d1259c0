package algos

import "fmt"

// Gather sets dst[i] = src[index[i]]. It panics at an index outside src.
func Gather[T Number, I Word](t Threads, dst, src []T, index []I) {
	checkLength("dst", len(dst), len(index))
	operands := indexedOperands[T, I]{dst, src, index}
	bad := runJob[randomAccess, int](t, len(index), gatherJob[T, I]{operands})
	operands.panicOnBadIndex(bad, len(src))
}

// Scatter sets dst[index[i]] = src[i]. The indices must be distinct. It panics
// at an index outside dst.
func Scatter[T Number, I Word](t Threads, dst, src []T, index []I) {
	checkLength("index", len(index), len(src))
	operands := indexedOperands[T, I]{dst, src, index}
	if len(dst) < elementsIn[T](sharedScatterBytes) && t.parts(len(index), elementsIn[randomAccess](grainBytes)) < 4 {
		t = 1
	}
	bad := runJob[randomAccess, int](t, len(index), scatterJob[T, I]{operands})
	operands.panicOnBadIndex(bad, len(dst))
}

// sharedScatterBytes is the least destination that two or three threads scatter to faster
// than one. In a smaller one they keep taking lines from each other's caches.
const sharedScatterBytes = 4 << 20

// randomAccess stands for an element when threads are counted. An access at a random
// place costs about as much as 16 bytes of a linear pass, whatever the element's size.
type randomAccess [16]byte

// indexedOperands are those of a gather or a scatter. The result of such a job is the
// position of its first bad index, or −1. So the panic is the same on any number of threads.
type indexedOperands[T any, I Word] struct {
	dst, src []T
	index    []I
}

func (indexedOperands[T, I]) Merge(first, second int) int {
	if first >= 0 {
		return first
	}
	return second
}

func (o indexedOperands[T, I]) panicOnBadIndex(bad, length int) {
	if bad >= 0 {
		panic(fmt.Sprintf("algos: index[%d] is %d, outside a slice of %d elements", bad, o.index[bad], length))
	}
}

type gatherJob[T any, I Word] struct{ indexedOperands[T, I] }

// Run takes four elements at a step. A loop of one element is so short that it
// loses a tenth of its speed whenever the linker puts it across two cache lines.
func (j gatherJob[T, I]) Run(lo, hi int) int {
	src := j.src
	length := uint64(len(src))
	index := j.index[lo:hi]
	dst := j.dst[lo:hi][:len(index)]
	i := 0
	for ; i < len(index)-3; i += 4 {
		a, b, c, d := uint64(index[i]), uint64(index[i+1]), uint64(index[i+2]), uint64(index[i+3])
		if a >= length || b >= length || c >= length || d >= length {
			break
		}
		dst[i] = src[a]
		dst[i+1] = src[b]
		dst[i+2] = src[c]
		dst[i+3] = src[d]
	}
	for ; i < len(index); i++ {
		place := uint64(index[i])
		if place >= length {
			return lo + i
		}
		dst[i] = src[place]
	}
	return -1
}

type scatterJob[T any, I Word] struct{ indexedOperands[T, I] }

func (j scatterJob[T, I]) Run(lo, hi int) int {
	dst := j.dst
	length := uint64(len(dst))
	index := j.index[lo:hi]
	src := j.src[lo:hi][:len(index)]
	i := 0
	for ; i < len(index)-3; i += 4 {
		a, b, c, d := uint64(index[i]), uint64(index[i+1]), uint64(index[i+2]), uint64(index[i+3])
		if a >= length || b >= length || c >= length || d >= length {
			break
		}
		dst[a] = src[i]
		dst[b] = src[i+1]
		dst[c] = src[i+2]
		dst[d] = src[i+3]
	}
	for ; i < len(index); i++ {
		place := uint64(index[i])
		if place >= length {
			return lo + i
		}
		dst[place] = src[i]
	}
	return -1
}
