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
	parts := t.parts(len(s), elements[T](grainBytes))
	if parts == 1 {
		return find(s, value)
	}
	task, home := borrow[findTask[T]]()
	task.s, task.value, task.found = s, value, pool.Resize(task.found, parts)
	task.horizon.Store(math.MaxInt64)
	parallel.Run(parts, task)
	first := slices.Min(task.found)
	task.s = nil
	home.Put(task)
	if first == len(s) {
		return -1
	}
	return first
}

// A findTask has threads take blocks in turn, so that none runs far past a match.
type findTask[T Real] struct {
	s       []T
	value   T
	found   []int        // each thread's first match, or len(s)
	horizon atomic.Int64 // some match
}

func (f *findTask[T]) Part(i, parts int) {
	n := len(f.s)
	length := min(elements[T](8*grainBytes), n/parts+1)
	f.found[i] = n
	for lo := i * length; lo < n && int64(lo) < f.horizon.Load(); lo += parts * length {
		if at := find(f.s[lo:min(lo+length, n)], f.value); at >= 0 {
			f.found[i] = lo + at
			f.horizon.Store(int64(lo + at))
			return
		}
	}
}

func find[T Real](s []T, value T) int {
	skipped := 0
	if k := kernel.ArithmeticOf[T](); k != nil {
		if b := bodyOf(s, k.Width, false); b.bytes > 0 {
			skipped = k.Find(kernel.Address(s), b.bytes, kernel.Wrap(value)) / cast.Size[T]()
		}
	}
	if i := slices.Index(s[skipped:], value); i >= 0 {
		return skipped + i
	}
	return -1
}

// MinElement returns the index of the first least element, or −1 if s is empty.
// With a NaN in s it returns some valid index.
func MinElement[T Real](t Threads, s []T) int { return bestElement(t, s, Min[T]{}) }

// MaxElement is [MinElement] for the first greatest element.
func MaxElement[T Real](t Threads, s []T) int { return bestElement(t, s, Max[T]{}) }

// bestElement folds s by blocks, and searches only the first block with the best value.
func bestElement[T Real](t Threads, s []T, op Operator[T]) int {
	if len(s) == 0 {
		return -1
	}
	best := spread[T, candidate[T]](t, len(s), choosing[T]{engineOf(op), s})
	return best.block + max(find(s[best.block:], best.value), 0)
}

// A candidate is the best value of a block, and the index at which the block starts.
type candidate[T Real] struct {
	value T
	block int
}

type choosing[T Real] struct {
	engine[T]
	s []T
}

func (j choosing[T]) Merge(first, second candidate[T]) candidate[T] {
	if j.Combine(first.value, second.value) != first.value {
		return second
	}
	return first
}

func (j choosing[T]) Run(lo, hi int) candidate[T] {
	const blockBytes = 1 << 14
	best := candidate[T]{j.identity, lo}
	for length := elements[T](blockBytes); lo < hi; lo += length {
		best = j.Merge(best, candidate[T]{j.fold(j.identity, j.s[lo:min(lo+length, hi)]), lo})
	}
	return best
}
