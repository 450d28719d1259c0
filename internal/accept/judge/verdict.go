package judge

import (
	"fmt"
	"slices"
)

// A Verdict is the answer to every question.
type Verdict struct {
	// Findings has the gravest first.
	Findings []Finding
	// Answers are in the order of [Questions].
	Answers []Answer
	// Exclude lists the hosts that a job should keep away from.
	Exclude []string
}

// An Answer sums up one question.
type Answer struct {
	Question Question
	// Status is that of its gravest finding, or "" if nothing was judged.
	Status     Status
	Incomplete bool
	// Summary says what was judged, or why nothing was.
	Summary string
}

// An inquiry is what the evidence says to one question.
type inquiry struct {
	summary  string
	findings []Finding
	// kind is that of the finding that all is well. It is "" if nothing was judged.
	kind Kind
}

// Judge weighs all the evidence.
func Judge(e *Evidence) *Verdict {
	inquiries := map[Question]inquiry{
		Alike: e.alike(), Right: e.right(), Healthy: e.healthy(), Linked: e.linked(), Promised: e.promised(), Loaded: e.loaded(),
	}
	v := &Verdict{}
	if e.Cut != "" {
		cut := Gap(Alike, OfHost, e.Cut)
		if len(e.Open) > 0 {
			cut.Question = e.Open[0]
		}
		v.Findings = append(v.Findings, cut)
	}
	for _, q := range Questions {
		v.answer(e, q, inquiries[q])
	}
	sortFindings(v.Findings)
	failed := map[string]bool{}
	for i, f := range v.Findings {
		if f.Hosts == nil { // so that JSON has a list
			v.Findings[i].Hosts = []string{}
		}
		for _, host := range f.Hosts {
			failed[host] = failed[host] || f.Status == Fail
		}
	}
	v.Exclude = slices.DeleteFunc(namesOf(e.Hosts), func(name string) bool { return !failed[name] })
	return v
}

func (v *Verdict) answer(e *Evidence, q Question, in inquiry) {
	a := Answer{Question: q, Summary: in.summary, Incomplete: slices.Contains(e.Open, q)}
	findings := in.findings
	for _, gap := range e.Gaps {
		if gap.Question == q {
			findings = append(findings, gap)
		}
	}
	if a.Incomplete && in.kind == "" {
		a.Summary = "not reached"
	}
	if len(findings) == 0 && in.kind != "" && !a.Incomplete {
		findings = []Finding{{Status: Pass, Kind: in.kind, Detail: in.summary}}
	}
	sortFindings(findings)
	for i, f := range findings {
		f.Question = q
		v.Findings = append(v.Findings, f)
		a.Incomplete = a.Incomplete || f.Incomplete
		if i == 0 {
			a.Status = f.Status
		}
	}
	v.Answers = append(v.Answers, a)
}

// Count returns how many findings have a status.
func (v *Verdict) Count(s Status) (n int) {
	for _, f := range v.Findings {
		if f.Status == s {
			n++
		}
	}
	return n
}

// Incomplete reports whether something that was to be judged has not been.
func (v *Verdict) Incomplete() bool {
	return slices.ContainsFunc(v.Findings, func(f Finding) bool { return f.Incomplete })
}

// Word returns the verdict in a word or two.
func (v *Verdict) Word() string {
	rejected := v.Count(Fail) > 0
	switch {
	case rejected && v.Incomplete():
		return "Rejected, and incomplete"
	case rejected:
		return "Rejected"
	case v.Incomplete():
		return "Incomplete"
	}
	return "Accepted"
}

// A gapList gathers the reasons for which hosts have no verdict, so that hosts with one reason share a finding.
type gapList struct{ grouping[string, Unit] }

func (g *gapList) findings(q Question, kind Kind) (findings []Finding) {
	const most = 10
	var others []Unit
	for i, why := range g.keys {
		if i < most {
			findings = append(findings, Gap(q, kind, why, hostsOf(g.of[why])...))
		} else {
			others = append(others, g.of[why]...)
		}
	}
	if others != nil {
		findings = append(findings, Gap(q, kind, fmt.Sprintf("for %d other reasons", len(g.keys)-most), hostsOf(others)...))
	}
	return findings
}
