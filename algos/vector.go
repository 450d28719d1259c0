package algos

import (
	"math"

	"github.com/hpcbench/hpcbench/algos/internal/kernel"
	"github.com/hpcbench/hpcbench/internal/cast"
)

// Copy sets dst[i] = src[i].
func Copy[T Number](t Threads, dst, src []T) {
	spread[T, none](t, len(src), copying[T](mappingOf(dst, src)))
}

// A mapping is the operands of a job that writes an element for each that it reads.
type mapping[T any] struct {
	none
	dst, src []T
	stream   bool
}

func mappingOf[T any](dst, src []T) mapping[T] {
	sameLength(len(dst), len(src))
	return mapping[T]{dst: dst, src: src, stream: streamsFrom(dst, src)}
}

type copying[T any] mapping[T]

func (j copying[T]) Run(lo, hi int) none {
	if j.stream && lo < hi {
		streamCopy(j.dst[lo:hi], j.src[lo:hi], kernel.Address(j.src[min(lo+elements[T](kernel.ReadAhead), len(j.src)-1):]))
	} else {
		copy(j.dst[lo:hi], j.src[lo:hi])
	}
	fence(j.stream)
	return none{}
}

// ReverseCopy sets dst[i] = src[n−1−i]: a copy through a reverse iterator.
func ReverseCopy[T Number](t Threads, dst, src []T) {
	spread[T, none](t, len(src), reversing[T](mappingOf(dst, src)))
}

type reversing[T any] mapping[T]

func (j reversing[T]) Run(lo, hi int) none {
	dst, src, n := j.dst[lo:hi], j.src[len(j.src)-hi:len(j.src)-lo], hi-lo
	var b body
	if k := kernel.MoverOf[T](); k != nil {
		if b = bodyOf(dst, k.Width, j.stream); b.bytes > 0 {
			k.Reverse(kernel.Address(dst[b.lo:]), kernel.Address(src[n-b.hi:]), b.bytes, j.stream)
			fence(j.stream)
		}
	}
	for i := range b.rest(n) {
		dst[i] = src[n-1-i]
	}
	return none{}
}

// Fill sets dst[i] = value.
func Fill[T Number](t Threads, dst []T, value T) {
	spread[T, none](t, len(dst), filling[T]{dst: dst, value: value, stream: streams(dst)})
}

type filling[T any] struct {
	none
	dst    []T
	value  T
	stream bool
}

func (j filling[T]) Run(lo, hi int) none {
	dst := j.dst[lo:hi]
	var b body
	if k := kernel.MoverOf[T](); k != nil {
		if b = bodyOf(dst, k.Width, j.stream); b.bytes > 0 {
			k.Fill(kernel.Address(dst[b.lo:]), b.bytes, j.stream, kernel.Wrap(j.value))
			fence(j.stream)
		}
	}
	for i := range b.rest(len(dst)) {
		dst[i] = j.value
	}
	return none{}
}

// Sequence sets dst[i] = first + T(i)·step, the product rounded before the sum.
func Sequence[T Real](t Threads, dst []T, first, step T) {
	spread[T, none](t, len(dst), sequencing[T]{progression: progression[T]{first, step}, dst: dst, stream: streams(dst)})
}

type progression[T Real] struct{ first, step T }

// write fills dst with the terms from index at on.
func (p progression[T]) write(dst []T, at int, stream bool) {
	var b body
	if k := kernel.ArithmeticOf[T](); k != nil && (!isFloat[T]() || at+len(dst) <= math.MaxInt32) {
		if b = bodyOf(dst, k.Width, stream); b.bytes > 0 {
			k.Sequence(kernel.Address(dst[b.lo:]), b.bytes, stream, at+b.lo, kernel.Wrap(p.first), kernel.Wrap(p.step))
			fence(stream)
		}
	}
	for i := range b.rest(len(dst)) {
		dst[i] = p.first + T(T(at+i)*p.step) //nolint:unconvert // the conversion forbids fusing
	}
}

type sequencing[T Real] struct {
	none
	progression[T]
	dst    []T
	stream bool
}

func (j sequencing[T]) Run(lo, hi int) none {
	j.write(j.dst[lo:hi], lo, j.stream)
	return none{}
}

// FoldSequence folds the n values of a [Sequence] without storing them: a fold
// over a counting iterator.
func FoldSequence[T Real](t Threads, n int, first, step T, op Operator[T]) T {
	return spread[T, T](t, n, counting[T]{engineOf(op), progression[T]{first, step}})
}

type counting[T Real] struct {
	engine[T]
	progression[T]
}

func (j counting[T]) Merge(a, b T) T { return j.Combine(a, b) }

func (j counting[T]) Run(lo, hi int) T {
	s, home := borrow[[512]uint64]() // a block of terms, in the L1 cache
	total, terms := j.identity, cast.Slice[T](s[:])
	for ; lo < hi; lo += len(terms) {
		terms = terms[:min(len(terms), hi-lo)]
		j.write(terms, lo, false)
		total = j.fold(total, terms)
	}
	home.Put(s)
	return total
}

// AdjacentDifference sets dst[0] = src[0] and dst[i] = src[i] − src[i−1].
func AdjacentDifference[T Real](t Threads, dst, src []T) {
	spread[T, none](t, len(src), differencing[T](mappingOf(dst, src)))
}

type differencing[T Real] mapping[T]

func (j differencing[T]) Run(lo, hi int) none {
	if lo == 0 && hi > 0 {
		j.dst[0], lo = j.src[0], 1
	}
	dst := j.dst[lo:hi]
	var b body
	if k := kernel.ArithmeticOf[T](); k != nil {
		if b = bodyOf(dst, k.Width, j.stream); b.bytes > 0 {
			k.Difference(kernel.Address(dst[b.lo:]), kernel.Address(j.src[lo+b.lo:]), b.bytes, j.stream)
			fence(j.stream)
		}
	}
	for i := range b.rest(len(dst)) {
		dst[i] = j.src[lo+i] - j.src[lo+i-1]
	}
	return none{}
}

// InnerProduct returns the sum of a[i]·b[i]. Integers wrap.
func InnerProduct[T Real](t Threads, a, b []T) T {
	sameLength(len(a), len(b))
	return spread[T, T](t, len(a), multiplying[T]{a, b})
}

type multiplying[T Real] struct{ a, b []T }

func (multiplying[T]) Merge(a, b T) T { return a + b }

func (j multiplying[T]) Run(lo, hi int) (sum T) {
	if k := kernel.ArithmeticOf[T](); k != nil {
		if b := bodyOf(j.a[lo:hi], k.Width, false); b.bytes > 0 {
			sum = kernel.Unwrap[T](k.Dot(kernel.Address(j.a[lo:]), kernel.Address(j.b[lo:]), b.bytes))
			lo += b.hi
		}
	}
	b := j.b[lo:hi]
	for i, x := range j.a[lo:hi] {
		sum += x * b[i]
	}
	return sum
}
