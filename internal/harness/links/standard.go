package links

import (
	"math"
	"slices"
)

// Limits are the ratios of a link's time to the usual one from which it is slow.
type Limits struct {
	// Rate is for messages that fill a link.
	Rate float64
	// Latency is wider, since every switch on the way adds to a healthy link's.
	Latency float64
}

// DefaultLimits name a link that takes a quarter more time for long messages, or twice the time for short ones.
var DefaultLimits = Limits{Rate: 1.25, Latency: 2}

// A standard is what a matrix's controls say of a healthy link. Its times are in nanoseconds.
type standard struct {
	usual float64
	// limit is the ratio from which a link is slow, and halfway lies between that and 1.
	limit, halfway float64
	// controls are sorted, and alone is typical of them.
	controls []float64
	alone    float64
}

func (m *Matrix) standard(limits Limits) standard {
	s := standard{limit: limits.Rate, controls: m.times(Control)}
	if m.IsLatency() {
		s.limit = limits.Latency
	}
	s.halfway = (1 + s.limit) / 2
	if together := m.times(Together); len(together) > 0 {
		s.usual = together[m.usualIndex(len(together))]
	}
	// On a network with fewer cables between its switches than to its hosts, the pairs of a
	// step slow each other, which would hide a slow link. Short messages do not, so where
	// their times are longer together, the CPUs are the cause.
	if len(s.controls) > 0 {
		s.alone = m.typicalControl()
		if !m.IsLatency() || s.alone > s.usual {
			s.usual = s.alone
		}
	}
	return s
}

// typicalControl returns the time of the median control, so that neither one slow control
// nor a busy moment sets the standard.
func (m *Matrix) typicalControl() float64 {
	var medians []float64
	for _, link := range m.links {
		if times := link.Times(Control); times != nil {
			medians = append(medians, lowerMedian(times))
		}
	}
	return lowerMedian(medians)
}

func lowerMedian(values []float64) float64 {
	return slices.Sorted(slices.Values(values))[(len(values)-1)/2]
}

// isSteady reports whether the controls' typical time is near the best that any has had.
func (s standard) isSteady() bool {
	return len(s.controls) == 0 || s.alone <= s.halfway*s.controls[0]
}

// isFast reports whether a time raises no doubt.
func (s standard) isFast(time float64) bool { return time <= s.halfway*s.usual }

// isSlow reports whether a time is past the limit.
func (s standard) isSlow(time float64) bool { return time > s.limit*s.usual }

// isProved reports whether a suspect's samples alone, all of them slow, are evidence enough.
//
// The controls show how often a healthy link comes near the best of those samples. The chance
// that one would do so in every sample must be small. So steady controls need four or five
// samples, and the noisiest about twenty.
func (s standard) isProved(alone []float64) bool {
	const fewestSamples, mostChance = 4, 1e-5
	if len(alone) < fewestSamples {
		return false
	}
	faster, _ := slices.BinarySearch(s.controls, slices.Min(alone)/s.halfway)
	// This is Laplace's rule of succession, by which a few controls claim no certainty.
	chance := float64(len(s.controls)-faster+1) / float64(len(s.controls)+2)
	return math.Pow(chance, float64(len(alone))) <= mostChance
}
