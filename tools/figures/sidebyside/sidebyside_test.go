package sidebyside

import (
	"math"
	"testing"
	"time"
)

func TestMeasureIgnoresOneSlowBatch(t *testing.T) {
	costing := func(each time.Duration) Contender {
		calls := 0
		return Contender{Run: func(n int) time.Duration {
			calls++
			if calls == 9 {
				return time.Hour
			}
			return time.Duration(n) * each
		}}
	}
	got := Measure(time.Minute, costing(time.Millisecond), costing(4*time.Millisecond))
	if math.Abs(got[0]-1e-3) > 1e-12 || math.Abs(got[1]-4e-3) > 1e-12 {
		t.Errorf("times %v, want 1 ms and 4 ms", got)
	}
}
