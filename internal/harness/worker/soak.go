package worker

import (
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/stats"
)

// soak makes single calls for a length of time, and verifies each. It stops at the first
// wrong result. The sample's time is the median of this rank's calls.
func (r *Rank) soak(env *bench.Env, trial *bench.Trial, length time.Duration) (Sample, error) {
	const mostTimes = 1 << 16 // that are kept for the median
	s := sampler{Rank: r, env: env, trial: trial, n: 1}
	s.batch(true)
	s.must(env.Verify(trial, 1))
	s.passed.keep(trial.Outputs)
	sample := Sample{Verified: 1}
	start := time.Now()
	for all := callFlags(0); all&(failed|outOfTime) == 0; {
		mine := s.call(1)
		if time.Since(start) >= length {
			mine |= outOfTime
		}
		all = s.settleCall(mine, 1)
		sample.Verified++
		sample.Measured += s.own.Timed
		if len(s.times) < mostTimes {
			s.times = append(s.times, float64(s.own.Timed))
		}
	}
	s.sense()
	s.must(env.Intact(trial))
	sample.GPU = s.reading
	sample.Iterations = len(s.times)
	sample.Nanoseconds = stats.Median(s.times)
	return sample, s.wrong
}
