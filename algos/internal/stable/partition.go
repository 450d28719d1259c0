package stable

import (
	"github.com/hpcbench/hpcbench/algos/internal/kernel"
	"github.com/hpcbench/hpcbench/algos/internal/pool"
	"github.com/hpcbench/hpcbench/algos/internal/quicksort"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/cpu/parallel"
)

// Partition moves the pairs whose key is below the pivot to the front, keeps the order
// within each side, and returns the number at the front. The pivot is the bits of a key,
// sign-extended. The other arguments are those of [Sort].
//
//go:noinline
func Partition(threads, n int, keys, values []int32, order quicksort.Order, pivot int64) int {
	narrowKeys := len(keys) == n
	narrowValues := len(values) == n
	switch {
	case narrowKeys && narrowValues:
		return partition(threads, keys, values, order, pivot)
	case narrowKeys:
		return partition(threads, keys, cast.Slice[int64](values), order, pivot)
	case narrowValues:
		return partition(threads, cast.Slice[int64](keys), values, order, pivot)
	default:
		return partition(threads, cast.Slice[int64](keys), cast.Slice[int64](values), order, pivot)
	}
}

// A partitionTask has each thread copy its range of the pairs and count the low ones.
// Once all have counted, each thread knows where to write its pairs of either side.
type partitionTask[K, V kernel.Bits] struct {
	parallel.Waits
	keys    []K
	values  []V
	copies  []pair[K, V]
	order   quicksort.Order
	pivot   int64 // a rank
	lows    []int // the pairs below the pivot in each thread's range
	counted parallel.Barrier
}

func partition[K, V kernel.Bits](threads int, keys []K, values []V, order quicksort.Order, pivot int64) int {
	// A sort often follows a partition, so the copies go in the memory that a sort keeps.
	sort, sorts := pool.Borrow[parallelSort[K, V]]()
	sort.pairs = resize(sort.pairs, len(keys))
	task, tasks := pool.Borrow[partitionTask[K, V]]()
	task.keys = keys
	task.values = values
	task.copies = sort.pairs
	task.order = order
	task.pivot = rank(order, pivot)
	task.lows = pool.Resize(task.lows, threads)
	parallel.Run(threads, task)
	low := sum(task.lows)
	*task = partitionTask[K, V]{lows: task.lows}
	tasks.Put(task)
	pool.Share(sorts, sort)
	return low
}

func (p *partitionTask[K, V]) Part(i, threads int) {
	lo, hi := parallel.Range(len(p.keys), kernel.CacheLine, i, threads)
	p.lows[i] = zipAndCount(p.copies[lo:hi], p.keys[lo:hi], p.values[lo:hi], p.order, p.pivot)
	p.counted.Wait(&p.Waits, threads)
	lowBefore := sum(p.lows[:i])
	highBefore := lo - lowBefore
	distribute(p.keys, p.values, p.copies[lo:hi], p.order, p.pivot, lowBefore, sum(p.lows)+highBefore)
}

func sum(counts []int) (total int) {
	for _, count := range counts {
		total += count
	}
	return total
}

// zipAndCount is zip, and returns the number of keys whose rank is below the pivot.
//
//go:noinline
func zipAndCount[K, V kernel.Bits](pairs []pair[K, V], keys []K, values []V, o quicksort.Order, pivot int64) (low int) {
	keys, values = keys[:len(pairs)], values[:len(pairs)]
	for i, key := range keys {
		pairs[i] = pair[K, V]{key, values[i]}
		low += kernel.Bit(rank(o, int64(key)) < pivot)
	}
	return low
}

// distribute writes the pairs below the pivot from index low on, and the others from
// index high on. It has no branch that depends on the keys.
//
//go:noinline
func distribute[K, V kernel.Bits](keys []K, values []V, pairs []pair[K, V], o quicksort.Order, pivot int64, low, high int) {
	values = values[:len(keys)]
	for _, p := range pairs {
		isLow := kernel.Bit(rank(o, int64(p.key)) < pivot)
		at := high + (low-high)&-isLow
		keys[at] = p.key
		values[at] = p.value
		low += isLow
		high += 1 - isLow
	}
}
