package history

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hpcbench/hpcbench/internal/report"
	"github.com/hpcbench/hpcbench/internal/report/document"
	"github.com/hpcbench/hpcbench/internal/report/results"
)

// mostListed is the most changes at one run, and the most notes of one kind, that a report lists.
const mostListed = 25

// A finding is a change of a series.
type finding struct {
	*Series
	Change
}

// findings returns all changes by their runs, steps before creeps, and the largest first.
func (h *History) findings() []finding {
	var all []finding
	for _, s := range h.Series {
		for _, c := range s.Changes {
			all = append(all, finding{s, c})
		}
	}
	slices.SortStableFunc(all, func(a, b finding) int {
		return cmp.Or(a.At-b.At, cmp.Compare(b.Kind, a.Kind), cmp.Compare(b.magnitude(), a.magnitude()))
	})
	return all
}

func (c Change) magnitude() float64 { return math.Abs(math.Log(c.After / c.Before)) }

// Text writes the history for a terminal.
func (h *History) Text(w io.Writer) error { return h.document().Text(w) }

// Markdown writes the history in GitHub's dialect.
func (h *History) Markdown(w io.Writer) error { return h.document().Markdown(w) }

// HTML writes one page, with a plot of each series.
func (h *History) HTML(w io.Writer) error {
	plots, err := h.plots()
	if err != nil {
		return err
	}
	return append(h.document(), plots...).HTML(w, "Speed over time", h.extent())
}

// CSV writes a record for each change.
func (h *History) CSV(w io.Writer) error {
	records := [][]string{{"case", "at", "change", "kind", "until", "before_ns", "after_ns", "environment"}}
	text := document.SpreadsheetText
	for _, f := range h.findings() {
		environment := strings.Join(h.environmentChanges(f.Since, f.At), "; ")
		records = append(records, []string{
			text(f.Name), text(h.Runs[f.At].Label), strconv.FormatFloat(f.Size(), 'f', 4, 64), string(f.Kind), text(h.Runs[f.Until].Label),
			strconv.FormatFloat(f.Before, 'g', 7, 64), strconv.FormatFloat(f.After, 'g', 7, 64), text(environment),
		})
	}
	return csv.NewWriter(w).WriteAll(records)
}

func (h *History) extent() string {
	return fmt.Sprintf("%s in %s, from %s to %s", report.Count(len(h.Series), "case"), report.Count(len(h.Runs), "run"),
		h.Runs[0].shortLabel(), h.Runs[len(h.Runs)-1].shortLabel())
}

func (h *History) document() document.Document {
	findings := h.findings()
	d := document.Document{{Title: "History", Text: strings.TrimSpace(h.extent() + ". " + h.summary(findings))}}
	for len(findings) > 0 {
		first := findings[0]
		end := slices.IndexFunc(findings, func(f finding) bool { return f.At != first.At || f.Kind != first.Kind })
		if end < 0 {
			end = len(findings)
		}
		d = append(d, h.section(findings[:end]))
		findings = findings[end:]
	}
	if notes := h.warnings(); len(notes) > 0 {
		d = append(d, document.Section{Title: "Worth checking", Notes: notes})
	}
	if notes := h.environmentNotes(0, len(h.Runs)-1); notes != nil {
		d = append(d, document.Section{Title: "Changes of the environment", Notes: notes})
	}
	return d
}

func (h *History) summary(findings []finding) string {
	if len(h.Runs) < leastRuns {
		return fmt.Sprintf("A change can be found from %d runs on; hpcbench gate judges two. %s", leastRuns, h.firstToLast())
	}
	if findings == nil {
		return "No step or creep can be told from the noise. " + h.lastRunHint()
	}
	kinds := map[Kind]int{}
	for _, f := range findings {
		kinds[f.Kind]++
	}
	return fmt.Sprintf("Found %s and %s. A change is that of the time, so + is slower.",
		report.Count(kinds[Step], string(Step)), report.Count(kinds[Creep], string(Creep)))
}

// lastRunHint keeps a summary without findings from sounding like an all-clear.
func (h *History) lastRunHint() string {
	if h.lastRunWarning() == "" {
		return ""
	}
	return "But the last run stands out: see below."
}

// firstToLast describes a history that is too short for any test.
func (h *History) firstToLast() string {
	shift := func(s *Series) float64 { return s.points[len(s.points)-1].y - s.points[0].y }
	total := 0.0
	for _, s := range h.Series {
		total += shift(s)
	}
	most := slices.MaxFunc(h.Series, func(a, b *Series) int { return cmp.Compare(math.Abs(shift(a)), math.Abs(shift(b))) })
	return fmt.Sprintf("Without a test: from first to last, times moved by %+.0f%% in the geometric mean, and most in %s (%+.0f%%).",
		100*math.Expm1(total/float64(len(h.Series))), most.Name, 100*math.Expm1(shift(most)))
}

// section shows the changes of one kind that start at one run.
func (h *History) section(findings []finding) document.Section {
	first := findings[0]
	where := fmt.Sprintf("%s (run %d)", h.Runs[first.At].shortLabel(), first.At+1)
	s := document.Section{Title: "Step at " + where, Minor: true}
	if first.Kind == Creep {
		s.Title = "Creep from " + where
	}
	s.Table = &document.Table{Header: []string{"case", "times", "before", "after", "change"}, Keys: 2, Figures: true}
	since := first.Since
	until := first.Until
	for _, f := range findings[:min(len(findings), mostListed)] {
		row := document.Cells(f.Name, f.sparkline(), report.Time(f.Before), report.Time(f.After), fmt.Sprintf("%+.1f%%", 100*f.Size()))
		if f.Kind == Creep {
			row[len(row)-1].Notes = []string{"by run " + strconv.Itoa(f.Until+1)}
		}
		s.Table.Rows = append(s.Table.Rows, row)
		since = min(since, f.Since)
		until = max(until, f.Until)
	}
	if len(findings) > mostListed {
		s.Notes = []string{fmt.Sprintf("%d more cases changed by less; --format csv has them all.", len(findings)-mostListed)}
	}
	if first.Kind == Step && since < first.At-1 {
		s.Notes = append(s.Notes, "The runs just before lack the case, or stand out. The step may have come at any time after "+h.Runs[since].shortLabel()+".")
	}
	if first.Kind == Creep {
		for _, note := range h.environmentNotes(first.At, until) {
			s.Notes = append(s.Notes, "Changed during the creep, at "+note)
		}
		return s
	}
	environment := h.environmentChanges(since, first.At)
	for _, change := range limited(environment) {
		s.Notes = append(s.Notes, "Changed in the environment: "+change+".")
	}
	if environment == nil {
		s.Notes = append(s.Notes, "The files show no change in the environment here.")
	}
	return s
}

// sparkline draws a series in one line of text. Each bar is the median of some runs.
func (s *Series) sparkline() string {
	const width = 16
	bars := []rune("▁▂▃▄▅▆▇█")
	n := min(width, len(s.points))
	heights := make([]float64, n)
	for i := range heights {
		heights[i] = medianY(s.points[i*len(s.points)/n : (i+1)*len(s.points)/n])
	}
	low := slices.Min(heights)
	span := max(slices.Max(heights)-low, leastChange)
	line := make([]rune, n)
	for i, height := range heights {
		line[i] = bars[int(math.Round((height-low)/span*float64(len(bars)-1)))]
	}
	return string(line)
}

// runKeys are the facts that name a run, and do not describe its environment.
var runKeys = []string{"date", "commit"}

// environmentChanges describes the facts that differ between two runs.
func (h *History) environmentChanges(from, to int) []string {
	before := h.Runs[from].file
	after := h.Runs[to].file
	var changes []string
	for _, key := range results.Provenance(before, after) {
		if before.Fact(key) != after.Fact(key) && !slices.Contains(runKeys, key) {
			changes = append(changes, fmt.Sprintf("%s from %s to %s", key, cmp.Or(before.Fact(key), "not set"), cmp.Or(after.Fact(key), "not set")))
		}
	}
	return changes
}

// environmentNotes lists the changes of the environment from one run to a later one.
func (h *History) environmentNotes(from, to int) []string {
	var notes []string
	for i := from + 1; i <= to; i++ {
		if changes := h.environmentChanges(i-1, i); changes != nil {
			notes = append(notes, fmt.Sprintf("%s (run %d): %s.", h.Runs[i].shortLabel(), i+1, strings.Join(limited(changes), "; ")))
		}
	}
	return limited(notes)
}

// limited keeps the last of many notes, which are the latest.
func limited(notes []string) []string {
	if len(notes) <= mostListed {
		return notes
	}
	return append([]string{fmt.Sprintf("(%d more are left out)", len(notes)-mostListed)}, notes[len(notes)-mostListed:]...)
}
