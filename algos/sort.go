package algos

import (
	"github.com/hpcbench/hpcbench/algos/internal/quicksort"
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
