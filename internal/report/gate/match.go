package gate

import (
	"cmp"
	"errors"
	"fmt"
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
	if before.HasFailure() && slices.ContainsFunc(r.Rows, func(row *Row) bool { return row.Detail == unprecedented }) {
		r.Notes = append(r.Notes, "A benchmark failed on the old side. If that ended its run, the cases after it count as new, and are not judged.")
	}
	return r, cmp.Or(r.checkDirections(), r.checkJudged())
}

// A pair is one case on the two sides. Either may be nil.
type pair struct {
	id       results.ID
	old, now *results.Case
}

func pairCases(before, after *results.File) []pair {
	var pairs []pair
	// standIns holds the failures and skips that stand in for a case of another name.
	standIns := map[*results.Case]bool{}
	find := func(f *results.File, id results.ID) *results.Case {
		c := f.Find(id)
		if c == nil {
			c = markFor(f, id)
			standIns[c] = true
		}
		return c
	}
	for _, c := range before.Cases {
		pairs = append(pairs, pair{c.ID, c, find(after, c.ID)})
	}
	for _, c := range after.Cases {
		if before.Find(c.ID) == nil {
			pairs = append(pairs, pair{c.ID, find(before, c.ID), c})
		}
	}
	return slices.DeleteFunc(pairs, func(p pair) bool {
		return p.now == nil && standIns[p.old] || p.old == nil && standIns[p.now]
	})
}

// markFor returns the failure or the skip that kept a case from running, or nil.
// go test marks a benchmark that stops in its first iteration without the suffix
// for GOMAXPROCS, perhaps before it has named the package, and never names its
// sub-benchmarks.
func markFor(f *results.File, id results.ID) *results.Case {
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
	failedBefore := old != nil && old.Failed
	switch {
	case now != nil && now.Failed && failedBefore:
		return Failed, because("failed on both sides", now.Reason)
	case now != nil && now.Failed:
		return Failed, because("failed on the new side", now.Reason)
	case now.Measured() && old.Measured():
		return Undecided, ""
	case now.Measured() && failedBefore:
		return Added, mended
	case now.Measured():
		return Added, unprecedented
	case !old.Measured() && !failedBefore:
		return "", ""
	case now != nil:
		return Missing, because("skipped on the new side", now.Reason)
	}
	return Missing, "missing from the new side"
}

// The two kinds of new case.
const (
	mended        = "mended: it failed on the old side"
	unprecedented = "new, with no old time"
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

// checkBase refuses a baseline that may lack any of its cases, which would then pass as new.
func checkBase(before *results.File) error {
	var causes []string
	for _, run := range before.Broken {
		what := "a run"
		if run.Package != "" {
			what = "the package " + run.Package
		}
		causes = append(causes, fmt.Sprintf("%s (%s)", what, brokenDetail(run)))
	}
	if causes == nil {
		return nil
	}
	return fmt.Errorf("the base is broken: in %s, %s; take a baseline that builds and runs, or leave that package out on both sides",
		before.Path, strings.Join(causes, ", and "))
}

func checkHardware(before, after *results.File) error {
	for _, key := range results.HardwareKeys {
		a, b := before.Fact(key), after.Fact(key)
		if a != "" && b != "" && a != b {
			return fmt.Errorf("the two sides come from different hardware: %s is %q in %s and %q in %s; "+
				"measure both on one machine, or set machines side by side with hpcbench compare", key, a, before.Path, b, after.Path)
		}
	}
	return nil
}

// checkDirections refuses a threshold for a unit that cannot be judged.
func (r *Report) checkDirections() error {
	for _, row := range r.Rows {
		for _, m := range row.Measures {
			if m.demanded && m.kind.Better == results.Unknown {
				return fmt.Errorf("%s has a threshold, but no known direction; %s", m.Unit, declareUnit(m.Unit))
			}
		}
	}
	return nil
}

func declareUnit(unit string) string {
	return fmt.Sprintf(`print a line such as "Unit %s better=lower" with the results`, unit)
}

// checkJudged refuses a gate that has nothing to judge.
func (r *Report) checkJudged() error {
	judged := func(row *Row) bool {
		skipped := row.Verdict == Missing && r.New.Find(row.id) != nil
		return row.compared() && row.Verdict != Shown || row.Verdict == Failed || row.Detail == mended || skipped
	}
	if slices.ContainsFunc(r.Rows, judged) {
		return nil
	}
	if shown := r.with(Shown); len(shown) > 0 {
		unit := shown[0].Measures[0].Unit
		return fmt.Errorf("there is nothing to judge: every unit that both sides have is off, or has no known direction; %s", declareUnit(unit))
	}
	measured := slices.IndexFunc(r.Old.Cases, (*results.Case).Measured)
	if measured < 0 {
		return fmt.Errorf("%s has no timed case, so there is nothing in common to judge; take a baseline that runs", r.Old.Path)
	}
	example := "none"
	name := results.Names(r.Old, r.New)
	if len(r.New.Cases) > 0 {
		example = name(r.New.Cases[0].ID)
	}
	return fmt.Errorf("%s and %s have no case in common (one has %s, the other %s); select the same cases, under the same labels, on both sides",
		r.Old.Path, r.New.Path, name(r.Old.Cases[measured].ID), example)
}
