package sort

import (
	"math"
	"slices"

	"github.com/hpcbench/hpcbench/suites/internal/array"
)

// withZerosMerged returns a sorted list of pairs as it would be, had the sort not put −0 before
// +0. It merges the zeros of the two signs by their origins, so each sign must still be stable.
func withZerosMerged[K array.Key](l list[K]) list[K] {
	var places []int
	var bySign [2][]int
	for i, key := range l.keys {
		if key != 0 {
			continue
		}
		sign := math.Float64bits(float64(key)) >> 63
		places = append(places, i)
		bySign[sign] = append(bySign[sign], i)
	}
	merged := list[K]{slices.Clone(l.keys), slices.Clone(l.values)}
	for _, place := range places {
		sign := 0
		if len(bySign[0]) == 0 || len(bySign[1]) > 0 && indexOf(l.values[bySign[1][0]]) < indexOf(l.values[bySign[0][0]]) {
			sign = 1
		}
		from := bySign[sign][0]
		bySign[sign] = bySign[sign][1:]
		merged.keys[place] = l.keys[from]
		merged.values[place] = l.values[from]
	}
	return merged
}
