package quicksort

import (
	"sync"
	"sync/atomic"

	"github.com/hpcbench/hpcbench/algos/internal/kernel"
	"github.com/hpcbench/hpcbench/algos/internal/pool"
	"github.com/hpcbench/hpcbench/internal/cpu/parallel"
)

// Grain is the least number of keys for each thread of a sort.
const Grain = 1 << 15

// leastShared is the least number of keys that repay moving them to another core.
const leastShared = 1 << 12

// piecesEach is the most subranges into which a thread's share is cut for the queue.
// Smaller ones would have many threads wait for its lock.
const piecesEach = 64

// A subrange is keys that are still to be sorted, with what is known of them.
type subrange[B kernel.Bits] struct {
	keys []B
	bounds
}

// A parallelSort is what the threads of one sort share. First the threads partition
// together, until each has a subrange of its own or waits for one. From then on they
// keep some subranges in a queue, for any thread that runs out of work.
type parallelSort[B kernel.Bits] struct {
	parallel.Waits
	all     subrange[B]
	order   Order
	threads []threadState
	least   int // the keys of the smallest subrange that is queued

	_          [kernel.CacheLine]byte // keeps what changes off the lines that threads only read
	queued     atomic.Int32           // len(queue), to read without the lock
	unfinished atomic.Int32           // subranges that are queued or being sorted
	lock       sync.Mutex
	queue      []subrange[B]
}

func sortInParallel[B kernel.Bits](threads int, all subrange[B], order Order) {
	p, sorts := pool.Borrow[parallelSort[B]]()
	p.all = all
	p.order = order
	p.least = max(leastShared, len(all.keys)/threads/piecesEach)
	p.threads = pool.Resize(p.threads, threads)
	p.queue = pool.Resize(p.queue, threads)[:0]
	p.unfinished.Store(int32(threads))
	parallel.Run(threads, p)
	p.all = subrange[B]{}
	sorts.Put(p)
}

func (p *parallelSort[B]) Part(i, n int) {
	s, sorters := pool.Borrow[sorter[B]]()
	s.steps = kernel.SorterOf[B]()
	s.Order = p.order
	s.shared = p
	work := s.divide(p.all, p.threads[:n], i)
	for more := true; more; work, more = p.take() {
		s.sort(work.keys, work.bounds)
		p.unfinished.Add(-1)
	}
	s.shared = nil
	sorters.Put(s)
}

// divide returns the first subrange of thread i of a group, which may be empty. The
// group partitions its keys together, and splits in two as the keys do, again and
// again. It stops at two threads, which would lose in exchanging keys what they gain.
// The first thread of the last group then starts alone.
func (s *sorter[B]) divide(work subrange[B], group []threadState, i int) subrange[B] {
	for len(group) > 2 && len(work.keys) >= len(group)*leastShared && work.least < work.most {
		// Every thread finds the same pivot, before any moves a key.
		pivot := choosePivot(work.keys, s.Order, work.bounds, len(group))
		low := s.partitionTogether(work.keys, pivot, &s.shared.Waits, group, i)
		below, above := work.split(pivot)

		// Each side gets threads in proportion to its keys, and at least one.
		lowThreads := (len(group)*low + len(work.keys)/2) / len(work.keys)
		lowThreads = min(max(lowThreads, 1), len(group)-1)
		if i < lowThreads {
			work = subrange[B]{work.keys[:low], below}
			group = group[:lowThreads]
		} else {
			work = subrange[B]{work.keys[low:], above}
			group = group[lowThreads:]
			i -= lowThreads
		}
	}
	if i > 0 {
		return subrange[B]{}
	}
	return work
}

// offer queues a subrange for any thread, and reports whether it did. It declines a
// small subrange, and any subrange while the queue has one for each other thread.
func (p *parallelSort[B]) offer(work subrange[B]) bool {
	if len(work.keys) < p.least || int(p.queued.Load()) >= len(p.threads)-1 {
		return false
	}
	p.unfinished.Add(1)
	p.lock.Lock()
	defer p.lock.Unlock()
	p.queue = append(p.queue, work)
	p.queued.Add(1)
	return true
}

// take waits for a subrange from the queue. It reports false when the sort is done.
func (p *parallelSort[B]) take() (work subrange[B], ok bool) {
	for i := 0; !ok && p.unfinished.Load() > 0; i++ {
		if p.queued.Load() == 0 {
			p.Pause(i)
			continue
		}
		work, ok = p.pop()
	}
	return work, ok
}

// pop removes the newest subrange from the queue, unless another thread has emptied it.
func (p *parallelSort[B]) pop() (work subrange[B], ok bool) {
	p.lock.Lock()
	defer p.lock.Unlock()
	last := len(p.queue) - 1
	if last < 0 {
		return work, false
	}
	work = p.queue[last]
	p.queue[last] = subrange[B]{}
	p.queue = p.queue[:last]
	p.queued.Add(-1)
	return work, true
}
