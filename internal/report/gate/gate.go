// Package gate decides whether new benchmark results are worse than old ones.
//
// [Gate.Files] judges samples that were taken beforehand, by a rank test.
// [Gate.Commands] takes samples itself, in pairs, and judges them by sequential
// sign tests. Both give a [Report], with a [Row] for each case and in it a
// [Measure] for each unit. An error means that there is nothing to report, and
// says what would change that.
package gate

import (
	"slices"

	"github.com/hpcbench/hpcbench/internal/report/results"
)

// A Gate is the user's policy.
type Gate struct {
	Thresholds Thresholds
	// Strict makes any undecided case fail the gate.
	Strict bool
	// AllowUndecided lets an undecided case through even if it looks slower.
	AllowUndecided bool
}

// A Verdict is what the gate says of one case, or of one of its units.
type Verdict string

// The verdicts, in the order of a report.
const (
	Regression Verdict = "regression" // significantly slower, and beyond the threshold
	Failed     Verdict = "failed"     // wrong, crashed or hung on the new side
	Missing    Verdict = "missing"    // on the old side only
	Undecided  Verdict = "undecided"  // shown neither to regress nor to pass
	Faster     Verdict = "faster"     // significantly, and by more than the threshold
	Added      Verdict = "new"        // without an old value to be held to
	Pass       Verdict = "pass"       // shown to be within the threshold
	Shown      Verdict = "shown"      // not judged: the unit has no known direction, or is off
)

var verdicts = []Verdict{Regression, Failed, Missing, Undecided, Faster, Added, Pass, Shown}

// A Row is the verdict on one case. A case counts once, in however many units it has changed.
type Row struct {
	Name    string
	Verdict Verdict
	// Detail explains a case that one side lacks. It is empty if the verdict comes from the measures.
	Detail   string
	Measures []*Measure

	id results.ID
}

// compared reports whether both sides have measured the case.
func (row *Row) compared() bool { return row.Detail == "" }

// settle gives the case the verdict of its worst unit.
func (row *Row) settle() {
	row.Verdict = Shown
	for _, m := range row.Measures {
		if m.Verdict != Added && slices.Index(verdicts, m.Verdict) < slices.Index(verdicts, row.Verdict) {
			row.Verdict = m.Verdict
		}
	}
}

// suspect reports whether the case is undecided and looks slower.
func (row *Row) suspect() bool {
	return row.Verdict == Undecided && slices.ContainsFunc(row.Measures, func(m *Measure) bool { return m.suspect })
}

// An Outcome is the verdict on the whole.
type Outcome int

// The outcomes.
const (
	// Passes means that nothing has failed, and nothing looks slower.
	Passes Outcome = iota
	// Fails means that a case has regressed, has failed or is missing.
	Fails
	// NoVerdict means that nothing has failed, but an undecided case looks slower.
	NoVerdict
	// LetThrough is NoVerdict under [Gate.AllowUndecided].
	LetThrough
)

// A Report is the outcome of a gate.
type Report struct {
	Old, New *results.File
	// Rows are in the order of the verdicts, and within one in the order of the files.
	Rows []*Row
	// Notes are sentences on the gate as a whole.
	Notes []string

	policy Gate
}

// Outcome returns the verdict on the whole.
func (r *Report) Outcome() Outcome {
	switch {
	case slices.ContainsFunc(r.Rows, r.fails):
		return Fails
	case !slices.ContainsFunc(r.Rows, (*Row).suspect):
		return Passes
	case r.policy.AllowUndecided:
		return LetThrough
	}
	return NoVerdict
}

func (r *Report) fails(row *Row) bool {
	return row.Verdict.final() || r.policy.Strict && row.Verdict == Undecided
}

// blocks reports whether a case keeps the gate from letting the change through.
func (r *Report) blocks(row *Row) bool {
	return r.fails(row) || row.suspect() && !r.policy.AllowUndecided
}

// final reports whether a verdict fails the gate whatever more samples might show.
func (v Verdict) final() bool { return v == Regression || v == Failed || v == Missing }

// conclusive reports whether some case fails the gate whatever more samples might show.
func (r *Report) conclusive() bool {
	return slices.ContainsFunc(r.Rows, func(row *Row) bool { return row.Verdict.final() })
}

// with returns the rows that have a verdict.
func (r *Report) with(verdict Verdict) []*Row {
	return slices.DeleteFunc(slices.Clone(r.Rows), func(row *Row) bool { return row.Verdict != verdict })
}

func (r *Report) sort() {
	slices.SortStableFunc(r.Rows, func(a, b *Row) int { return a.place() - b.place() })
}

// place orders rows by their verdicts. Of the undecided, those that look slower come first.
func (row *Row) place() int {
	place := 2 * slices.Index(verdicts, row.Verdict)
	if row.suspect() {
		place--
	}
	return place
}
