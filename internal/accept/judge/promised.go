package judge

import (
	"fmt"
	"math"
	"slices"

	"github.com/hpcbench/hpcbench/internal/accept/limit"
	"github.com/hpcbench/hpcbench/internal/report"
	"github.com/hpcbench/hpcbench/internal/report/document"
	"github.com/hpcbench/hpcbench/internal/stats"
)

// A reading is the time of a host, a GPU, a link or the job, that is held to a limit.
type reading struct {
	Work
	subject     string
	hosts       []string
	nanoseconds float64
}

// A holding gathers what is held to one limit.
type holding struct {
	*limit.Limit
	worst         reading
	held, missed  int
	missing, gaps []Unit
	// severalCases is set if the readings are not all of one case.
	severalCases bool
}

func (h *holding) margin(r reading) float64 { return h.Margin(r.Work.Work, r.nanoseconds) }

func (h *holding) add(r reading) {
	if h.held > 0 && r.Case != h.worst.Case {
		h.severalCases = true
	}
	if h.held == 0 || h.margin(r) < h.margin(h.worst) {
		h.worst = r
	}
	h.held++
	if h.margin(r) < 0 {
		h.missed++
		for _, host := range r.hosts {
			h.missing = append(h.missing, Unit{Host: host})
		}
	}
}

// addFigure holds each unit to the limit by its fresh samples, if it has been measured again.
func (h *holding) addFigure(f *Figure) {
	for _, host := range f.Lacking {
		h.gaps = append(h.gaps, Unit{Host: host})
	}
	for _, t := range f.Timings {
		switch {
		case len(t.Samples) == 0:
			h.gaps = append(h.gaps, t.Unit)
		case len(t.fresh()) > 0:
			h.add(reading{f.Work, t.String(), hostsOf([]Unit{t.Unit}), stats.Median(t.fresh())})
		default:
			h.add(reading{f.Work, t.String(), hostsOf([]Unit{t.Unit}), t.Time()})
		}
	}
}

func (e *Evidence) promised() inquiry {
	if len(e.Limits) == 0 {
		return inquiry{summary: "no limits were given; --expect FILE holds hosts and links to some"}
	}
	in := inquiry{summary: "no limit was judged"}
	met := 0
	for _, l := range e.Limits {
		h := &holding{Limit: l}
		for _, f := range slices.Concat(e.Figures, e.JobFigures) {
			if f.surveyed && slices.Contains(f.Limits, l) {
				h.addFigure(f)
			}
		}
		e.Links.hold(h)
		if h.held > 0 {
			in.kind = OfLimit
			in.findings = append(in.findings, h.finding())
		}
		if h.held > 0 && h.missed == 0 {
			met++
		}
		// A lost host has its own finding.
		unmeasured := slices.DeleteFunc(hostsOf(h.gaps), e.isLost)
		if len(unmeasured) > 0 || h.held == 0 && e.Cut == "" {
			in.findings = append(in.findings, Gap(Promised, OfLimit, fmt.Sprintf("%s %s: its case gave no timing", l.Cases, l.Bound), unmeasured...))
		}
	}
	if in.kind != "" {
		in.summary = fmt.Sprintf("%d of %s met", met, report.Count(len(e.Limits), "limit"))
	}
	return in
}

func (e *Evidence) isLost(name string) bool {
	return slices.ContainsFunc(e.Hosts, func(h *Host) bool { return h.Name == name && h.Lost != "" })
}

func (h *holding) finding() Finding {
	r := h.worst
	figure := r.Spell(r.nanoseconds)
	if h.IsTime() {
		figure = document.Quantity(r.nanoseconds, "")
	}
	margin := document.Digits(max(100*math.Abs(h.margin(r)), 0.01), 2) + "%"
	f := Finding{Status: Pass, Kind: OfLimit, Hosts: r.hosts, Case: r.Case}
	outcome := "met"
	byWhom := fmt.Sprintf("all %d; the worst is %s", h.held, r.subject)
	if h.missed > 0 {
		f.Status = Fail
		f.Hosts = hostsOf(h.missing)
		outcome = "missed"
		byWhom = fmt.Sprintf("%d of %d; the worst is %s", h.missed, h.held, r.subject)
		margin = "-" + margin
	}
	if h.held == 1 {
		byWhom = r.subject
	}
	f.Detail = fmt.Sprintf("%s %s is %s by %s with %s, a margin of %s", h.Cases, h.Bound, outcome, byWhom, figure, margin)
	if h.severalCases {
		f.Detail += "\nThat is in " + r.Case + "."
	}
	return f
}
