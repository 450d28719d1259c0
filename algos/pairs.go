package algos

import (
	"github.com/hpcbench/hpcbench/algos/internal/stable"
	"github.com/hpcbench/hpcbench/internal/cast"
)

// SortPairs sorts keys as [Sort] does and moves each value with its key. It is
// stable: pairs with equal keys keep their order, and here −0 equals +0.
//
// It takes O(n log n) time on any input. It borrows 16 bytes for each pair, or 24
// if keys or values have 64 bits, which the garbage collector takes back in time.
func SortPairs[K, V Key](t Threads, keys []K, values []V) {
	sameLength(len(keys), len(values))
	stable.Sort(t.parts(len(keys), stable.Grain), len(keys), cast.Slice[int32](keys), cast.Slice[int32](values), orderOf[K]())
}
