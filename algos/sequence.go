package algos

import (
	"math"

	"github.com/hpcbench/hpcbench/algos/internal/kernel"
	"github.com/hpcbench/hpcbench/algos/internal/pool"
	"github.com/hpcbench/hpcbench/internal/cast"
)

// A progression is the terms first + i·step.
type progression[T Real] struct{ first, step T }

// write fills dst with the terms from index at on.
func (p progression[T]) write(dst []T, at int, stream bool) {
	// The kernels for floats convert indices from 32 bits.
	indicesFit := !isFloat[T]() || at+len(dst) <= math.MaxInt32
	var b body
	if k := kernel.ArithmeticOf[T](); k != nil && indicesFit {
		b = bodyOf(dst, k.Width, stream)
		if b.bytes > 0 {
			k.Sequence(kernel.Address(dst[b.lo:]), b.bytes, stream, at+b.lo, kernel.Wrap(p.first), kernel.Wrap(p.step))
			fence(stream)
		}
	}
	for i := range b.outside(len(dst)) {
		dst[i] = p.first + T(T(at+i)*p.step) //nolint:unconvert // the conversion forbids a fused multiply-add
	}
}

// Sequence sets dst[i] = first + T(i)·step, the product rounded before the sum.
func Sequence[T Real](t Threads, dst []T, first, step T) {
	terms := progression[T]{first, step}
	runJob[T, noResult](t, len(dst), sequenceJob[T]{progression: terms, dst: dst, stream: shouldStream(dst)})
}

type sequenceJob[T Real] struct {
	noResult
	progression[T]
	dst    []T
	stream bool
}

func (j sequenceJob[T]) Run(lo, hi int) noResult {
	j.write(j.dst[lo:hi], lo, j.stream)
	return noResult{}
}

// FoldSequence folds the n values of a [Sequence] without storing them: a fold
// over a counting iterator.
func FoldSequence[T Real](t Threads, n int, first, step T, op Operator[T]) T {
	return runJob[T, T](t, n, foldSequenceJob[T]{newEngine(op), progression[T]{first, step}})
}

type foldSequenceJob[T Real] struct {
	engine[T]
	progression[T]
}

// A termBuffer holds a block of terms, and stays in the L1 cache.
type termBuffer [512]uint64

func (j foldSequenceJob[T]) Merge(a, b T) T { return j.Combine(a, b) }

func (j foldSequenceJob[T]) Run(lo, hi int) T {
	buffer, buffers := pool.Borrow[termBuffer]()
	terms := cast.Slice[T](buffer[:])
	total := j.identity
	for ; lo < hi; lo += len(terms) {
		terms = terms[:min(len(terms), hi-lo)]
		j.write(terms, lo, false)
		total = j.fold(total, terms)
	}
	buffers.Put(buffer)
	return total
}
