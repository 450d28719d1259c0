package compare

import (
	"cmp"
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

// csvFields are the suffixes of the fields that each column has.
var csvFields = []string{"", " low", " high", " ratio"}

// CSV writes one table for all suites, with unscaled figures and empty gaps.
func (c *Comparison) CSV(w io.Writer) error {
	var columns []string
	header := []string{"case", "unit", "best"}
	for _, s := range c.suites {
		for _, column := range s.columns {
			if !slices.Contains(columns, column) {
				columns = append(columns, column)
				for _, suffix := range csvFields {
					header = append(header, inert(column+suffix))
				}
			}
		}
	}
	records := [][]string{header}
	for _, s := range c.suites {
		// add appends a record, with the fields of each of the suite's columns.
		add := func(name, unit string, best int, fields func(column int) []string) {
			record := make([]string, len(header))
			record[0], record[1] = inert(name), inert(cmp.Or(unit, "ns/op"))
			for i, column := range s.columns {
				copy(record[3+len(csvFields)*slices.Index(columns, column):], fields(i))
				if i == best {
					record[2] = inert(column)
				}
			}
			records = append(records, record)
		}
		for _, r := range s.rows {
			add(r.name, r.unit(), indexOf(r.cells, r.best()), r.fields)
		}
		if means, common, unit := s.means(); common != nil {
			add(s.name+" geomean", unit, indexOf(means, bestMean(means)), func(i int) []string {
				if means[i] == nil {
					return nil
				}
				return numbers(means[i].shown(), 0, 0, means[i].speedup)
			})
		}
	}
	return csv.NewWriter(w).WriteAll(records)
}

func indexOf[T any](things []*T, thing *T) int {
	if thing == nil {
		return -1
	}
	return slices.Index(things, thing)
}

func (r *row) fields(column int) []string {
	e := r.cells[column]
	if !e.timed() {
		return []string{e.absence()}
	}
	shown := e.shown(r.unit())
	return numbers(shown.Center, shown.Lo, shown.Hi, speedup(r.cells[0], e))
}

// numbers leaves out those that are zero or infinite, which stand for none.
func numbers(values ...float64) []string {
	texts := make([]string, len(values))
	for i, v := range values {
		if v != 0 && !math.IsInf(v, 0) {
			texts[i] = strconv.FormatFloat(v, 'g', 7, 64)
		}
	}
	return texts
}

// inert keeps a spreadsheet from taking a text for a formula.
func inert(text string) string {
	if strings.IndexAny(strings.TrimLeft(text, " "), "=+-@\t\r") == 0 {
		return "'" + text
	}
	return text
}
