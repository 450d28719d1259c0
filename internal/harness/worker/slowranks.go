package worker

import (
	"slices"
	"time"

	"github.com/hpcbench/hpcbench/internal/stats"
)

// slowRanks returns the ranks that are far slower than the rest, after a sample
// of some length in which an iteration took typical.
func (s *sampler) slowRanks(typical, length time.Duration) []int {
	if !s.trial.Even || s.group.Size() == 1 || s.hello.Oversubscribed {
		return nil
	}
	times := make([]float64, len(s.byRank))
	for rank, batches := range s.byRank {
		times[rank] = stats.Median(batches)
	}
	if slow := outliers(times, 0); slow != nil {
		return slow
	}
	// A single call that is shorter than this tells more of the caches than of the rank.
	const shortest = 50 * time.Microsecond
	if typical < shortest || 3*typical*time.Duration(len(times)) > 4*length {
		return nil
	}
	// A collective takes every rank as long as the slowest. But a rank that comes
	// last waits for nobody, so its time is its own.
	s.n = 1
	for rank := range times {
		if rank == s.group.Rank() {
			s.env.Late = 2 * typical
		}
		s.batch(false)
		s.env.Late, times[rank] = 0, float64(s.laps[rank].Timed)
	}
	return outliers(times, float64(typical)/2)
}

// outliers returns the indices of the times that are over twice the lower
// median, and more than a margin above it.
func outliers(times []float64, margin float64) (indices []int) {
	usual := slices.Sorted(slices.Values(times))[(len(times)-1)/2]
	for i, t := range times {
		if t > usual+max(usual, margin) {
			indices = append(indices, i)
		}
	}
	return indices
}
