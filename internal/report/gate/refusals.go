package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/internal/report/results"
)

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
		old := before.Fact(key)
		now := after.Fact(key)
		if old != "" && now != "" && old != now {
			return fmt.Errorf("the two sides come from different hardware: %s is %q in %s and %q in %s; "+
				"measure both on one machine, or set machines side by side with hpcbench compare", key, old, before.Path, now, after.Path)
		}
	}
	return nil
}

// checkDirections refuses a threshold for a unit that cannot be judged.
func (r *Report) checkDirections() error {
	for _, row := range r.Rows {
		for _, m := range row.Measures {
			if m.hasOwnThreshold && m.kind.Better == results.Unknown {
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
	if slices.ContainsFunc(r.Rows, r.judged) {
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

// judged reports whether a row says something of the change. A case that one side
// merely lacks does not, since the two sides may have selected different cases.
func (r *Report) judged(row *Row) bool {
	tested := row.compared() && row.Verdict != Shown
	skipped := row.Verdict == Missing && r.New.Find(row.id) != nil
	return tested || skipped || row.Verdict == Failed || row.Detail == mendedDetail
}
