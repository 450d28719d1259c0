package stable

import (
	"github.com/hpcbench/hpcbench/algos/internal/kernel"
	"github.com/hpcbench/hpcbench/algos/internal/quicksort"
)

// The loops here are not inlined: in a larger function their variables would not
// stay in registers.

// A pair keeps a key beside its value, so that fetching both misses the cache once.
type pair[K, V kernel.Bits] struct {
	key   K
	value V
}

//go:noinline
func zip[K, V kernel.Bits](pairs []pair[K, V], keys []K, values []V) {
	keys, values = keys[:len(pairs)], values[:len(pairs)]
	for i := range pairs {
		pairs[i] = pair[K, V]{keys[i], values[i]}
	}
}

// fetch unzips the pairs whose indices are in words.
//
//go:noinline
func fetch[K, V kernel.Bits](keys []K, values []V, pairs []pair[K, V], words []int64, indexMask int64) {
	keys, values = keys[:len(words)], values[:len(words)]
	for i, word := range words {
		p := pairs[word&indexMask]
		keys[i] = p.key
		values[i] = p.value
	}
}

// sortedPrefix returns the number of keys at the front that are in order.
//
//go:noinline
func sortedPrefix[K kernel.Bits](keys []K, o quicksort.Order) int {
	previous := int64(-1 << 63)
	for i, key := range keys {
		r := rank(o, int64(key))
		if r < previous {
			return i
		}
		previous = r
	}
	return len(keys)
}

// fewPairs is the most pairs for which an insertion sort is the quickest.
const fewPairs = 8

func insertionSort[K, V kernel.Bits](keys []K, values []V, o quicksort.Order) {
	for i, key := range keys {
		value := values[i]
		for ; i > 0 && rank(o, int64(keys[i-1])) > rank(o, int64(key)); i-- {
			keys[i], values[i] = keys[i-1], values[i-1]
		}
		keys[i], values[i] = key, value
	}
}
