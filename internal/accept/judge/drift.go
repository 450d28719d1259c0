package judge

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/hpcbench/hpcbench/internal/accept/agent"
	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/report"
)

const (
	// Each stretch of stretchPoints is compared with the start of its series, which has up to startPoints.
	stretchPoints, startPoints = 8, 20
	// driftRatio is the ratio of times from which a stretch has drifted, if its points are
	// above those of the start by apartRatio. One point in eight may stray.
	driftRatio, apartRatio = 1.08, 1.05
)

// A Series is the points of one unit under load.
type Series struct {
	Unit
	Work
	Points []agent.Point
}

// Series returns that of each unit that has points.
func (e *Evidence) Series() (all []Series) {
	for _, h := range e.Hosts {
		var byGPU grouping[int, agent.Point]
		for _, p := range h.Points {
			byGPU.add(p.GPU, p)
		}
		for _, gpu := range slices.Sorted(slices.Values(byGPU.keys)) {
			all = append(all, Series{Unit{h.Name, gpu}, e.Load.Cases[h.Name].On(gpu), byGPU.of[gpu]})
		}
	}
	return all
}

// A Drift is the slowest stretch of a series, against its start.
type Drift struct {
	// Before and After are the median points of the two.
	Before, After agent.Point
	// Onset is the time of the first slow point of the first slow stretch.
	Onset time.Duration
}

func (d Drift) ratio() float64 { return d.After.Nanoseconds / d.Before.Nanoseconds }

// Drift returns the series' drift, and whether it has one.
func (s Series) Drift() (d Drift, found bool) {
	n := min(len(s.Points)/2, startPoints)
	if n < stretchPoints {
		return d, false
	}
	start := byTime(s.Points[:n])
	d.Before = start[n/2]
	ceiling := apartRatio * start[n-1-n/8].Nanoseconds
	for i := n; i+stretchPoints <= len(s.Points); i++ {
		points := s.Points[i : i+stretchPoints]
		stretch := byTime(points)
		median := stretch[stretchPoints/2]
		if stretch[stretchPoints/8].Nanoseconds < ceiling || median.Nanoseconds < driftRatio*d.Before.Nanoseconds {
			continue
		}
		if !found {
			first := slices.IndexFunc(points, func(p agent.Point) bool { return p.Nanoseconds >= ceiling })
			d.Onset = time.Duration(points[first].Seconds * float64(time.Second))
		}
		if median.Nanoseconds > d.After.Nanoseconds {
			d.After = median
		}
		found = true
	}
	return d, found
}

func byTime(points []agent.Point) []agent.Point {
	return slices.SortedFunc(slices.Values(points), func(a, b agent.Point) int { return cmp.Compare(a.Nanoseconds, b.Nanoseconds) })
}

// drifts returns a finding for each unit that has drifted, and whether any series is long
// enough to tell. Where many have, they share one finding.
func (e *Evidence) drifts() (findings []Finding, judged bool) {
	const most = 8
	type drifted struct {
		Series
		Drift
	}
	var all []drifted
	for _, s := range e.Series() {
		judged = judged || len(s.Points) >= 2*stretchPoints
		if d, found := s.Drift(); found {
			all = append(all, drifted{s, d})
		}
	}
	slices.SortStableFunc(all, func(a, b drifted) int { return cmp.Compare(b.ratio(), a.ratio()) })
	for _, d := range all[:min(len(all), most)] {
		findings = append(findings, Finding{Status: Warn, Kind: OfDrift, Hosts: []string{d.Host}, Case: d.Case, Detail: d.describe(d.Drift)})
	}
	if len(all) > most {
		var units []Unit
		for _, d := range all[most:] {
			units = append(units, d.Unit)
		}
		hosts := hostsOf(units)
		detail := fmt.Sprintf("%s became up to %s under load", report.Count(len(hosts), "more host"), slower(all[most].ratio()))
		findings = append(findings, Finding{Status: Warn, Kind: OfDrift, Hosts: hosts, Detail: detail})
	}
	return findings, judged
}

func (s Series) describe(d Drift) string {
	text := fmt.Sprintf("%s became %s after %s under load: from %s to %s", s.Unit, slower(d.ratio()), harness.Roughly(d.Onset),
		s.Spell(d.Before.Nanoseconds), s.Spell(d.After.Nanoseconds))
	if s.GPU == agent.CPUs {
		text += " a core"
	}
	if d.Before.Clock > 0 {
		text += fmt.Sprintf("\nIts clock went from %d to %d MHz.", d.Before.Clock, d.After.Clock)
	}
	if d.Before.Celsius > 0 {
		text += fmt.Sprintf("\nIts temperature went from %d to %d °C.", d.Before.Celsius, d.After.Celsius)
	}
	if d.After.Throttles != 0 {
		text += fmt.Sprintf("\nIt is throttled by: %v.", d.After.Throttles)
	}
	return text
}
