package gate

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"golang.org/x/perf/benchunit"

	"github.com/hpcbench/hpcbench/internal/report"
	"github.com/hpcbench/hpcbench/internal/report/document"
	"github.com/hpcbench/hpcbench/internal/report/results"
)

// A table lists the cases that passed only if they are at most mostPassing.
const mostPassing = 500

// Text writes the report for a terminal, with the verdict last.
func (r *Report) Text(w io.Writer) error {
	return append(r.sections(), document.Section{Title: r.Headline()}).Text(w)
}

// Markdown writes the report with the verdict first.
func (r *Report) Markdown(w io.Writer) error {
	return append(document.Document{{Title: r.Headline()}}, r.sections()...).Markdown(w)
}

// Headline gives the verdict on the whole, and how many cases have each verdict.
func (r *Report) Headline() string {
	var counts []string
	for _, verdict := range verdicts {
		if rows := r.with(verdict); len(rows) > 0 {
			counts = append(counts, count(verdict, rows))
		}
	}
	tally := strings.Join(counts, ", ")
	switch r.Outcome() {
	case Fails:
		return "FAIL: " + tally
	case NoVerdict:
		return "NO VERDICT: " + tally
	case LetThrough:
		return "NO VERDICT, let through by --allow-undecided: " + tally
	}
	return "PASS: " + tally + r.margin()
}

func count(verdict Verdict, rows []*Row) string {
	n := len(rows)
	suspects := len(slices.DeleteFunc(rows, func(row *Row) bool { return !row.suspect() }))
	switch {
	case verdict == Regression:
		return report.Count(n, string(verdict))
	case verdict == Pass:
		return fmt.Sprintf("%d within the threshold", n)
	case verdict == Shown:
		return fmt.Sprintf("%d only shown", n)
	case suspects > 0:
		return fmt.Sprintf("%d undecided (%d slower)", n, suspects)
	}
	return fmt.Sprintf("%d %s", n, verdict)
}

// margin gives the largest slowdown that the samples do not rule out.
func (r *Report) margin() string {
	largest := 1.0
	judged := false
	for _, row := range r.Rows {
		for _, m := range row.Measures {
			if row.compared() && m.paired() && m.Verdict != Shown {
				largest = m.notRuledOut(largest)
				judged = true
			}
		}
	}
	switch {
	case !judged:
		return "; no case has a baseline"
	case math.IsInf(largest, 1):
		return "; the samples put no bound on a slowdown"
	}
	// Rounding up keeps the claim true, and the small term keeps 5% from becoming 5.1%.
	return fmt.Sprintf("; up to %.1f%% slower is not ruled out", math.Abs(math.Ceil(1000*(largest-1)-1e-6))/10)
}

// Advice names the first case that looks slower, and says what would decide it.
func (r *Report) Advice() string {
	row := r.Rows[slices.IndexFunc(r.Rows, (*Row).suspect)]
	return row.Name + ": " + row.sentence()
}

func (r *Report) sections() document.Document {
	var d document.Document
	if changes := r.changes(); changes.Rows != nil {
		d = append(d, document.Section{Title: "What changed in the environment", Table: changes})
	}
	table := &document.Table{Header: []string{"case", "verdict", "old", "new", "change"}, Keys: 2, Figures: true}
	notes := slices.Clone(r.Notes)
	passing := len(r.with(Pass))
	if passing > mostPassing {
		notes = append(notes, fmt.Sprintf("The %d cases within the threshold are not listed; --format json has them.", passing))
	}
	var reasons []string
	var spreads report.Spreads
	for _, row := range r.Rows {
		if row.Verdict == Pass && passing > mostPassing {
			continue
		}
		table.Rows = append(table.Rows, r.tableRows(row, &spreads)...)
		hasNoisyMean := slices.ContainsFunc(row.Measures, func(m *Measure) bool { return m.meanIsNoise })
		if r.fails(row) || row.Verdict == Undecided || hasNoisyMean {
			reasons = append(reasons, row.Name+": "+row.sentence())
		}
	}
	if table.Rows != nil {
		d = append(d, document.Section{Table: table})
	}
	notes = slices.Concat(reasons, notes, spreads.Legend())
	if len(notes) > 0 {
		d = append(d, document.Section{Notes: notes})
	}
	return d
}

// tableRows returns a line for each unit of a case. A unit that has passed
// unchanged is left out, unless it is the first.
func (r *Report) tableRows(row *Row, spreads *report.Spreads) [][]document.Cell {
	if !row.compared() {
		m := &Measure{}
		if len(row.Measures) > 0 {
			m = row.Measures[0]
		}
		verdict := document.Cell{Text: string(row.Verdict), Marked: r.blocks(row)}
		line := []document.Cell{{Text: row.Name}, verdict, m.cell(m.Old, spreads), m.cell(m.New, spreads), {}}
		return [][]document.Cell{line}
	}
	var lines [][]document.Cell
	for i, m := range row.Measures {
		if i > 0 && m.Verdict == Pass && m.unchanged() {
			continue
		}
		verdict := document.Cell{Text: string(m.Verdict), Marked: r.blocks(row) && m.Verdict == row.Verdict}
		lines = append(lines, []document.Cell{{Text: row.Name}, verdict, m.cell(m.Old, spreads), m.cell(m.New, spreads), {Text: m.percent(m.Ratio)}})
	}
	return lines
}

// changes lists the facts of the environment on which the two sides differ.
func (r *Report) changes() *document.Table {
	t := &document.Table{Header: []string{"", "old", "new"}, Keys: 1}
	for _, key := range results.Provenance(r.Old, r.New) {
		old := r.Old.Fact(key)
		now := r.New.Fact(key)
		if old != now && key != "date" {
			t.Rows = append(t.Rows, document.Cells(key, cmp.Or(old, "not set"), cmp.Or(now, "not set")))
		}
	}
	return t
}

func (m *Measure) cell(values []float64, spreads *report.Spreads) document.Cell {
	if len(values) == 0 {
		return document.Cell{}
	}
	if slices.ContainsFunc(values, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }) {
		return document.Cell{Text: "not finite in " + m.Unit}
	}
	center := median(values)
	cell := document.Cell{Text: report.Time(center)}
	if m.Unit != results.TimeUnit {
		cell.Text = benchunit.Scale(center, benchunit.ClassOf(m.Unit)) + " " + m.Unit
	}
	// A spread is relative, which needs a positive median. A count that never varies has none.
	if center > 0 && (m.Unit == results.TimeUnit || !constant(values)) {
		cell.Asides = []string{spreads.Of(values)}
	}
	return cell
}

// change turns a ratio into the change of the value, which for a rate has the other sign.
func (m *Measure) change(ratio float64) float64 {
	if m.kind.Better == results.Higher {
		return 1/ratio - 1
	}
	return ratio - 1
}

func (m *Measure) percent(ratio float64) string {
	change := m.change(ratio)
	switch {
	case !m.paired() || math.IsNaN(change):
		return ""
	case math.IsInf(change, 1):
		return "+∞%"
	}
	return fmt.Sprintf("%+.2f%%", 100*change)
}

// sentence gives the verdict with its reasons, from each unit that has a part in it.
func (row *Row) sentence() string {
	if !row.compared() {
		return row.Detail
	}
	var parts []string
	for _, m := range row.Measures {
		decisive := m.Verdict == row.Verdict && (len(parts) == 0 || m.Verdict.final() || m.suspect)
		if decisive || m.meanIsNoise {
			parts = append(parts, m.sentence())
		}
	}
	return strings.Join(parts, "; ")
}

func (m *Measure) sentence() string {
	switch {
	case m.Verdict == Shown:
		return "not judged in " + m.Unit
	case m.percent(m.Ratio) == "":
		return m.Detail
	}
	text := fmt.Sprintf("%s at %s", m.Verdict, m.percent(m.Ratio))
	if m.Unit != results.TimeUnit {
		text += " in " + m.Unit
	}
	if m.meanBeyond() && !m.medianBeyond() {
		text += ", and " + m.percent(m.MeanRatio) + " in the mean"
	}
	text += fmt.Sprintf(" (threshold %.4g%%)", 100*m.Threshold)
	if m.meanIsNoise {
		text += "; that mean counts as noise, since the slow rounds are very few or on both sides"
	}
	if m.Detail != "" {
		text += "; " + m.Detail
	}
	return text
}
