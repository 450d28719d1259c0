package compare

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/internal/report"
	"github.com/hpcbench/hpcbench/internal/report/document"
	"github.com/hpcbench/hpcbench/internal/report/results"
)

// gap stands where a column has nothing to show.
const gap = "–"

// legend explains the tables, given how the best is marked.
func (c *Comparison) legend(mark string) string {
	var spreads report.Spreads
	for _, s := range c.suites {
		for _, r := range s.rows {
			r.cellsOfTable(&spreads)
		}
	}
	first := "Each figure is a median, with its speed as a multiple of the first column's."
	last := "The fastest of a row is " + mark + ", and " + gap + " is a case that was not run."
	return strings.Join(slices.Concat([]string{first}, spreads.Legend(), []string{last}), " ")
}

// Text writes the comparison for a terminal.
func (c *Comparison) Text(w io.Writer) error { return c.document("marked *").Text(w) }

// Markdown writes the comparison in GitHub's dialect.
func (c *Comparison) Markdown(w io.Writer) error { return c.document("bold").Markdown(w) }

func (c *Comparison) document(mark string) document.Document {
	d := c.opening(c.differingFacts(), "What differs between the environments")
	for _, s := range c.suites {
		d = append(d, document.Section{Title: s.name, Table: s.table()})
	}
	return append(d, document.Section{Text: c.legend(mark)})
}

// opening returns what stands before the suites: the summary, the warnings, and
// some facts of the environments.
func (c *Comparison) opening(facts []string, factsTitle string) (d document.Document) {
	if table := c.summary(); table.Rows != nil {
		d = append(d, document.Section{Title: "Best implementation of each primitive", Table: table})
	}
	if notes := c.warnings(); notes != nil {
		d = append(d, document.Section{Title: "Worth checking", Notes: notes})
	}
	if len(facts) > 0 {
		d = append(d, document.Section{Title: factsTitle, Table: c.environments(facts)})
	}
	return d
}

func (c *Comparison) files() (files []*results.File) {
	for _, m := range c.machines {
		if !slices.Contains(files, m.File) {
			files = append(files, m.File)
		}
	}
	return files
}

// facts returns the keys of the provenance. What one host says for itself, as
// HOST.key, shows under the key in that host's column.
func (c *Comparison) facts() []string {
	return slices.DeleteFunc(results.Provenance(c.files()...), func(key string) bool {
		return slices.ContainsFunc(c.machines, func(m *Machine) bool { return m.host != "" && strings.HasPrefix(key, m.host+".") })
	})
}

func (c *Comparison) differingFacts() []string {
	return slices.DeleteFunc(c.facts(), func(key string) bool {
		return key == "date" || !slices.ContainsFunc(c.machines, func(m *Machine) bool { return m.fact(key) != c.machines[0].fact(key) })
	})
}

func (c *Comparison) summary() *document.Table {
	t := &document.Table{Header: []string{"primitive", "machine", "best", "peak rate", "at", "lead over the next"}, Keys: 2}
	bySuite := make([]groups[*entry], len(c.machines))
	for i, m := range c.machines {
		bySuite[i] = timedBy(m.entries, suiteOf)
	}
	for _, s := range c.suites {
		for i, m := range c.machines {
			entries := bySuite[i].values[s.name]
			if entries == nil || s.name == otherSuite {
				continue
			}
			w := winner(entries)
			peak, at, lead := gap, gap, gap
			if w.peak.rateUnit != "" {
				peak, at = document.Quantity(w.peak.rate.Center, w.peak.rateUnit), strings.Join(w.peak.problem()[1:], " ")
			}
			if w.rival != "" {
				lead = fmt.Sprintf("%s %s (%s)", times(w.lead), w.rival, report.Count(w.shared, "case"))
			}
			t.Rows = append(t.Rows, document.Cells(s.name, m.Label, w.impl, peak, at, lead))
		}
	}
	return t
}

func (c *Comparison) warnings() (notes []string) {
	for _, f := range c.files() {
		if !f.Finished {
			notes = append(notes, stem(f.Path)+" was cut short: it does not end in PASS or FAIL, so cases or samples may be missing.")
		}
		if ranks := f.Fact("oversubscribed"); ranks != "" {
			notes = append(notes, stem(f.Path)+" had more ranks than CPUs at "+ranks+", so those times show the scheduler.")
		}
	}
	typical := typicalTimes(c.machines)
	for _, m := range c.machines {
		failed := slices.DeleteFunc(slices.Clone(m.entries), func(e *entry) bool { return !e.Failed })
		if len(failed) > 0 {
			notes = append(notes, fmt.Sprintf("%s: %s failed, starting with %s. A case that fails has no timing.",
				m.Label, report.Count(len(failed), "case"), failed[0].name))
		}
		for _, text := range append(m.suspects(), m.slowAmongHosts(typical)...) {
			notes = append(notes, m.Label+": "+text)
		}
	}
	return notes
}

func (c *Comparison) environments(keys []string) *document.Table {
	t := &document.Table{Header: []string{""}, Keys: 1}
	for _, m := range c.machines {
		t.Header = append(t.Header, m.Label)
	}
	for _, key := range keys {
		texts := []string{key}
		for _, m := range c.machines {
			texts = append(texts, cmp.Or(m.fact(key), gap))
		}
		t.Rows = append(t.Rows, document.Cells(texts...))
	}
	return t
}

func (s *suite) table() *document.Table {
	t := &document.Table{Header: append([]string{"case", "unit"}, s.columns...), Keys: 2, Figures: true}
	for _, r := range s.rows {
		t.Rows = append(t.Rows, r.cellsOfTable(new(report.Spreads)))
	}
	means, common, unit := s.means()
	if common == nil {
		return t
	}
	scale := scaleOf(means, unit, (*mean).shown)
	cells := document.Cells("geomean of "+report.Count(len(common), "common case"), scale.Unit)
	best := bestMean(means)
	for i, m := range means {
		cell := document.Cell{Text: gap}
		if m != nil {
			cell = document.Cell{Text: scale.Number(m.shown()), Asides: []string{"", ratioAside(i, m.speedup)}, Marked: m == best}
		}
		cells = append(cells, cell)
	}
	t.Rows = append(t.Rows, cells)
	return t
}

func (r *row) cellsOfTable(spreads *report.Spreads) []document.Cell {
	unit, best := r.unit(), r.best()
	scale := scaleOf(r.cells, unit, func(e *entry) float64 { return e.shown(unit).Center })
	cells := document.Cells(r.label, scale.Unit)
	for i, e := range r.cells {
		cell := document.Cell{Text: cmp.Or(e.absence(), gap)}
		if e.timed() {
			samples := e.Values(unit)
			if unit == "" {
				samples = e.Times
			}
			cell = document.Cell{Text: scale.Number(e.shown(unit).Center), Marked: e == best,
				Asides: []string{spreads.Of(samples), ratioAside(i, speedup(r.cells[0], e))}}
			if e.serial {
				cell.Asides = append(cell.Asides, "serial")
			}
		}
		cells = append(cells, cell)
	}
	return cells
}

// absence says why an entry has no time, or is "" for a case that was not run.
func (e *entry) absence() string {
	if e != nil && e.Failed {
		return "FAIL"
	}
	if e != nil && e.Measured() {
		return "no time"
	}
	return ""
}

// scaleOf returns the scale that suits the least positive value of a row.
func scaleOf[T any](things []*T, unit string, value func(*T) float64) document.Scale {
	least := math.Inf(1)
	for _, thing := range things {
		if thing != nil && value(thing) > 0 {
			least = min(least, value(thing))
		}
	}
	if math.IsInf(least, 1) {
		return document.Scale{Factor: 1}
	}
	return document.ScaleFor(least, unit)
}

func ratioAside(column int, speedup float64) string {
	if column == 0 || speedup == 0 {
		return ""
	}
	return times(speedup)
}

func times(ratio float64) string {
	if ratio < 1 {
		return document.Digits(ratio, 2) + "×"
	}
	return document.Digits(ratio, 3) + "×"
}
