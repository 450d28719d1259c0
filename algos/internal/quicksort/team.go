package quicksort

import (
	"sync"
	"sync/atomic"

	"github.com/hpcbench/hpcbench/algos/internal/kernel"
	"github.com/hpcbench/hpcbench/algos/internal/pool"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/cpu/parallel"
)

// Grain is the least number of keys for each thread of a sort.
const Grain = 1 << 15

// leastOffer is the number of keys that repay moving them to another core.
const leastOffer = 1 << 12

type task[B kernel.Bits] struct {
	keys []B
	bounds
}

// A team is the threads of one sort. They partition together until each has a
// range, or shares one. From then on they keep a task on offer for whoever runs out.
type team[B kernel.Bits] struct {
	parallel.Waits
	all     task[B]
	order   Order
	members []member

	offered    atomic.Int32 // len(offers), to read without the lock
	unfinished atomic.Int32 // threads at work, and offers
	lock       sync.Mutex
	offers     []task[B]
}

// A member is what one thread shares in a joint partition.
type member struct {
	low     int              // keys below the pivot in its share
	barrier parallel.Barrier // of the group that it leads
	_       [48]byte         // a cache line to itself
}

func sortTogether[B kernel.Bits](threads int, all task[B], order Order) {
	t, home := pool.Borrow[team[B]]()
	t.all, t.order, t.members = all, order, pool.Resize(t.members, threads)
	t.offers = pool.Resize(t.offers, threads)[:0]
	t.unfinished.Store(int32(threads))
	parallel.Run(threads, t)
	t.all = task[B]{}
	home.Put(t)
}

func (t *team[B]) Part(i, n int) {
	s, home := pool.Borrow[sorter[B]]()
	s.steps, s.Order, s.team = kernel.SorterOf[B](), t.order, t
	for work, ok := s.divide(t.all, t.members[:n], i), true; ok; work, ok = t.take() {
		s.sort(work.keys, work.bounds)
		t.unfinished.Add(-1)
	}
	s.team = nil
	home.Put(s)
}

// divide has a group partition a task together and part in two, again and again,
// and returns the share of its member i, which may be empty. Two threads would
// lose in the exchange what they gain, so one of them starts alone.
func (s *sorter[B]) divide(work task[B], group []member, i int) task[B] {
	for len(group) > 2 && len(work.keys) >= len(group)*leastOffer && work.least < work.most {
		// Every member finds the same pivot, before any moves a key.
		pivot := choosePivot(work.keys, s.Order, work.bounds)
		low := s.partitionTogether(work.keys, pivot, group, i)
		below, above := work.split(pivot)
		first := (len(group)*low + len(work.keys)/2) / len(work.keys)
		switch first = min(max(first, 1), len(group)-1); {
		case i < first:
			work, group = task[B]{work.keys[:low], below}, group[:first]
		default:
			work, group, i = task[B]{work.keys[low:], above}, group[first:], i-first
		}
	}
	if i > 0 {
		return task[B]{}
	}
	return work
}

// partitionTogether has each member partition its share of the keys, and then
// exchange its share of those that lie on the wrong side of the whole.
func (s *sorter[B]) partitionTogether(keys []B, pivot int64, group []member, i int) int {
	n, barrier := len(group), &group[0].barrier
	share := func(j int) (lo, hi int) { return parallel.Range(len(keys), 64, j, n) }
	barrier.Wait(&s.team.Waits, n)
	lo, hi := share(i)
	group[i].low = s.partition(keys[lo:hi], pivot)
	barrier.Wait(&s.team.Waits, n)

	low := 0
	for j := range group {
		low += group[j].low
	}
	strayHigh := func(j int) []B { lo, hi := share(j); return keys[min(lo+group[j].low, low):min(hi, low)] }
	strayLow := func(j int) []B { lo, _ := share(j); return keys[max(lo, low):max(lo+group[j].low, low)] }
	var a, b []B
	for nextA, nextB := 0, 0; ; {
		for ; len(a) == 0 && nextA < n; nextA++ {
			a = strayHigh(nextA)
		}
		for ; len(b) == 0 && nextB < n; nextB++ {
			b = strayLow(nextB)
		}
		common := min(len(a), len(b))
		if common == 0 {
			break
		}
		lo, hi := parallel.Range(common, 64, i, n)
		s.exchange(a[lo:hi], b[lo:hi])
		a, b = a[common:], b[common:]
	}
	barrier.Wait(&s.team.Waits, n)
	return low
}

func (s *sorter[B]) exchange(a, b []B) {
	scratch := cast.Slice[B](s.scratch[:128])
	for len(a) > 0 {
		n := copy(scratch, a)
		copy(a[:n], b)
		copy(b, scratch[:n])
		a, b = a[n:], b[n:]
	}
}

// offer leaves a task to any thread, unless it is small or enough are on offer.
func (t *team[B]) offer(work task[B]) bool {
	if len(work.keys) < leastOffer || int(t.offered.Load()) >= len(t.members)-1 {
		return false
	}
	t.unfinished.Add(1)
	t.lock.Lock()
	defer t.lock.Unlock()
	t.offers = append(t.offers, work)
	t.offered.Add(1)
	return true
}

// take waits for an offer, and reports false when the sort is done.
func (t *team[B]) take() (work task[B], ok bool) {
	for i := 0; !ok && t.unfinished.Load() > 0; i++ {
		if t.offered.Load() == 0 {
			t.Pause(i)
			continue
		}
		t.lock.Lock()
		if last := len(t.offers) - 1; last >= 0 {
			work, ok = t.offers[last], true
			t.offers[last], t.offers = task[B]{}, t.offers[:last]
			t.offered.Add(-1)
		}
		t.lock.Unlock()
	}
	return work, ok
}
