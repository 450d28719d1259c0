package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/internal/report"
	"github.com/hpcbench/hpcbench/internal/report/document"
)

// details returns the tables of all cases. The legend says how the best is marked.
func (c *Comparison) details(mark string) document.Document {
	var d document.Document
	var spreads report.Spreads
	librariesOnly := false
	for _, whole := range tables(c.machines, c.by) {
		title := whole.suite
		for _, block := range whole.blocks() {
			block.sortRows()
			d = append(d, document.Section{Title: title, Minor: true, Table: block.document(&spreads, c.librariesInFiles())})
			librariesOnly = librariesOnly || slices.Contains(block.contenders(), false)
			title = ""
		}
	}
	legend := []string{"Each figure is a median, with its speed as a multiple of the first's in its row."}
	legend = append(legend, spreads.Legend()...)
	legend = append(legend, "The fastest of a row is "+mark+", and "+document.Gap+" is a case that was not run.")
	if librariesOnly {
		legend = append(legend, "Where libraries are compared, only they can be the fastest: "+yardstick+" is the yardstick.")
	}
	return slices.Insert(d, 0, document.Section{Title: "All cases", Text: strings.Join(legend, " ")})
}

// blocks splits a table into parts that share no column, and drops its empty columns.
func (t *table) blocks() []*table {
	// Each column starts as a block of its own, and a row joins the blocks of its cells.
	blockOf := make([]int, len(t.columns))
	for i := range blockOf {
		blockOf[i] = i
	}
	for _, r := range t.rows {
		joined := blockOf[r.firstColumn()]
		for i, e := range r.cells {
			if e != nil && blockOf[i] != joined {
				replaceAll(blockOf, blockOf[i], joined)
			}
		}
	}
	var blocks []*table
	for block, rows := range groupBy(t.rows, func(r *row) int { return blockOf[r.firstColumn()] }).all {
		part := &table{suite: t.suite, columns: inBlock(t.columns, blockOf, block)}
		for _, r := range rows {
			part.rows = append(part.rows, &row{name: r.name, cells: inBlock(r.cells, blockOf, block)})
		}
		blocks = append(blocks, part)
	}
	return blocks
}

func (r *row) firstColumn() int {
	return slices.IndexFunc(r.cells, func(e *entry) bool { return e != nil })
}

func replaceAll(values []int, old, now int) {
	for i, value := range values {
		if value == old {
			values[i] = now
		}
	}
}

// inBlock takes from a value for each column those of one block.
func inBlock[V any](values []V, blockOf []int, block int) []V {
	var kept []V
	for i, v := range values {
		if blockOf[i] == block {
			kept = append(kept, v)
		}
	}
	return kept
}

// sortRows brings together the rows that differ only in size, from the smallest up.
func (t *table) sortRows() {
	curves := groupBy(t.rows, func(r *row) string { return r.name.Without("n").String() })
	t.rows = nil
	for _, rows := range curves.all {
		slices.SortStableFunc(rows, func(a, b *row) int { return cmp.Compare(a.size(), b.size()) })
		t.rows = append(t.rows, rows...)
	}
}

func (r *row) size() float64 {
	size, _ := r.cells[r.firstColumn()].size()
	return size
}

// document spells a table. With ofLibraries set, its mean leaves out the rows of the
// yardstick and the oracle, which are the same in every column.
func (t *table) document(spreads *report.Spreads, ofLibraries bool) *document.Table {
	labels := each(t.columns, func(c column) string { return c.label })
	shown := &document.Table{Header: append([]string{"case", "unit"}, labels...), Keys: 2, Figures: true, Sparse: true}
	contenders := t.contenders()
	for _, r := range t.rows {
		shown.Rows = append(shown.Rows, r.documentCells(t.label(r), contenders, spreads))
	}
	averaged := *t
	thing := "common case"
	if ofLibraries {
		averaged.rows = where(t.rows, func(r *row) bool { return r.name.Get("impl") != yardstick && r.name.Get("impl") != oracle })
		thing = "common library case"
	}
	// A mean compares nothing unless it spans several rows and columns.
	if m := averaged.means(); m.rows > 1 && len(where(m.times, positive)) > 1 {
		shown.Rows = append(shown.Rows, m.documentCells("geomean of "+report.Count(m.rows, thing), contenders))
	}
	return shown
}

func notEmpty(text string) bool { return text != "" }

func positive(x float64) bool { return x > 0 }

func (r *row) documentCells(label string, contenders []bool, spreads *report.Spreads) []document.Cell {
	unit := r.unit()
	timed := where(r.cells, (*entry).timed)
	if slices.ContainsFunc(timed, (*entry).latencyBound) {
		unit = ""
	}
	figures := each(timed, func(e *entry) float64 { return e.shown(unit).Center })
	scale := document.ScaleForAll(figures, unit)
	best := fastest(r.times(), contenders)
	cells := document.Cells(label, scale.Unit)
	for i, e := range r.cells {
		cell := document.Cell{Text: cmp.Or(e.absence(), document.Gap), Marked: i == best}
		if e.timed() {
			samples := e.Times
			if unit != "" {
				samples = e.Values(unit)
			}
			cell.Text = scale.Number(e.shown(unit).Center)
			cell.Asides = []string{spreads.Of(samples), ratioAside(i, speedup(r.cells[0], e))}
			if e.serial {
				cell.Asides = append(cell.Asides, "serial")
			}
		}
		if e != nil {
			cell.Notes = where([]string{e.host, e.unstatedRemark()}, notEmpty)
		}
		cells = append(cells, cell)
	}
	return cells
}

func (m means) documentCells(label string, contenders []bool) []document.Cell {
	scale := document.ScaleForAll(where(m.shown, positive), m.unit)
	best := fastest(m.times, contenders)
	cells := document.Cells(label, scale.Unit)
	for i, figure := range m.shown {
		cell := document.Cell{Text: document.Gap}
		if figure > 0 {
			cell = document.Cell{Text: scale.Number(figure), Asides: []string{"", ratioAside(i, m.speedup(i))}, Marked: i == best}
		}
		cells = append(cells, cell)
	}
	return cells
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
