package gate

import (
	"math"
	"slices"

	"github.com/hpcbench/hpcbench/internal/report/results"
)

// A Measure is the verdict on one case in one unit, with the values that it rests on.
type Measure struct {
	Unit    string
	Verdict Verdict
	// Old and New are the values. Either may be empty.
	Old, New []float64
	// Ratio and MeanRatio say how many times worse the new side is, in the median
	// and in the mean: above 1 is a longer time, or a lower rate. In a unit of
	// unknown direction they are the new value over the old.
	Ratio, MeanRatio float64
	Threshold        float64
	// Detail gives the evidence, or what would decide the measure.
	Detail string

	kind results.Unit
	// hasOwnThreshold reports whether the user has given this very unit a threshold.
	hasOwnThreshold bool
	// suspect marks an undecided measure that looks slower, or that cannot be tested.
	suspect bool
	// meanIsNoise marks a mean that is beyond the threshold by noise alone.
	meanIsNoise bool
	// rulesOut reports whether the samples show that the median is within a ratio.
	// It is nil where Ratio is exact.
	rulesOut func(ratio float64) bool
}

func newMeasure(unit string, p pair, before, after *results.File) *Measure {
	return &Measure{
		Unit: unit,
		Old:  p.old.Values(unit),
		New:  p.now.Values(unit),
		kind: results.DescribeUnit(unit, before, after),
	}
}

// measures lists the units of a case. Those that need statistics are undecided.
func measures(before, after *results.File, p pair, thresholds caseThresholds) []*Measure {
	units := p.old.Units()
	for _, unit := range p.now.Units() {
		if !slices.Contains(units, unit) {
			units = append(units, unit)
		}
	}
	var all []*Measure
	for _, unit := range units {
		threshold := thresholds.of(unit, p.old.Timed() && p.now.Timed())
		if results.IsRate(unit) && !threshold.named && restatesTime(unit, p.old, p.now) {
			continue
		}
		m := newMeasure(unit, p, before, after)
		m.Threshold = threshold.fraction
		m.hasOwnThreshold = threshold.named && !threshold.off
		m.classify(threshold.off)
		all = append(all, m)
	}
	return all
}

// restatesTime reports whether a rate is a fixed amount of work over a time, on
// every side that has it. A change in such a rate is the change in that time.
func restatesTime(rate string, sides ...*results.Case) bool {
	for _, clock := range []string{results.TimeUnit, results.CPUTimeUnit} {
		if fixedWork(rate, clock, sides) {
			return true
		}
	}
	return false
}

// fixedWork reports whether one amount of work fits every sample of a rate and of
// a time, within the rounding of the printed numbers.
func fixedWork(rate, clock string, sides []*results.Case) bool {
	// go test prints a time with three or four digits, and MB/s with two decimals.
	const (
		tolerance    = 0.005
		byteRateStep = 0.01e6
	)
	leastWork := 0.0
	mostWork := math.Inf(1)
	for _, c := range sides {
		rates := c.Values(rate)
		times := c.Values(clock)
		untimed := c.Measured() && len(times) == 0
		unpaired := len(rates) > 0 && len(rates) != len(times)
		if untimed || unpaired {
			return false
		}
		for i, value := range rates {
			slack := tolerance * value
			if rate == "B/s" {
				slack += byteRateStep / 2
			}
			leastWork = max(leastWork, (value-slack)*times[i])
			mostWork = min(mostWork, (value+slack)*times[i])
		}
	}
	return leastWork <= mostWork
}

// classify gives the verdicts that need no statistics.
func (m *Measure) classify(off bool) {
	judged := m.kind.Better != results.Unknown && !off
	if m.paired() {
		m.Ratio, m.MeanRatio = m.ratios()
	}
	switch {
	case !judged:
		m.Verdict = Shown
	case len(m.Old) == 0:
		m.Verdict = Added
	case len(m.New) == 0:
		m.Verdict = Missing
		m.Detail = "the new side lacks the unit " + m.Unit
	case m.provedConstant():
		m.Verdict = Pass
		m.Ratio = 1
		m.MeanRatio = 1
	case slices.ContainsFunc(m.Old, hasNoRatio) || slices.ContainsFunc(m.New, hasNoRatio):
		m.Verdict = Undecided
		m.suspect = true
		m.Detail = "a value that is negative or not finite has no ratio; --threshold " + m.Unit + "=off leaves the unit out"
	case m.kind.Exact && constant(m.Old) && constant(m.New):
		m.judgeExactly()
	default:
		m.Verdict = Undecided
	}
}

// provedConstant reports whether a count, such as that of allocations, has one value
// on both sides. One sample a side shows that only in an exact unit.
func (m *Measure) provedConstant() bool {
	repeated := min(len(m.Old), len(m.New)) > 1
	return m.Unit != results.TimeUnit && m.unchanged() && (m.kind.Exact || repeated)
}

func (m *Measure) judgeExactly() {
	m.Detail = "the unit is exact"
	switch {
	case m.Ratio > m.limit():
		m.Verdict = Regression
	case m.Ratio < 1/m.limit():
		m.Verdict = Faster
	default:
		m.Verdict = Pass
	}
}

// testable reports whether the measure waits for a statistical test.
func (m *Measure) testable() bool { return m.Verdict == Undecided && !m.suspect }

// awaitsEvidence reports whether a test has looked at the measure and left it undecided.
func (m *Measure) awaitsEvidence() bool { return m.Verdict == Undecided && m.rulesOut != nil }

func (m *Measure) paired() bool { return len(m.Old) > 0 && len(m.New) > 0 }

func (m *Measure) unchanged() bool {
	return m.paired() && constant(m.Old) && constant(m.New) && same(m.Old[0], m.New[0])
}

func (m *Measure) medianBeyond() bool { return m.Ratio > m.limit() }

func (m *Measure) meanBeyond() bool { return m.MeanRatio > m.limit() && !m.differsByRounding() }

// differsByRounding reports whether the values differ only as go test's rounding makes
// them differ: it cuts bytes and allocations down to whole numbers.
func (m *Measure) differsByRounding() bool {
	return (m.Unit == "B/op" || m.Unit == "allocs/op") && slices.Max(m.New)-slices.Min(m.Old) <= 1
}

// costs returns values of which the lower are the better. The mean of a rate's
// costs is that of the times behind it.
func (m *Measure) costs(values []float64) []float64 {
	if m.kind.Better != results.Higher {
		return values
	}
	costs := make([]float64, len(values))
	for i, value := range values {
		costs[i] = 1 / value
	}
	return costs
}

// ratios returns how many times worse the new median is than the old, and the new mean.
func (m *Measure) ratios() (medians, means float64) {
	means = ratio(mean(m.costs(m.Old)), mean(m.costs(m.New)))
	if m.kind.Better == results.Higher {
		return ratio(median(m.New), median(m.Old)), means
	}
	return ratio(median(m.Old), median(m.New)), means
}

// notRuledOut returns the largest ratio that the samples allow, if it is above
// floor, and otherwise floor.
func (m *Measure) notRuledOut(floor float64) float64 {
	const (
		precision = 1.0001
		largest   = 1e6
	)
	low := max(floor, m.Ratio)
	if !m.differsByRounding() {
		low = max(low, m.MeanRatio)
	}
	if m.rulesOut == nil {
		return low
	}
	// The bands move with the ratio, so the samples may rule out a lower one and not the threshold.
	if m.Verdict == Undecided && !m.rulesOut(m.limit()) {
		low = max(low, m.limit())
	}
	if m.rulesOut(low * precision) {
		return low
	}
	// Find a ratio that is ruled out, by steps that grow, and then bisect.
	high := max(low, m.limit())
	for step := 1.05; !m.rulesOut(high); step *= step {
		if high > largest {
			return math.Inf(1)
		}
		low = high
		high *= step
	}
	for high > low*precision {
		middle := math.Sqrt(low * high)
		if m.rulesOut(middle) {
			high = middle
		} else {
			low = middle
		}
	}
	return high
}

// limit is the largest ratio that is within the threshold. It leaves room for
// rounding, so that 105 over 100 is within 5%.
func (m *Measure) limit() float64 { return (1 + m.Threshold) * (1 + 1e-12) }
