package array_test

import (
	"cmp"
	"math"
	"slices"
	"unsafe"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/sort"
)

func stable[K array.Key](keys []K, values []uint32) { algos.SortPairs(1, keys, values) }

func sortBy[K array.Key, R cmp.Ordered](rank func(K) R) func([]K) {
	return func(keys []K) { slices.SortFunc(keys, func(a, b K) int { return cmp.Compare(rank(a), rank(b)) }) }
}

var sortMutants = []mutant{
	{"doubles compared as floats", "ascending order", sort.Keys(mine, sortBy(func(k float64) float32 { return float32(k) }))},
	{"lowest byte ignored", "ascending order", sort.Keys(mine, sortBy(func(k uint64) uint64 { return k >> 8 }))},
	{"least integer negated", "ascending order", sort.Keys(mine, sortBy(func(k int64) int64 {
		if k == math.MinInt64 {
			return math.MaxInt64
		}
		return k
	}))},
	{"denormals compare as zero", "ascending order", sort.Keys(mine, sortBy(func(k float32) float32 {
		if -0x1p-126 < k && k < 0x1p-126 {
			return 0
		}
		return k
	}))},
	{"test for order skips the last key", "ascending order", sort.Keys(mine, func(keys []uint32) {
		if len(keys) < 100 || !slices.IsSorted(keys[:len(keys)-1]) {
			algos.Sort(1, keys)
		}
	})},
	{"one size of network", "ascending order", sort.Keys(mine, func(keys []int32) {
		algos.Sort(1, keys)
		if len(keys) == 47 {
			keys[45], keys[46] = keys[46], keys[45]
		}
	})},
	{"tail of the last merge above 2^20", "ascending order", sort.Keys(mine, func(keys []uint64) {
		algos.Sort(1, keys[:min(len(keys), 1<<20)])
	})},
	{"sign of zero lost", "same elements", sort.Keys(mine, func(keys []float64) {
		algos.Sort(1, keys)
		for i, k := range keys {
			if k == 0 {
				keys[i] = 0
			}
		}
	})},
	{"padded with the greatest finite float", "same elements", sort.Keys(mine, func(keys []float32) {
		padded := append(slices.Clone(keys), slices.Repeat([]float32{math.MaxFloat32}, -len(keys)&7)...)
		algos.Sort(1, padded)
		copy(keys, padded)
	})},
	{"count of equal keys has 16 bits", "same elements", sort.Keys(mine, func(keys []int64) {
		algos.Sort(1, keys)
		if len(keys) > 1<<16 && keys[0] == keys[1<<16] {
			keys[1<<16] = 0
		}
	})},
	{"misaligned head left out", "ascending order", sort.Keys(mine, func(keys []float64) {
		if misaligned(keys) && len(keys) > 64 {
			keys = keys[1:]
		}
		algos.Sort(1, keys)
	})},
	{"store past the end", "guard zones", sort.Keys(mine, func(keys []uint32) {
		algos.Sort(1, keys)
		if len(keys)%16 == 15 && len(keys) > 1000 {
			unsafe.Slice(&keys[0], len(keys)+1)[len(keys)] = math.MaxUint32
		}
	})},
	{"merge of large halves takes ties from the right", "stable order", sort.Pairs(mine, func(keys []uint32, values []uint32) {
		if n := len(keys); n > 1<<17 {
			copy(keys, slices.Concat(keys[n/2:], keys[:n/2]))
			copy(values, slices.Concat(values[n/2:], values[:n/2]))
		}
		stable(keys, values)
	})},
	{"descending input reversed", "stable order", sort.Pairs(mine, func(keys []int64, values []uint32) {
		if len(keys) > 32 && slices.IsSortedFunc(keys, func(a, b int64) int { return cmp.Compare(b, a) }) {
			slices.Reverse(keys)
			slices.Reverse(values)
		}
		stable(keys, values)
	})},
	{"ties broken by value", "stable order", sort.Pairs(mine, func(keys []float64, values []uint32) {
		stable(keys, values)
		for lo, hi := 0, 0; lo < len(keys); lo = hi {
			for hi < len(keys) && keys[hi] == keys[lo] {
				hi++
			}
			if keys[lo] != 0 {
				slices.Sort(values[lo:hi])
			}
		}
	})},
}
