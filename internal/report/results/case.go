package results

import (
	"slices"

	"golang.org/x/perf/benchmath"
)

// An ID tells a case from all others in its file.
type ID struct {
	// Package is the Go package in the output of go test, and otherwise empty.
	Package string
	// Name lacks the prefix Benchmark.
	Name string
}

// A Case is the samples of one benchmark.
type Case struct {
	ID
	// Times are in nanoseconds an iteration. A case that failed has none, and a case
	// that has metrics need have none.
	Times []float64
	// Metrics are the other units, in the order of their first mention.
	Metrics []Metric
	// Failed and Skipped report whether any run said so.
	Failed, Skipped bool
	// Reason is the first line given for the failure or the skip, if any.
	Reason string
}

// A Metric is the values of a case in one unit.
type Metric struct {
	Unit   string
	Values []float64
}

// Timed reports whether the case exists and has times that count.
func (c *Case) Timed() bool { return c != nil && len(c.Times) > 0 }

// Measured reports whether the case exists and has values in any unit.
func (c *Case) Measured() bool { return c != nil && (len(c.Times) > 0 || len(c.Metrics) > 0) }

// Units returns the units in which the case has values, with the time first.
// The case may be nil.
func (c *Case) Units() []string {
	if c == nil {
		return nil
	}
	var units []string
	if c.Timed() {
		units = append(units, TimeUnit)
	}
	for _, m := range c.Metrics {
		units = append(units, m.Unit)
	}
	return units
}

// Values returns the values in a unit. The case may be nil.
func (c *Case) Values(unit string) []float64 {
	if c == nil {
		return nil
	}
	if unit == TimeUnit {
		return c.Times
	}
	for _, m := range c.Metrics {
		if m.Unit == unit {
			return m.Values
		}
	}
	return nil
}

// Rate returns the first rate that has a positive value for each time, or the zero Metric.
func (c *Case) Rate() Metric {
	for _, m := range c.Metrics {
		usable := !slices.ContainsFunc(m.Values, func(x float64) bool { return !positive(x) })
		if IsRate(m.Unit) && len(m.Values) == len(c.Times) && usable {
			return m
		}
	}
	return Metric{}
}

func (c *Case) add(unit string, values ...float64) {
	if c.Failed {
		return
	}
	if unit == TimeUnit {
		c.Times = append(c.Times, values...)
		return
	}
	i := slices.IndexFunc(c.Metrics, func(m Metric) bool { return m.Unit == unit })
	if i < 0 {
		i = len(c.Metrics)
		c.Metrics = append(c.Metrics, Metric{Unit: unit})
	}
	c.Metrics[i].Values = append(c.Metrics[i].Values, values...)
}

// fail drops the samples: a case that was wrong once has no timing.
func (c *Case) fail() {
	c.Failed = true
	c.Times = nil
	c.Metrics = nil
}

// Summarize returns the median of samples and its 95% interval, as benchstat
// does. The interval is infinite below 6 samples, and all is zero for none.
func Summarize(samples []float64) benchmath.Summary {
	if len(samples) == 0 {
		return benchmath.Summary{}
	}
	return benchmath.AssumeNothing.Summary(benchmath.NewSample(slices.Clone(samples), &benchmath.DefaultThresholds), 0.95)
}
