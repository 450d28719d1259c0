// Package document lays out sections of tables and notes, for a terminal, as
// Markdown or as a web page. Every string in a document is plain text, whatever it holds.
package document

import (
	"strings"

	"github.com/hpcbench/hpcbench/internal/report"
)

// A Document is its sections, in order.
type Document []Section

// A Section shows those of its parts that are set, in this order.
type Section struct {
	Title string
	// Minor makes the section a part of the last one before it that is not minor.
	Minor bool
	Text  string
	Table *Table
	// Cards are small tables, and Plots are images. Only a web page shows them, side
	// by side as far as its width allows.
	Cards []*Table
	Plots []Plot
	Notes []string
}

// A Plot is an image.
type Plot struct {
	Caption string
	// SVG is markup, unlike all other strings of a document.
	SVG   string
	Small bool
}

// Gap is the text of a cell that has nothing to show.
const Gap = "–"

// A Table has a cell in each row for each heading. It is never split into parts. Where
// its columns do not fit side by side, the cells of each row are listed behind their headings.
type Table struct {
	Header []string
	// Keys is how many of the first columns say what a row is about.
	Keys int
	// Figures aligns the other columns to the right.
	Figures bool
	// Sparse leaves the gaps out of such a list.
	Sparse bool
	Rows   [][]Cell
}

// A Cell is a text, with smaller texts that belong to it.
type Cell struct {
	Text string
	// Asides follow the text. Those of one column are of the same kinds, such as an
	// interval and a ratio, and any may be empty.
	Asides []string
	// Notes stand below the text.
	Notes []string
	// Marked sets the cell off: it is the best of its row, or needs attention.
	Marked bool
	// Tone colours a cell that holds a verdict, on a web page.
	Tone Tone
}

// A Tone is what a verdict means to the reader.
type Tone string

// The tones.
const (
	Good     Tone = "good"
	Doubtful Tone = "doubtful"
	Bad      Tone = "bad"
)

// Cells returns a plain cell for each text.
func Cells(texts ...string) []Cell {
	cells := make([]Cell, len(texts))
	for i, text := range texts {
		cells[i].Text = text
	}
	return cells
}

// IsFigure reports whether a column is aligned to the right.
func (t *Table) IsFigure(column int) bool { return t.Figures && column >= t.Keys }

// oneLine keeps a text from moving the cursor or starting a new block.
func oneLine(text string) string { return strings.ReplaceAll(report.Printable(text), "\n", " ") }

// listed reports whether a cell stands in the list of its row.
func (t *Table) listed(c Cell) bool { return c.Text != "" && (c.Text != Gap || !t.Sparse) }

// Clip shortens a text to a number of letters.
func Clip(text string, most int) string {
	letters := []rune(text)
	if len(letters) <= most {
		return text
	}
	return string(letters[:most-1]) + "…"
}

// SpreadsheetText keeps a spreadsheet from taking a field of CSV for a formula.
func SpreadsheetText(text string) string {
	if strings.IndexAny(strings.TrimLeft(text, " "), "=+-@\t\r") == 0 {
		return "'" + text
	}
	return text
}
