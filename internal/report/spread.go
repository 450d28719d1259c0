package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/hpcbench/hpcbench/internal/report/results"
)

// A notation is one way to spell how far samples lie from their median.
type notation int

const (
	interval notation = iota
	extremes
	noise
	notations
)

var explanations = [notations]string{
	interval: "± is the median's 95% interval.",
	extremes: "~ is the range of under 6 samples, which are too few for an interval.",
	noise:    "A noisy figure may be off by a factor of 2 or more.",
}

// Spreads spells the spreads of a table's medians, and then explains the
// notations that it has used. The zero value is ready.
type Spreads struct{ used [notations]bool }

// Of spells the larger half of the interval of the samples' median, as "±3%",
// or that of their range, as "~3%", if they are too few. One sample gives "".
func (s *Spreads) Of(samples []float64) string {
	if len(samples) < 2 {
		return ""
	}
	summary := results.Summarize(samples)
	kind := interval
	sign := "±"
	if math.IsInf(summary.Hi, 0) {
		kind = extremes
		sign = "~"
		summary.Lo = slices.Min(samples)
		summary.Hi = slices.Max(samples)
	}
	// A factor, unlike a percentage, is the same for times as for rates.
	if summary.Hi >= 2*summary.Center || 2*summary.Lo <= summary.Center {
		s.used[noise] = true
		return "noisy"
	}
	s.used[kind] = true
	half := max(summary.Hi-summary.Center, summary.Center-summary.Lo)
	return fmt.Sprintf("%s%.0f%%", sign, 100*half/summary.Center)
}

// Legend returns a sentence for each notation that Of has returned.
func (s *Spreads) Legend() []string {
	var sentences []string
	for kind, used := range s.used {
		if used {
			sentences = append(sentences, explanations[kind])
		}
	}
	return sentences
}
