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
	operands, parts := mappingOf(dst, src), t.parts(len(src), elements[T](grainBytes))
	task, home := borrow[uniqueTask[T]]()
	task.mapping, task.counts = operands, pool.Resize(task.counts, parts-1)
	clear(task.counts)
	parallel.Run(parts, task)
	kept := task.kept
	task.mapping = mapping[T]{}
	home.Put(task)
	return kept
}

// A uniqueTask gives each thread a share of the source. First they count together
// what each share but the last will keep, to learn where to write.
type uniqueTask[T Real] struct {
	parallel.Waits
	mapping[T]
	counts  []atomic.Int64
	counted parallel.Barrier
	kept    int
}

// siftBytes is how much is sifted at a time: so little that the stores of one
// block overlap with the loads of the next.
const siftBytes = 4096

func (u *uniqueTask[T]) Part(i, parts int) {
	memory, home := borrow[[(siftBytes + kernel.CacheLine) / 8]uint64]()
	defer home.Put(memory)
	buffer := cast.Slice[T](memory[:])
	for j := range u.counts {
		start, end := parallel.Range(len(u.src), kernel.CacheLine, j, parts)
		lo, hi := parallel.Range(end-start, kernel.CacheLine, i, parts)
		u.counts[j].Add(int64(u.count(buffer, start+lo, start+hi)))
	}
	u.counted.Wait(&u.Waits, parts)
	at := 0
	for j := range i {
		at += int(u.counts[j].Load())
	}
	lo, hi := parallel.Range(len(u.src), kernel.CacheLine, i, parts)
	if at = u.write(buffer, at, lo, hi); i == parts-1 {
		u.kept = at
	}
}

func (u *uniqueTask[T]) count(buffer []T, lo, hi int) (kept int) {
	for block := elements[T](siftBytes); lo < hi; lo += block {
		kept += u.sift(buffer, lo, min(lo+block, hi))
	}
	return kept
}

// write puts what a range keeps at an index of dst, and returns the index after it.
func (u *uniqueTask[T]) write(buffer []T, at, lo, hi int) int {
	held := 0
	for block := elements[T](siftBytes); lo < hi; lo += block {
		held += u.sift(buffer[held:], lo, min(lo+block, hi))
		dst := u.dst[at : at+held]
		if u.stream { // what does not fill a cache line waits
			dst = dst[:bodyOf(dst, kernel.CacheLine, true).hi]
			streamCopy(dst, buffer[:len(dst)], kernel.Address(u.src[min(lo+2*block, hi-1):]))
		} else {
			copy(dst, buffer)
		}
		at, held = at+len(dst), copy(buffer, buffer[len(dst):held])
	}
	fence(u.stream)
	return at + copy(u.dst[at:], buffer[:held])
}

// sift copies the elements of src[lo:hi] that start a run, and returns their number.
func (u *uniqueTask[T]) sift(buffer []T, lo, hi int) (kept int) {
	if lo == 0 {
		buffer[0], kept, lo = u.src[0], 1, 1
	}
	if k := kernel.ArithmeticOf[T](); k != nil && k.Unique != nil {
		if b := bodyOf(u.src[lo:hi], k.Width, false); b.bytes > 0 {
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
