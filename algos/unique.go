package algos

import (
	"github.com/hpcbench/hpcbench/algos/internal/kernel"
	"github.com/hpcbench/hpcbench/algos/internal/pool"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/cpu/parallel"
)

// Unique copies the first element of each run of equal ones to the front of dst,
// which is as long as src, and returns their number. It leaves the rest of dst alone.
func Unique[T Real](t Threads, dst, src []T) int {
	operands := newMapping(dst, src)
	parts := t.parts(len(src), elementsIn[T](grainBytes))
	task, tasks := pool.Borrow[uniqueTask[T]]()
	task.mapping = operands
	task.counts = pool.Resize(task.counts, parts)
	parallel.Run(parts, task)
	kept := task.kept
	task.mapping = mapping[T]{}
	tasks.Put(task)
	return kept
}

// A uniqueTask gives each thread a share of the source. To learn where each must
// write, each first counts what its share will keep. No share follows the last, so
// its thread counts half of the share before it.
type uniqueTask[T Real] struct {
	parallel.Waits
	mapping[T]
	counts  []int // the elements that each thread has counted
	counted parallel.Barrier
	kept    int // in all shares
}

// compactBytes is how much of the source is compacted at a time. It is so little
// that the stores of one block overlap with the loads of the next.
const compactBytes = 4096

// A compactBuffer holds a block, and less than a cache line from the block before.
type compactBuffer [(compactBytes + kernel.CacheLine) / 8]uint64

func (u *uniqueTask[T]) Part(i, parts int) {
	memory, buffers := pool.Borrow[compactBuffer]()
	defer buffers.Put(memory)
	buffer := cast.Slice[T](memory[:])
	at := 0
	if parts > 1 {
		at = u.countBefore(buffer, i, parts)
	}
	lo, hi := parallel.Range(len(u.src), kernel.CacheLine, i, parts)
	end := u.write(buffer, at, lo, hi)
	if i == parts-1 {
		u.kept = end
	}
}

// countBefore does thread i's part of the counting, and returns what the shares before its own keep.
func (u *uniqueTask[T]) countBefore(buffer []T, i, parts int) int {
	lo, hi := parallel.Range(len(u.src), kernel.CacheLine, min(i, parts-2), parts)
	before := u.counts[:i]
	switch i {
	case parts - 2:
		hi = (lo + hi) / 2
	case parts - 1:
		lo = (lo + hi) / 2
		before = u.counts
	}
	u.counts[i] = u.count(buffer, lo, hi)
	u.counted.Wait(&u.Waits, parts)
	kept := 0
	for _, count := range before {
		kept += count
	}
	return kept
}

// count returns the number of elements that src[lo:hi] keeps.
func (u *uniqueTask[T]) count(buffer []T, lo, hi int) int {
	block := elementsIn[T](compactBytes)
	kept := 0
	for ; lo < hi; lo += block {
		kept += u.compact(buffer, lo, min(lo+block, hi))
	}
	return kept
}

// write puts what src[lo:hi] keeps in dst, from index at on. It returns the index
// after the last element that it wrote.
func (u *uniqueTask[T]) write(buffer []T, at, lo, hi int) int {
	block := elementsIn[T](compactBytes)
	buffered := 0
	for ; lo < hi; lo += block {
		buffered += u.compact(buffer[buffered:], lo, min(lo+block, hi))
		dst := u.dst[at : at+buffered]
		if u.stream {
			// Elements that do not fill a cache line wait in the buffer for the next block.
			dst = dst[:bodyOf(dst, kernel.CacheLine, true).hi]
			streamCopy(dst, buffer[:len(dst)], kernel.Address(u.src[min(lo+2*block, hi-1):]))
		} else {
			copy(dst, buffer)
		}
		at += len(dst)
		buffered = copy(buffer, buffer[len(dst):buffered])
	}
	fence(u.stream)
	copy(u.dst[at:], buffer[:buffered])
	return at + buffered
}

// compact copies the elements of src[lo:hi] that start a run to the buffer, and
// returns their number.
func (u *uniqueTask[T]) compact(buffer []T, lo, hi int) int {
	kept := 0
	if lo == 0 {
		buffer[0] = u.src[0]
		kept++
		lo++
	}
	if k := kernel.ArithmeticOf[T](); k != nil && k.Unique != nil {
		b := bodyOf(u.src[lo:hi], k.Width, false)
		if b.bytes > 0 {
			kept += k.Unique(kernel.Address(buffer[kept:]), kernel.Address(u.src[lo:]), b.bytes)
			lo += b.hi
		}
	}
	return kept + compactLoop(buffer[kept:], u.src[lo:hi], u.src[lo-1])
}

// compactLoop is compact in plain Go. It compiles to no branch that depends on the elements.
//
//go:noinline
func compactLoop[T Real](dst, src []T, previous T) (kept int) {
	for _, x := range src {
		dst[kept] = x
		step := 0
		if x != previous {
			step = 1
		}
		kept += step
		previous = x
	}
	return kept
}
