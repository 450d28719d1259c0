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
	p.writeByLoop(dst[:b.lo], at)
	p.writeByLoop(dst[b.hi:], at+b.hi)
}

func (p progression[T]) writeByLoop(dst []T, at int) {
	term := func(i int) T {
		return p.first + T(T(at+i)*p.step) //nolint:unconvert // the conversion forbids a fused multiply-add
	}
	i := 0
	for ; i < len(dst)-3; i += 4 {
		if isFloat[T]() {
			dst[i], dst[i+1], dst[i+2], dst[i+3] = term(i), term(i+1), term(i+2), term(i+3)
			continue
		}
		// Sums of integers are exact, and quicker than products.
		x := term(i)
		dst[i], dst[i+1], dst[i+2], dst[i+3] = x, x+p.step, x+2*p.step, x+3*p.step
	}
	for ; i < len(dst); i++ {
		dst[i] = term(i)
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
