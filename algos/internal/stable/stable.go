// Package stable sorts pairs by key, and keeps those with equal keys in order.
//
// Each pair becomes a word of 64 bits: a code that rises with its key, above its
// index. A quicksort orders the words, and the pairs follow their indices. Where
// unequal keys have shared a code, their run is sorted again in the same way,
// with a code that is finer there.
package stable

import (
	"github.com/hpcbench/hpcbench/algos/internal/kernel"
	"github.com/hpcbench/hpcbench/algos/internal/pool"
	"github.com/hpcbench/hpcbench/algos/internal/quicksort"
	"github.com/hpcbench/hpcbench/internal/cast"
)

// Grain is the least number of pairs for each thread.
const Grain = 1 << 14

// Sort sorts n pairs on the given number of threads. A key or a value of 64 bits
// takes two elements of its slice. Like [quicksort.Sort32], it is not generic.
//
//go:noinline
func Sort(threads, n int, keys, values []int32, order quicksort.Order) {
	narrowKeys := len(keys) == n
	narrowValues := len(values) == n
	switch {
	case narrowKeys && narrowValues:
		sort(threads, keys, values, order)
	case narrowKeys:
		sort(threads, keys, cast.Slice[int64](values), order)
	case narrowValues:
		sort(threads, cast.Slice[int64](keys), values, order)
	default:
		sort(threads, cast.Slice[int64](keys), cast.Slice[int64](values), order)
	}
}

// A table is pairs to sort, and the room to do it in.
type table[K, V kernel.Bits] struct {
	keys   []K
	values []V
	words  []int64
	pairs  []pair[K, V]
	coder
}

func sort[K, V kernel.Bits](threads int, keys []K, values []V, order quicksort.Order) {
	if len(keys) <= fewPairs {
		insertionSort(keys, values, order)
		return
	}
	t, sorts := pool.Borrow[parallelSort[K, V]]()
	t.table = table[K, V]{
		keys:   keys,
		values: values,
		words:  resize(t.words, len(keys)),
		pairs:  resize(t.pairs, len(keys)),
		coder:  coderOf(keys, order),
	}
	t.sort(threads)
	t.keys, t.values = nil, nil
	pool.Share(sorts, t)
}

// resize is [pool.Resize] on huge pages, without which most fetches miss the TLB.
func resize[T any](s []T, n int) []T {
	if cap(s) < n {
		s = make([]T, n)
		preferHugePages(cast.Slice[byte](s))
	}
	return s[:n]
}

// encodeAndSave makes the words of a range, and copies its pairs.
func (t *table[K, V]) encodeAndSave(lo, hi int) {
	const block = 1024 // keys that are read twice from the L1 cache
	for ; lo < hi; lo += block {
		end := min(lo+block, hi)
		zip(t.pairs[lo:end], t.keys[lo:end], t.values[lo:end])
		encode(t.coder, t.words[lo:end], t.keys[lo:end], lo)
	}
}

// fetch brings the pairs of a range of sorted words to their places.
func (t *table[K, V]) fetch(lo, hi int) {
	if steps := kernel.SorterOf[K](); steps.Fetch[0] != nil && hi-lo > steps.FetchAhead {
		n := hi - lo - steps.FetchAhead
		steps.Fetch[cast.Size[V]()/8](kernel.Address(t.keys[lo:]), kernel.Address(t.values[lo:]),
			kernel.Address(t.pairs), kernel.Address(t.words[lo:]), n, t.indexMask)
		lo += n
	}
	fetch(t.keys[lo:hi], t.values[lo:hi], t.pairs, t.words[lo:hi], t.indexMask)
}

// exact reports whether only equal keys share a code.
func (t *table[K, V]) exact() bool { return cast.Size[K]() == 4 && t.indexMask>>32 == 0 }

// sortCollisions sorts each run of pairs that share a code and are out of order. The
// range must not begin or end inside such a run.
func (t *table[K, V]) sortCollisions(lo, hi int) {
	for {
		i := lo + sortedPrefix(t.keys[lo:hi], t.Order)
		if i == hi {
			return
		}
		start, end := i, i
		for start > lo && t.sameCode(t.words[start-1], t.words[i]) {
			start--
		}
		for end < hi && t.sameCode(t.words[end], t.words[i]) {
			end++
		}
		t.sortRun(start, end)
		lo = end
	}
}

// part returns the table of a range, with a code of its own.
func (t *table[K, V]) part(lo, hi int) table[K, V] {
	keys := t.keys[lo:hi]
	return table[K, V]{keys, t.values[lo:hi], t.words[lo:hi], t.pairs[lo:hi], coderOf(keys, t.Order)}
}

// sortRun sorts a range on one thread.
func (t *table[K, V]) sortRun(lo, hi int) {
	n := hi - lo
	if n <= fewPairs {
		insertionSort(t.keys[lo:hi], t.values[lo:hi], t.Order)
		return
	}
	run := t.part(lo, hi)
	run.encodeAndSave(0, n)
	quicksort.Sort64(1, run.words, quicksort.Order{})
	run.fetch(0, n)
	if !run.exact() {
		run.sortCollisions(0, n)
	}
}
