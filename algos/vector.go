package algos

import "github.com/hpcbench/hpcbench/algos/internal/kernel"

// A mapping is the operands of a job that writes an element for each that it reads.
type mapping[T any] struct {
	noResult
	dst, src []T
	stream   bool
}

func newMapping[T any](dst, src []T) mapping[T] {
	checkLength("dst", len(dst), len(src))
	return mapping[T]{dst: dst, src: src, stream: shouldStreamFrom(dst, src)}
}

// Copy sets dst[i] = src[i].
func Copy[T Number](t Threads, dst, src []T) {
	runJob[T, noResult](t, len(src), copyJob[T](newMapping(dst, src)))
}

type copyJob[T any] mapping[T]

func (j copyJob[T]) Run(lo, hi int) noResult {
	if j.stream && lo < hi {
		ahead := min(lo+elementsIn[T](kernel.ReadAhead), len(j.src)-1)
		streamCopy(j.dst[lo:hi], j.src[lo:hi], kernel.Address(j.src[ahead:]))
	} else {
		copy(j.dst[lo:hi], j.src[lo:hi])
	}
	fence(j.stream)
	return noResult{}
}

// ReverseCopy sets dst[i] = src[n−1−i]: a copy through a reverse iterator.
func ReverseCopy[T Number](t Threads, dst, src []T) {
	runJob[T, noResult](t, len(src), reverseJob[T](newMapping(dst, src)))
}

type reverseJob[T any] mapping[T]

func (j reverseJob[T]) Run(lo, hi int) noResult {
	n := hi - lo
	dst := j.dst[lo:hi]
	src := j.src[len(j.src)-hi : len(j.src)-lo]
	var b body
	if k := kernel.MoverOf[T](); k != nil {
		b = bodyOf(dst, k.Width, j.stream)
		if b.bytes > 0 {
			k.Reverse(kernel.Address(dst[b.lo:]), kernel.Address(src[n-b.hi:]), b.bytes, j.stream)
			fence(j.stream)
		}
	}
	for i := range b.outside(n) {
		dst[i] = src[n-1-i]
	}
	return noResult{}
}

// Fill sets dst[i] = value.
func Fill[T Number](t Threads, dst []T, value T) {
	runJob[T, noResult](t, len(dst), fillJob[T]{dst: dst, value: value, stream: shouldStream(dst)})
}

type fillJob[T any] struct {
	noResult
	dst    []T
	value  T
	stream bool
}

func (j fillJob[T]) Run(lo, hi int) noResult {
	dst := j.dst[lo:hi]
	var b body
	if k := kernel.MoverOf[T](); k != nil {
		b = bodyOf(dst, k.Width, j.stream)
		if b.bytes > 0 {
			k.Fill(kernel.Address(dst[b.lo:]), b.bytes, j.stream, kernel.Wrap(j.value))
			fence(j.stream)
		}
	}
	for i := range b.outside(len(dst)) {
		dst[i] = j.value
	}
	return noResult{}
}

// AdjacentDifference sets dst[0] = src[0] and dst[i] = src[i] − src[i−1].
func AdjacentDifference[T Real](t Threads, dst, src []T) {
	runJob[T, noResult](t, len(src), differenceJob[T](newMapping(dst, src)))
}

type differenceJob[T Real] mapping[T]

func (j differenceJob[T]) Run(lo, hi int) noResult {
	if lo == 0 && hi > 0 {
		j.dst[0] = j.src[0]
		lo = 1
	}
	dst := j.dst[lo:hi]
	var b body
	if k := kernel.ArithmeticOf[T](); k != nil {
		b = bodyOf(dst, k.Width, j.stream)
		if b.bytes > 0 {
			k.Difference(kernel.Address(dst[b.lo:]), kernel.Address(j.src[lo+b.lo:]), b.bytes, j.stream)
			fence(j.stream)
		}
	}
	for i := range b.outside(len(dst)) {
		dst[i] = j.src[lo+i] - j.src[lo+i-1]
	}
	return noResult{}
}

// InnerProduct returns the sum of a[i]·b[i]. Integers wrap.
func InnerProduct[T Real](t Threads, a, b []T) T {
	checkLength("b", len(b), len(a))
	return runJob[T, T](t, len(a), innerProductJob[T]{a, b})
}

type innerProductJob[T Real] struct{ a, b []T }

func (innerProductJob[T]) Merge(a, b T) T { return a + b }

func (j innerProductJob[T]) Run(lo, hi int) T {
	var sum T
	if k := kernel.ArithmeticOf[T](); k != nil {
		vectors := bodyOf(j.a[lo:hi], k.Width, false)
		if vectors.bytes > 0 {
			sum = kernel.Unwrap[T](k.Dot(kernel.Address(j.a[lo:]), kernel.Address(j.b[lo:]), vectors.bytes))
			lo += vectors.hi
		}
	}
	b := j.b[lo:hi]
	for i, x := range j.a[lo:hi] {
		sum += x * b[i]
	}
	return sum
}
