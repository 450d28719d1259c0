package sort

import (
	"math"
	"testing"
)

func TestTheModelOfZerosKeepsEachSignStable(t *testing.T) {
	minus := math.Copysign(0, -1)
	keys := []float64{-1, minus, minus, 0, 0, 1}
	for _, c := range []struct {
		origins []int
		passes  bool
	}{
		{[]int{5, 1, 3, 0, 2, 4}, true},
		{[]int{5, 3, 1, 0, 2, 4}, false},
		{[]int{5, 1, 3, 2, 0, 4}, false},
	} {
		l := list[float64]{keys: keys}
		for _, origin := range c.origins {
			l.values = append(l.values, valueAt(origin))
		}
		if err := withZerosMerged(l).order().fault(); (err == nil) != c.passes {
			t.Errorf("the origins %v: %v", c.origins, err)
		}
	}
}
