package reference

import (
	"cmp"
	"slices"
)

// Sort puts keys in ascending order. NaNs go first.
func Sort[K Ordered](keys []K) { slices.Sort(keys) }

// SortPairs sorts keys and moves each value with its key. Equal keys, −0 and +0
// among them, keep their order.
func SortPairs[K Ordered, V any](keys []K, values []V) {
	type pair struct {
		key   K
		value V
	}
	pairs := make([]pair, len(keys))
	for i := range pairs {
		pairs[i] = pair{keys[i], values[i]}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(a.key, b.key) })
	for i, p := range pairs {
		keys[i] = p.key
		values[i] = p.value
	}
}
