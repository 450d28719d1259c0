package gate

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/internal/report/results"
)

// match pairs the cases of two files, and gives the verdicts that need no
// statistics. The other measures are left undecided.
func (g Gate) match(before, after *results.File) (*Report, error) {
	if err := errors.Join(checkBase(before), checkHardware(before, after)); err != nil {
		return nil, err
	}
	r := &Report{Old: before, New: after, policy: g}
	name := results.Names(before, after)
	used := map[string]bool{}
	for _, p := range pairCases(before, after) {
		row := &Row{Name: name(p.id), id: p.id}
		row.Verdict, row.Detail = presence(p.old, p.now)
		if row.Verdict == Undecided && methodOf(before, p.id) != methodOf(after, p.id) {
			row.Verdict = Added
			row.Detail = retimedDetail
			p.old = nil
		}
		if row.Verdict == "" {
			continue
		}
		row.Measures = measures(before, after, p, g.Thresholds.forCase(p.id, used))
		if row.compared() {
			row.settle()
		}
		r.Rows = append(r.Rows, row)
	}
	for _, run := range after.Broken {
		r.Rows = append(r.Rows, &Row{Name: "(" + cmp.Or(run.Package, "the new run") + ")", Verdict: Failed, Detail: brokenDetail(run)})
	}
	r.Notes = g.Thresholds.unused(used)
	hasAdded := slices.ContainsFunc(r.Rows, func(row *Row) bool { return row.Detail == addedDetail })
	if hasAdded && before.HasFailure() {
		r.Notes = append(r.Notes, "A benchmark failed on the old side. If that ended its run, the cases after it count as new, and are not judged.")
	}
	return r, cmp.Or(r.checkDirections(), r.askForBaseline(), r.checkJudged())
}

// A pair is one case on the two sides. Either may be nil.
type pair struct {
	id       results.ID
	old, now *results.Case
}

// pairCases returns a pair for each case of either file. Where a file lacks a case,
// the failure or the skip that kept the case from running takes its place.
func pairCases(before, after *results.File) []pair {
	var pairs []pair
	marks := usedMarks{}
	for _, c := range before.Cases {
		pairs = append(pairs, pair{id: c.ID, old: c, now: marks.caseOrMark(after, c.ID)})
	}
	for _, c := range after.Cases {
		if before.Find(c.ID) == nil {
			pairs = append(pairs, pair{id: c.ID, old: marks.caseOrMark(before, c.ID), now: c})
		}
	}
	// A mark that stands for other cases is no case of its own.
	return slices.DeleteFunc(pairs, func(p pair) bool {
		return p.now == nil && marks[p.old] || p.old == nil && marks[p.now]
	})
}

// usedMarks holds the failures and skips that stand for a case of another name.
type usedMarks map[*results.Case]bool

func (u usedMarks) caseOrMark(f *results.File, id results.ID) *results.Case {
	if c := f.Find(id); c != nil {
		return c
	}
	mark := markOf(f, id)
	u[mark] = true
	return mark
}

func failed(c *results.Case) bool { return c != nil && c.Failed }

// markOf returns the failure or the skip that kept a case from running, or nil.
// go test marks a benchmark that stops in its first iteration without the suffix
// for GOMAXPROCS, perhaps before it has named the package, and never names its
// sub-benchmarks.
func markOf(f *results.File, id results.ID) *results.Case {
	name := results.TrimProcs(id.Name)
	for {
		for _, pkg := range []string{id.Package, ""} {
			c := f.Find(results.ID{Package: pkg, Name: name})
			if c != nil && !c.Measured() {
				return c
			}
		}
		slash := strings.LastIndex(name, "/")
		if slash < 0 {
			return nil
		}
		name = name[:slash]
	}
}

// presence judges a case by where it has values. Either side may be nil. There
// is no verdict on a case that neither side ran.
func presence(old, now *results.Case) (Verdict, string) {
	switch {
	case failed(now) && failed(old):
		return Failed, because("failed on both sides", now.Reason)
	case failed(now):
		return Failed, because("failed on the new side", now.Reason)
	case now.Measured() && old.Measured():
		return Undecided, ""
	case now.Measured() && failed(old):
		return Added, mendedDetail
	case now.Measured():
		return Added, addedDetail
	case !old.Measured() && !failed(old):
		return "", ""
	case now != nil:
		return Missing, because("skipped on the new side", now.Reason)
	}
	return Missing, "missing from the new side"
}

// These are the details of the two kinds of new case.
const (
	mendedDetail = "mended: it failed on the old side"
	addedDetail  = "new, with no old time"
)

func because(what, reason string) string {
	switch {
	case reason == "":
		return what
	case strings.HasPrefix(reason, "("):
		// This is how hpcbench writes a reason.
		return what + " " + reason
	}
	return what + ": " + reason
}

func brokenDetail(run results.BrokenRun) string {
	return because("it ends in FAIL, and names no benchmark", run.Reason)
}
