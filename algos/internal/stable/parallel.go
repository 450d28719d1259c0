package stable

import (
	"slices"

	"github.com/hpcbench/hpcbench/algos/internal/kernel"
	"github.com/hpcbench/hpcbench/algos/internal/pool"
	"github.com/hpcbench/hpcbench/algos/internal/quicksort"
	"github.com/hpcbench/hpcbench/internal/cpu/parallel"
)

// A parallelSort sorts a table, in steps that its threads share.
type parallelSort[K, V kernel.Bits] struct {
	table[K, V]
	step     step
	shares   []span              // one for each thread
	unsorted []bool              // whether a share has a key that is less than the one before it
	longRuns []span              // of pairs that share a code, and that all threads sort again
	inner    *parallelSort[K, V] // sorts those runs
}

// A span is the pairs from lo up to hi.
type span struct{ lo, hi int }

type step int

const (
	encodeStep step = iota
	fetchStep
	checkStep
	collisionStep
)

func (t *parallelSort[K, V]) sort(threads int) {
	t.shares = pool.Resize(t.shares, threads)
	t.unsorted = pool.Resize(t.unsorted, threads)
	for i := range t.shares {
		t.shares[i].lo, t.shares[i].hi = parallel.Range(len(t.keys), kernel.CacheLine, i, threads)
	}
	t.run(encodeStep)
	quicksort.Sort64(threads, t.words, quicksort.Order{})
	t.run(fetchStep)
	if t.exact() {
		return
	}
	t.run(checkStep)
	if !slices.Contains(t.unsorted, true) {
		return
	}
	t.shareRuns()
	t.run(collisionStep)
	for _, run := range t.longRuns {
		t.sortTogether(run, threads)
	}
}

// shareRuns moves the ends of the shares out of the runs of equal codes. A short run goes
// to one thread. A long one would keep the others waiting, so it goes to longRuns.
func (t *parallelSort[K, V]) shareRuns() {
	t.longRuns = t.longRuns[:0]
	long := max(2*Grain, len(t.keys)/len(t.shares)/2)
	for i := 1; i < len(t.shares); i++ {
		before, share := &t.shares[i-1], &t.shares[i]
		run := t.runAt(share.lo)
		before.hi = max(run.lo, before.lo)
		share.lo = run.lo
		if run.hi-run.lo >= long {
			share.lo = run.hi
			share.hi = max(share.hi, run.hi)
			t.longRuns = append(t.longRuns, run)
		}
	}
	t.longRuns = slices.Compact(t.longRuns)
}

// runAt returns the pairs that have the same code as pair i.
func (t *parallelSort[K, V]) runAt(i int) span {
	lo, _ := slices.BinarySearch(t.words, t.words[i]&^t.indexMask)
	hi, found := slices.BinarySearch(t.words, t.words[i]|t.indexMask)
	return span{lo, hi + kernel.Bit(found)}
}

// sortTogether is [table.sortRun] on up to so many threads.
func (t *parallelSort[K, V]) sortTogether(run span, threads int) {
	if t.inner == nil {
		t.inner = new(parallelSort[K, V])
	}
	t.inner.table = t.part(run.lo, run.hi)
	t.inner.sort(min(threads, (run.hi-run.lo)/Grain))
	t.inner.table = table[K, V]{}
}

func (t *parallelSort[K, V]) run(s step) {
	t.step = s
	parallel.Run(len(t.shares), t)
}

func (t *parallelSort[K, V]) Part(i, _ int) {
	lo, hi := t.shares[i].lo, t.shares[i].hi
	switch t.step {
	case encodeStep:
		t.encodeAndSave(lo, hi)
	case fetchStep:
		t.fetch(lo, hi)
	case checkStep:
		keys := t.keys[max(lo-1, 0):hi]
		t.unsorted[i] = sortedPrefix(keys, t.Order) < len(keys)
	case collisionStep:
		t.sortCollisions(lo, hi)
	}
}
