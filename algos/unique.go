package algos

import (
	"sync/atomic"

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
	task.counts = pool.Resize(task.counts, parts-1)
	clear(task.counts)
	parallel.Run(parts, task)
	kept := task.kept
	task.mapping = mapping[T]{}
	tasks.Put(task)
	return kept
}

// A uniqueTask gives each thread a share of the source. To learn where each must
// write, the threads first count together what every share but the last will keep.
type uniqueTask[T Real] struct {
	parallel.Waits
	mapping[T]
	counts  []atomic.Int64 // the elements that each share keeps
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
	for share := range u.counts {
		start, end := parallel.Range(len(u.src), kernel.CacheLine, share, parts)
		lo, hi := parallel.Range(end-start, kernel.CacheLine, i, parts)
		u.counts[share].Add(int64(u.count(buffer, start+lo, start+hi)))
	}
	u.counted.Wait(&u.Waits, parts)

	at := 0
	for share := range i {
		at += int(u.counts[share].Load())
	}
	lo, hi := parallel.Range(len(u.src), kernel.CacheLine, i, parts)
	end := u.write(buffer, at, lo, hi)
	if i == parts-1 {
		u.kept = end
	}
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
	previous := u.src[lo-1]
	for _, x := range u.src[lo:hi] {
		buffer[kept] = x
		kept += kernel.Bit(x != previous)
		previous = x
	}
	return kept
}
