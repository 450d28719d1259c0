// Package document lays out sections of tables and notes, for a terminal or as
// Markdown. Every string in a document is plain text, whatever it holds.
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
	Text  string
	Table *Table
	Notes []string
}

// A Table has a cell in each row for each heading.
type Table struct {
	Header []string
	// Keys is how many of the first columns say what a row is about. A terminal
	// repeats them when it splits a table that is too wide.
	Keys int
	// Figures aligns the other columns to the right.
	Figures bool
	Rows    [][]Cell
}

// A Cell is a text, and smaller ones that follow it, such as its interval.
type Cell struct {
	Text   string
	Asides []string
	// Marked sets the cell off: it is the best of its row, or needs attention.
	Marked bool
}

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
