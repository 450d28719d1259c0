package quicksort

import (
	"github.com/hpcbench/hpcbench/algos/internal/kernel"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/cpu/parallel"
)

// A threadState is what one thread shows the others in a joint partition.
type threadState struct {
	low     int              // the keys of its share that are below the pivot
	barrier parallel.Barrier // for a group whose first thread it is
	_       [48]byte         // gives it a cache line to itself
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
func (s *sorter[B]) partitionTogether(keys []B, pivot int64, group []threadState, i int) int {
	p := jointPartition[B]{keys: keys, group: group}
	barrier := &group[0].barrier
	barrier.Wait(&s.shared.Waits, len(group))
	lo, hi := p.share(i)
	group[i].low = s.partition(keys[lo:hi], pivot)
	barrier.Wait(&s.shared.Waits, len(group))

	for thread := range group {
		p.low += group[thread].low
	}
	s.swapMisplaced(&p, i)
	barrier.Wait(&s.shared.Waits, len(group))
	return p.low
}

// swapMisplaced pairs the misplaced high keys with the misplaced low keys, which are
// as many, and swaps thread i's part of each pair of runs.
func (s *sorter[B]) swapMisplaced(p *jointPartition[B], i int) {
	threads := len(p.group)
	var high, low []B
	var nextHigh, nextLow int
	for {
		for ; len(high) == 0 && nextHigh < threads; nextHigh++ {
			high = p.misplacedHigh(nextHigh)
		}
		for ; len(low) == 0 && nextLow < threads; nextLow++ {
			low = p.misplacedLow(nextLow)
		}
		n := min(len(high), len(low))
		if n == 0 {
			return
		}
		lo, hi := parallel.Range(n, kernel.CacheLine, i, threads)
		s.swap(high[lo:hi], low[lo:hi])
		high, low = high[n:], low[n:]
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
