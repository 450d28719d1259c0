package document

import (
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hpcbench/hpcbench/internal/report"
)

// Text writes the document for a terminal, within [report.TerminalWidth] columns.
func (d Document) Text(w io.Writer) error {
	const bullet = "- "
	width := report.ParagraphWidth()
	var b strings.Builder
	for i, s := range d {
		if i > 0 {
			b.WriteByte('\n')
		}
		for _, text := range []string{s.Title, s.Text} {
			report.Paragraph(&b, "", report.Fold(oneLine(text), width))
		}
		if s.Table != nil {
			if err := s.Table.text(&b); err != nil {
				return err
			}
		}
		for _, note := range s.Notes {
			report.Paragraph(&b, bullet, report.Fold(oneLine(note), width-len(bullet)))
		}
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// text writes the first layout that fits: asides beside their cells' texts, asides
// below them, or a line for each cell.
func (t *Table) text(w io.Writer) error {
	for _, stacked := range []bool{false, true} {
		rows := t.spell(stacked)
		if report.Fits(t.leftColumns(), oneLineEach(t.Header), rows) {
			return report.Table(w, t.leftColumns(), oneLineEach(t.Header), rows)
		}
	}
	list := t.list()
	rows := list.spell(false)
	spreadNames(rows)
	return report.Table(w, list.leftColumns(), oneLineEach(list.Header), rows)
}

// spreadNames wraps each long name in a list's first column into the empty cells below
// it. Wrapped within its own cell, it would part the lines that belong to it.
func spreadNames(rows [][]string) {
	const (
		padding   = 2
		narrowest = 18
	)
	if len(rows) == 0 {
		return
	}
	room := report.TerminalWidth()
	for column := 1; column < len(rows[0]); column++ {
		widest := 0
		for _, row := range rows {
			widest = max(widest, utf8.RuneCountInString(row[column]))
		}
		room -= widest + padding
	}
	for i := 0; i < len(rows); i++ {
		lines := strings.Split(report.Fold(rows[i][0], max(room, narrowest)), "\n")
		for len(lines) > 1 && i+1 < len(rows) && rows[i+1][0] == "" {
			rows[i][0] = lines[0]
			lines = lines[1:]
			i++
		}
		rows[i][0] = strings.Join(lines, "\n")
	}
}

func (t *Table) leftColumns() int {
	if t.Figures {
		return t.Keys
	}
	return len(t.Header)
}

func oneLineEach(texts []string) []string {
	lines := make([]string, len(texts))
	for i, text := range texts {
		lines[i] = oneLine(text)
	}
	return lines
}

// list returns the table with a row for each cell: the keys, then the cell's heading
// and notes, then the cell. The keys stand only in the first of their rows.
func (t *Table) list() *Table {
	list := &Table{Header: slices.Concat(t.Header[:t.Keys], []string{"", ""}), Keys: t.Keys + 1, Figures: t.Figures}
	for _, row := range t.Rows {
		keys := row[:t.Keys]
		for i := t.Keys; i < len(row); i++ {
			cell := row[i]
			if !t.listed(cell) {
				continue
			}
			heading := t.Header[i]
			if len(cell.Notes) > 0 {
				heading += " (" + strings.Join(cell.Notes, "; ") + ")"
				cell.Notes = nil
			}
			list.Rows = append(list.Rows, slices.Concat(keys, []Cell{{Text: heading}, cell}))
			keys = make([]Cell, t.Keys)
		}
	}
	return list
}

// spell returns the text of each cell.
func (t *Table) spell(stacked bool) [][]string {
	rows := make([][]string, len(t.Rows))
	for column := range t.Header {
		widths := t.asideWidths(column)
		for i, row := range t.Rows {
			cell := row[column]
			text := oneLine(cell.Text)
			if t.IsFigure(column) && cell.Marked {
				text = "*" + text
			}
			lines := []string{text + alignedAsides(cell, widths)}
			if stacked {
				lines = []string{text, strings.Join(strings.Fields(alignedAsides(cell, widths)), " ")}
			}
			lines = append(lines, oneLineEach(cell.Notes)...)
			lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" })
			rows[i] = append(rows[i], strings.Join(lines, "\n"))
		}
	}
	return rows
}

// asideWidths returns the width of each kind of aside in a column.
func (t *Table) asideWidths(column int) []int {
	var widths []int
	for _, row := range t.Rows {
		for i, aside := range row[column].Asides {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], utf8.RuneCountInString(aside))
		}
	}
	return widths
}

// alignedAsides pads a cell's asides, so that those of a column stand under one another.
func alignedAsides(cell Cell, widths []int) string {
	var b strings.Builder
	for i, width := range widths {
		aside := ""
		if i < len(cell.Asides) {
			aside = oneLine(cell.Asides[i])
		}
		if width > 0 {
			b.WriteString(strings.Repeat(" ", 1+width-utf8.RuneCountInString(aside)) + aside)
		}
	}
	return b.String()
}
