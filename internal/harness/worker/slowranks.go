package worker

import (
	"time"

	"github.com/hpcbench/hpcbench/internal/stats"
)

// slowRanks returns the ranks that are far slower than the rest. It follows a sample
// in which an iteration took typical.
func (s *sampler) slowRanks(typical time.Duration) rankList {
	if !s.trial.Even || s.group.Size() == 1 || s.role.Oversubscribed {
		return rankList{}
	}
	if slow := s.outliers(stats.Median(s.ownTimes), 0); slow.Count > 0 {
		return slow
	}
	// A single call that is shorter than this tells more of the caches than of the rank.
	const shortest = 50 * time.Microsecond
	costOfTrying := 3 * typical * time.Duration(s.group.Size())
	if typical < shortest || costOfTrying > 4*s.length {
		return rankList{}
	}
	// A collective takes every rank as long as the slowest. But a rank that comes
	// last waits for nobody, so its time is its own. Each rank comes last in turn.
	s.n = 1
	var alone time.Duration
	for rank := range s.group.Size() {
		if rank != s.group.Rank() {
			s.batch(false)
			continue
		}
		s.delay = 2 * typical
		s.batch(false)
		s.delay = 0
		alone = s.own.Timed
	}
	return s.outliers(float64(alone), float64(typical)/2)
}

// outliers takes a time from each rank. It returns the ranks whose times are over
// twice the lower median, and more than a margin above it.
func (r *Rank) outliers(mine, margin float64) rankList {
	threshold := func(usual float64) float64 { return usual + max(usual, margin) }
	type span struct{ Least, Most float64 }
	times := reduce(r, span{mine, mine}, func(a, b span) span { return span{min(a.Least, b.Least), max(a.Most, b.Most)} })
	if times.Most <= threshold(times.Least) {
		return rankList{}
	}
	var slow rankList
	if mine > threshold(r.lowerMedian(mine, times.Least, times.Most)) {
		slow = listOf(r.group.Rank())
	}
	return reduce(r, slow, rankList.concat)
}

// lowerMedian finds that of the ranks' values by bisection, so that no rank holds
// them all. The values lie between least and most, and the result is within a
// thousandth above the true one.
func (r *Rank) lowerMedian(mine, least, most float64) float64 {
	const mostSteps = 64
	for step := 0; step < mostSteps && most > 1.001*least; step++ {
		middle := (least + most) / 2
		below := 0
		if mine <= middle {
			below = 1
		}
		below = reduce(r, below, func(a, b int) int { return a + b })
		if 2*below >= r.group.Size() {
			most = middle
		} else {
			least = middle
		}
	}
	return most
}
