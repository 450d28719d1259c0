package quicksort

import (
	"github.com/hpcbench/hpcbench/algos/internal/kernel"
	"github.com/hpcbench/hpcbench/algos/internal/pool"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/cpu/parallel"
)

// Partition32 moves the keys whose rank is below the pivot to the front, on the given
// number of threads, and returns their number. Like [Sort32], it is not generic.
//
//go:noinline
func Partition32(threads int, keys []int32, order Order, pivot int64) int {
	return partition(threads, keys, order, pivot)
}

// Partition64 is [Partition32] for wider keys.
//
//go:noinline
func Partition64(threads int, keys []int64, order Order, pivot int64) int {
	return partition(threads, keys, order, pivot)
}

func partition[B kernel.Bits](threads int, keys []B, order Order, pivot int64) int {
	task, tasks := pool.Borrow[partitionTask[B]]()
	task.keys = keys
	task.order = order
	task.pivot = pivot
	task.threads = pool.Resize(task.threads, threads)
	parallel.Run(threads, task)
	low := task.low
	task.keys = nil
	tasks.Put(task)
	return low
}

// A partitionTask is one partition, outside a sort.
type partitionTask[B kernel.Bits] struct {
	parallel.Waits
	keys    []B
	order   Order
	pivot   int64
	threads []threadState
	low     int // the result
}

func (p *partitionTask[B]) Part(i, n int) {
	s, sorters := pool.Borrow[sorter[B]]()
	defer sorters.Put(s)
	s.steps = kernel.SorterOf[B]()
	s.Order = p.order
	if n == 1 {
		p.low = s.partitionAnyLength(p.keys, p.pivot)
		return
	}
	low := s.partitionTogether(p.keys, p.pivot, &p.Waits, p.threads, i)
	if i == 0 {
		p.low = low
	}
}

// partitionAnyLength is [sorter.partition] for keys that may be too few for its kernel.
func (s *sorter[B]) partitionAnyLength(keys []B, pivot int64) int {
	scratch := cast.Slice[B](s.scratch[:])
	switch {
	case len(keys) > len(scratch):
		return s.partition(keys, pivot)
	case len(keys) >= 2*s.steps.Lanes:
		low := s.steps.Split(kernel.Address(scratch), kernel.Address(keys), len(keys), pivot, s.flip(pivot))
		copy(keys, scratch)
		return low
	}
	sortByNetwork(s.steps, s.Order, keys, keys)
	low := 0
	for _, key := range keys {
		low += kernel.Bit(s.Rank(int64(key)) < pivot)
	}
	return low
}

// A threadState is what one thread shows the others in a joint partition.
type threadState struct {
	low     int              // the keys of its share that are below the pivot
	barrier parallel.Barrier // for a group whose first thread it is
}

// A jointPartition is keys of which each thread of a group partitions one share.
type jointPartition[B kernel.Bits] struct {
	keys  []B
	group []threadState
	low   int // the keys of all shares that are below the pivot
}

// share returns the range of the keys that a thread partitions.
func (p *jointPartition[B]) share(thread int) (lo, hi int) {
	return parallel.Range(len(p.keys), kernel.CacheLine, thread, len(p.group))
}

// misplacedHigh returns the high keys of a partitioned share that lie where low keys belong.
func (p *jointPartition[B]) misplacedHigh(thread int) []B {
	lo, hi := p.share(thread)
	middle := lo + p.group[thread].low
	return p.keys[min(middle, p.low):min(hi, p.low)]
}

// misplacedLow returns the low keys of a partitioned share that lie where high keys belong.
func (p *jointPartition[B]) misplacedLow(thread int) []B {
	lo, _ := p.share(thread)
	middle := lo + p.group[thread].low
	return p.keys[max(lo, p.low):max(middle, p.low)]
}

// partitionTogether is thread i's part in a partition by a whole group, and returns
// the number of keys below the pivot. Each thread partitions its own share. Then
// all swap the keys that lie on the wrong side of the whole.
func (s *sorter[B]) partitionTogether(keys []B, pivot int64, waits *parallel.Waits, group []threadState, i int) int {
	p := jointPartition[B]{keys: keys, group: group}
	barrier := &group[0].barrier
	barrier.Wait(waits, len(group))
	lo, hi := p.share(i)
	group[i].low = s.partition(keys[lo:hi], pivot)
	barrier.Wait(waits, len(group))

	for thread := range group {
		p.low += group[thread].low
	}
	s.swapMisplaced(&p, i)
	barrier.Wait(waits, len(group))
	return p.low
}

// swapMisplaced pairs the misplaced high keys with the misplaced low keys, which are
// as many, and swaps thread i's range of those pairs.
func (s *sorter[B]) swapMisplaced(p *jointPartition[B], i int) {
	threads := len(p.group)
	pairs := 0
	for thread := range threads {
		pairs += len(p.misplacedHigh(thread))
	}
	first, end := parallel.Range(pairs, kernel.CacheLine, i, threads)
	var high, low []B
	var nextHigh, nextLow int
	for at := 0; at < end; {
		for ; len(high) == 0; nextHigh++ {
			high = p.misplacedHigh(nextHigh)
		}
		for ; len(low) == 0; nextLow++ {
			low = p.misplacedLow(nextLow)
		}
		n := min(len(high), len(low), end-at)
		others := min(max(first-at, 0), n) // the pairs that belong to earlier threads
		s.swap(high[others:n], low[others:n])
		high, low = high[n:], low[n:]
		at += n
	}
}

// swap exchanges two runs of equal length, a kibibyte at a time.
func (s *sorter[B]) swap(a, b []B) {
	scratch := cast.Slice[B](s.scratch[:128])
	for len(a) > 0 {
		n := copy(scratch, a)
		copy(a[:n], b)
		copy(b, scratch[:n])
		a, b = a[n:], b[n:]
	}
}
