package algos

import "fmt"

// Gather sets dst[i] = src[index[i]]. It panics at an index outside src.
func Gather[T Number, I Word](t Threads, dst, src []T, index []I) {
	sameLength(len(dst), len(index))
	j := indexing[T, I]{dst, src, index}
	j.report(spread[missing, int](t, len(index), gathering[T, I]{j}), len(src))
}

// Scatter sets dst[index[i]] = src[i]. The indices must be distinct. It panics
// at one outside dst.
func Scatter[T Number, I Word](t Threads, dst, src []T, index []I) {
	sameLength(len(index), len(src))
	j := indexing[T, I]{dst, src, index}
	j.report(spread[missing, int](t, len(index), scattering[T, I]{j}), len(dst))
}

// missing is an element that costs about as much as one at a random place does.
type missing [16]byte

// indexing is the operands of a job whose result is the position of its first bad
// index, or −1. The message is thus the same on any number of threads.
type indexing[T any, I Word] struct {
	dst, src []T
	index    []I
}

func (indexing[T, I]) Merge(first, second int) int {
	if first >= 0 {
		return first
	}
	return second
}

func (j indexing[T, I]) report(bad, length int) {
	if bad >= 0 {
		panic(fmt.Sprintf("algos: index[%d] is %d, outside a slice of %d elements", bad, j.index[bad], length))
	}
}

type gathering[T any, I Word] struct{ indexing[T, I] }

func (j gathering[T, I]) Run(lo, hi int) int {
	dst, src := j.dst[lo:hi], j.src
	for i, place := range j.index[lo:hi] {
		if uint64(place) >= uint64(len(src)) {
			return lo + i
		}
		dst[i] = src[uint64(place)]
	}
	return -1
}

type scattering[T any, I Word] struct{ indexing[T, I] }

func (j scattering[T, I]) Run(lo, hi int) int {
	dst, src := j.dst, j.src[lo:hi]
	for i, place := range j.index[lo:hi] {
		if uint64(place) >= uint64(len(dst)) {
			return lo + i
		}
		dst[uint64(place)] = src[i]
	}
	return -1
}
