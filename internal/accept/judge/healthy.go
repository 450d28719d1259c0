package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/internal/report"
	"github.com/hpcbench/hpcbench/internal/report/document"
	"github.com/hpcbench/hpcbench/internal/stats"
)

// Rate returns the rate of a call that takes some nanoseconds, or that time if the case has no rate.
func (w Work) Rate(nanoseconds float64) float64 {
	if w.Amount == 0 {
		return nanoseconds
	}
	return w.Amount / nanoseconds * 1e9
}

// Spell returns [Work.Rate] with its unit.
func (w Work) Spell(nanoseconds float64) string {
	return document.Quantity(w.Rate(nanoseconds), w.Unit)
}

// Usual returns the time of the figure's median unit. Some unit must have samples.
func (f *Figure) Usual() float64 {
	var times []float64
	for _, t := range f.Timed() {
		times = append(times, t.Time())
	}
	return stats.Median(times)
}

func (e *Evidence) healthy() inquiry {
	in := inquiry{summary: "no case was timed on the hosts"}
	for _, h := range e.Hosts {
		if h.Lost != "" {
			in.findings = append(in.findings, Finding{Status: Fail, Kind: OfHost, Hosts: []string{h.Name}, Detail: h.Name + " is dead or hung: it " + h.Lost})
		}
	}
	var slow grouping[Unit, Due]
	var figures []string
	hasPeers := false
	undecided := 0
	for _, f := range e.Figures {
		timed := f.Timed()
		if len(timed) > 0 && f.Name != f.Case {
			figures = append(figures, f.Name+" "+f.Spell(f.Usual()))
		}
		for _, t := range timed {
			in.kind = OfHost
			hasPeers = hasPeers || len(timed) > 1
			if t.status != "" {
				slow.add(t.Unit, Due{f, t})
			} else if t.suspect && t.ratio >= slowRatio {
				undecided++
			}
		}
	}
	for _, unit := range slow.keys {
		in.findings = append(in.findings, slowUnit(unit, slow.of[unit]))
	}
	if in.kind == "" {
		return in
	}
	in.summary = cmp.Or(strings.Join(figures, ", "), report.Count(len(e.Figures), "case")+" timed")
	if !hasPeers {
		in.summary += "; no peers to compare with"
	}
	if undecided > 0 {
		in.summary += fmt.Sprintf("; noise left %s of single hosts undecided", report.Count(undecided, "figure"))
	}
	return in
}

// slowUnit gives one finding for all the figures in which a unit is slow.
func slowUnit(unit Unit, slow []Due) Finding {
	// The statuses sort as fail, warn.
	slices.SortStableFunc(slow, func(a, b Due) int { return cmp.Or(cmp.Compare(a.status, b.status), cmp.Compare(b.ratio, a.ratio)) })
	var lines []string
	for _, s := range slow {
		lines = append(lines, fmt.Sprintf("%s is %s than its peers in %s: %s against %s", unit, slower(s.ratio), s.Name, s.Spell(s.ratio*s.usual), s.Spell(s.usual)))
	}
	worst := slow[0]
	lines = append(lines, fmt.Sprintf("It was measured again %d times, beside typical peers.", len(worst.fresh())))
	return Finding{Status: worst.status, Kind: unit.kind(), Hosts: []string{unit.Host}, Detail: strings.Join(lines, "\n"), Case: worst.Case}
}
