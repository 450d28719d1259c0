package algos

import (
	"github.com/hpcbench/hpcbench/algos/internal/quicksort"
	"github.com/hpcbench/hpcbench/algos/internal/stable"
	"github.com/hpcbench/hpcbench/internal/cast"
)

// Partition moves the keys that are below the pivot, in the order of [Sort], to the
// front, and returns their number. It works in place, and keeps no order within a side.
func Partition[K Key](t Threads, keys []K, pivot K) int {
	threads := t.parts(len(keys), quicksort.Grain)
	order := orderOf[K]()
	rank := order.Rank(signExtended(pivot))
	if cast.Size[K]() == 4 {
		return quicksort.Partition32(threads, cast.Slice[int32](keys), order, rank)
	}
	return quicksort.Partition64(threads, cast.Slice[int64](keys), order, rank)
}

// PartitionPairs is [Partition] in the order of [SortPairs], and moves each value with
// its key. It is stable: the pairs of each side keep their order. It borrows part of
// the memory that SortPairs does.
func PartitionPairs[K, V Key](t Threads, keys []K, values []V, pivot K) int {
	checkLength("values", len(values), len(keys))
	threads := t.parts(len(keys), stable.Grain)
	return stable.Partition(threads, len(keys), cast.Slice[int32](keys), cast.Slice[int32](values), orderOf[K](), signExtended(pivot))
}

// signExtended returns the bits of a key, extended to 64 by their top bit.
func signExtended[K Key](key K) int64 {
	if cast.Size[K]() == 4 {
		return int64(cast.Slice[int32]([]K{key})[0])
	}
	return cast.Slice[int64]([]K{key})[0]
}
