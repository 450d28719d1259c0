package algos

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/hpcbench/hpcbench/algos/internal/kernel"
	"github.com/hpcbench/hpcbench/algos/internal/pool"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/cpu/parallel"
)

// Find returns the index of the first element that equals value, or −1.
func Find[T Real](t Threads, s []T, value T) int {
	parts := t.parts(len(s), elementsIn[T](grainBytes))
	if parts == 1 {
		return find(s, value)
	}
	task, tasks := pool.Borrow[findTask[T]]()
	task.s = s
	task.value = value
	task.found = pool.Resize(task.found, parts)
	task.someMatch.Store(math.MaxInt64)
	parallel.Run(parts, task)
	first := slices.Min(task.found)
	task.s = nil
	tasks.Put(task)
	if first == len(s) {
		return -1
	}
	return first
}

// A findTask has threads take blocks, so that none runs far past a match.
type findTask[T Real] struct {
	s         []T
	value     T
	found     []int        // each thread's first match, or len(s)
	someMatch atomic.Int64 // the index of a match, beyond which no thread need look
}

func (f *findTask[T]) Part(i, parts int) {
	n := len(f.s)
	length := min(elementsIn[T](8*grainBytes), n/parts+1)
	first, end, step := i*length, n, parts*length
	if keepToShares() {
		first, end = parallel.Range(n, kernel.CacheLine, i, parts)
		step = length
	}
	f.found[i] = n
	for lo := first; lo < end && int64(lo) < f.someMatch.Load(); lo += step {
		at := find(f.s[lo:min(lo+length, end)], f.value)
		if at >= 0 {
			f.found[i] = lo + at
			f.someMatch.Store(int64(lo + at))
			return
		}
	}
}

// find is [Find] on one thread. The kernel skips to a place shortly before the match.
func find[T Real](s []T, value T) int {
	skipped := 0
	if k := kernel.ArithmeticOf[T](); k != nil {
		b := bodyOf(s, k.Width, false)
		if b.bytes > 0 {
			skipped = k.Find(kernel.Address(s), b.bytes, kernel.Wrap(value)) / cast.Size[T]()
		}
	}
	if i := findLoop(s[skipped:], value); i >= 0 {
		return skipped + i
	}
	return -1
}

// findLoop is find in plain Go. Integers compare faster than floats, and a float other
// than a zero or a NaN equals only those that have the same bits.
func findLoop[T Real](s []T, value T) int {
	switch {
	case !isFloat[T]():
		return indexOf(s, value)
	case value == 0 || math.IsNaN(float64(value)):
		return slices.Index(s, value)
	case cast.Size[T]() == 4:
		return indexOf(cast.Slice[uint32](s), math.Float32bits(float32(value)))
	}
	return indexOf(cast.Slice[uint64](s), math.Float64bits(float64(value)))
}

// indexOf is slices.Index, eight elements at a step.
//
//go:noinline
func indexOf[T Real](s []T, value T) int {
	i := 0
	for ; i < len(s)-7; i += 8 {
		x := (*[8]T)(s[i : i+8])
		if x[0] == value || x[1] == value || x[2] == value || x[3] == value || x[4] == value || x[5] == value || x[6] == value || x[7] == value {
			break
		}
	}
	for ; i < len(s); i++ {
		if s[i] == value {
			return i
		}
	}
	return -1
}

// MinElement returns the index of the first least element, or −1 if s is empty.
// With a NaN in s it returns some valid index.
func MinElement[T Real](t Threads, s []T) int { return bestElement(t, s, Min[T]{}) }

// MaxElement is [MinElement] for the first greatest element.
func MaxElement[T Real](t Threads, s []T) int { return bestElement(t, s, Max[T]{}) }

// bestElement folds s by blocks, and then searches the first block that has the best value.
func bestElement[T Real](t Threads, s []T, op Operator[T]) int {
	if len(s) == 0 {
		return -1
	}
	best := runJob[T, bestBlock[T]](t, len(s), bestBlockJob[T]{newEngine(op), s})
	// The search fails only if the best value is a NaN.
	return best.start + max(find(s[best.start:], best.value), 0)
}

// A bestBlock is the best value so far, and the index at which its block starts.
type bestBlock[T Real] struct {
	value T
	start int
}

type bestBlockJob[T Real] struct {
	engine[T]
	s []T
}

func (j bestBlockJob[T]) Merge(first, second bestBlock[T]) bestBlock[T] {
	if j.Combine(first.value, second.value) != first.value {
		return second
	}
	return first
}

func (j bestBlockJob[T]) Run(lo, hi int) bestBlock[T] {
	const blockBytes = 1 << 14
	length := elementsIn[T](blockBytes)
	best := bestBlock[T]{j.identity, lo}
	for start := lo; start < hi; start += length {
		value := j.fold(j.identity, j.s[start:min(start+length, hi)])
		best = j.Merge(best, bestBlock[T]{value, start})
	}
	return best
}
