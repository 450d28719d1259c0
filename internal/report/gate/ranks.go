package gate

import (
	"math"
	"slices"

	"github.com/aclements/go-moremath/stats"
)

// A rankTest is the Mann–Whitney U test of benchstat. It caches the exact
// probabilities, which take 0.1 ms each for 20 samples. Accounting for ties would
// take far longer, so a tie counts as half a pair, rounded against the claim.
type rankTest map[rankOutcome]float64

type rankOutcome struct{ n1, n2, u int }

// below returns the one-sided p-value of the claim that samples like a are
// smaller than samples like b.
func (t rankTest) below(a, b []float64) float64 {
	if max(len(a), len(b)) > stats.MannWhitneyExactLimit {
		result, err := stats.MannWhitneyUTest(a, b, stats.LocationLess)
		if err != nil {
			return 1 // all samples are equal
		}
		return result.P
	}
	halves := 0
	for _, x := range a {
		for _, y := range b {
			if x > y {
				halves += 2
			} else if x == y {
				halves++
			}
		}
	}
	outcome := rankOutcome{len(a), len(b), (halves + 1) / 2}
	p, known := t[outcome]
	if !known {
		p = stats.UDist{N1: len(a), N2: len(b)}.CDF(float64(outcome.u))
		t[outcome] = p
	}
	return p
}

// leastP is the two-sided p-value of samples that do not overlap at all:
// 2 / C(n1+n2, n1).
func leastP(n1, n2 int) float64 {
	p := 2.0
	for i := 1; i <= n1; i++ {
		p *= float64(i) / float64(n2+i)
	}
	return math.Min(p, 1)
}

// leastSamples is the fewest samples on each side that can reach a level.
func leastSamples(level float64) int {
	n := 1
	for leastP(n, n) > level {
		n++
	}
	return n
}

// holm returns the level at or below which a p-value is significant by Holm's
// step-down method, which holds the chance of any false claim to alpha.
func holm(pValues []float64, alpha float64) float64 {
	for i, p := range slices.Sorted(slices.Values(pValues)) {
		level := alpha / float64(len(pValues)-i)
		if p > level {
			return level
		}
	}
	return alpha
}

// A tail is the slowest samples of two sides together.
type tail struct {
	// size counts the samples in the tail, and fromNew the new side's among them.
	size, fromNew int
	// oldSize and newSize count all samples of each side.
	oldSize, newSize int
}

// slowestSamples pools the samples, and cuts them where the relative gap times the
// number of samples above it is largest. The cut is blind to the sides, so for equal
// sides it is as likely to take a sample from the one as from the other.
func slowestSamples(old, now []float64) tail {
	pooled := slices.Concat(old, now)
	slices.Sort(pooled)
	slices.Reverse(pooled)
	t := tail{oldSize: len(old), newSize: len(now)}
	best := 0.0
	for size := 1; size <= len(now) && size < len(pooled); size++ {
		weight := float64(size) * (1 - ratio(pooled[size-1], pooled[size]))
		if weight > best {
			best = weight
			t.size = size
		}
	}
	for _, cost := range now {
		if t.size > 0 && cost >= pooled[t.size-1] {
			t.fromNew++
		}
	}
	return t
}

// p returns the one-sided p-value, by Fisher's exact test, of the claim that the
// new side has more than its share of the tail. All counts are first multiplied by times.
func (t tail) p(times int) float64 {
	oldShare := stats.HypergeometicDist{N: times * (t.oldSize + t.newSize), K: times * t.oldSize, Draws: times * t.size}
	return oldShare.CDF(float64(times * (t.size - t.fromNew)))
}
