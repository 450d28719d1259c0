package algos

import (
	"github.com/hpcbench/hpcbench/algos/internal/quicksort"
	"github.com/hpcbench/hpcbench/algos/internal/stable"
	"github.com/hpcbench/hpcbench/internal/cast"
)

// Sort puts keys in ascending order, in place. It takes O(n log n) time on any
// input, and memory that does not grow with n.
//
// Floats take IEEE 754's total order: NaNs whose sign bit is set, −∞ … −0,
// +0 … +∞, and the other NaNs. Every bit pattern is preserved.
func Sort[K Key](t Threads, keys []K) {
	threads := t.parts(len(keys), quicksort.Grain)
	if cast.Size[K]() == 4 {
		quicksort.Sort32(threads, cast.Slice[int32](keys), orderOf[K]())
	} else {
		quicksort.Sort64(threads, cast.Slice[int64](keys), orderOf[K]())
	}
}

// SortPairs sorts keys as [Sort] does and moves each value with its key. It is
// stable: pairs with equal keys keep their order, and here −0 equals +0.
//
// It takes O(n log n) time on any input. It borrows 16 bytes for each pair, or 24
// if keys or values have 64 bits, which the garbage collector takes back in time.
func SortPairs[K, V Key](t Threads, keys []K, values []V) {
	checkLength("values", len(values), len(keys))
	threads := t.parts(len(keys), stable.Grain)
	stable.Sort(threads, len(keys), cast.Slice[int32](keys), cast.Slice[int32](values), orderOf[K]())
}

// orderOf returns the masks that make keys of type K compare as signed integers.
func orderOf[K Key]() quicksort.Order {
	sign := int64(-1) << (8*cast.Size[K]() - 1)
	switch {
	case isFloat[K]():
		return quicksort.Order{Negative: ^sign}
	case isSigned[K]():
		return quicksort.Order{}
	}
	return quicksort.Order{Sign: sign}
}
