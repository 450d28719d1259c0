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
func TestLaggardOfACollective(t *testing.T) {
	const ms = time.Millisecond
	for _, c := range []struct {
		own  [2]time.Duration
		even bool
		want []int
	}{
		{[2]time.Duration{ms / 10, ms}, true, []int{1}},
		{[2]time.Duration{ms, ms / 10}, true, []int{0}},
		{[2]time.Duration{ms, ms * 2 / 3}, true, nil},
		{[2]time.Duration{ms / 10, ms}, false, nil},
	} {
		grouptest.Run(2, func(group bench.Group) {
			rank := group.Rank()
			env := &bench.Env{}
			trial := &bench.Trial{Even: c.even, Kernel: bench.Kernel{Run: func(int) (time.Duration, error) {
				if env.Late >= ms {
					return c.own[rank], nil
				}
				return ms, nil
			}}}
			s := sampler{Rank: &Rank{group: group}, env: env, trial: trial, n: 1}
			s.batch(false)
			s.count()
			if got := s.slowRanks(ms, 15*ms); !slices.Equal(got, c.want) {
				t.Errorf("%+v: rank %d names %v", c, rank, got)
			}
		})
	}
}

func TestOutliers(t *testing.T) {
	for _, c := range []struct {
		times  []float64
		margin float64
		want   []int
	}{
		{[]float64{1, 1, 3}, 0, []int{2}},
		{[]float64{1, 5, 5, 1}, 0, []int{1, 2}}, // a slow host with two ranks
		{[]float64{1, 3, 4}, 0, nil},
		{[]float64{1, 1, 3}, 2, nil},
	} {
		if got := outliers(c.times, c.margin); !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
