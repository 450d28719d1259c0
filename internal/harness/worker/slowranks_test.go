package worker

import (
	"slices"
	"testing"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/testkit/grouptest"
)

// In the model a collective takes every rank as long as the slowest one's own
// work, but for a rank that comes late.
func TestTheSlowRankOfACollectiveIsFound(t *testing.T) {
	const ms = time.Millisecond
	for _, c := range []struct {
		own  [2]time.Duration
		even bool
		want []int32
	}{
		{[2]time.Duration{ms / 10, ms}, true, []int32{1}},
		{[2]time.Duration{ms, ms / 10}, true, []int32{0}},
		{[2]time.Duration{ms, ms * 2 / 3}, true, nil},
		{[2]time.Duration{ms / 10, ms}, false, nil},
	} {
		grouptest.Run(2, func(group bench.Group) {
			s := sampler{Rank: &Rank{group: group}, env: &bench.Env{}, n: 1, length: 15 * ms}
			s.trial = &bench.Trial{Even: c.even}
			s.trial.Run = func(int) (time.Duration, error) {
				if s.delay >= ms {
					return c.own[group.Rank()], nil
				}
				return ms, nil
			}
			s.batch(false)
			s.count()
			if got := s.slowRanks(ms).kept(); !slices.Equal(got, c.want) {
				t.Errorf("%+v: rank %d names %v", c, group.Rank(), got)
			}
		})
	}
}

func TestOutliers(t *testing.T) {
	for _, c := range []struct {
		times  []float64
		margin float64
		want   []int32
	}{
		{[]float64{1, 1, 3}, 0, []int32{2}},
		{[]float64{1, 5, 5, 1}, 0, []int32{1, 2}}, // a slow host with two ranks
		{[]float64{1, 3, 4}, 0, nil},
		{[]float64{1, 1, 3}, 2, nil},
		{[]float64{0, 0, 3}, 0, []int32{2}},
	} {
		grouptest.Run(len(c.times), func(group bench.Group) {
			r := &Rank{group: group}
			if got := r.outliers(c.times[group.Rank()], c.margin).kept(); !slices.Equal(got, c.want) {
				t.Errorf("%+v: got %v", c, got)
			}
		})
	}
}
