package compare

import (
	"cmp"
	"encoding/csv"
	"io"
	"math"
	"strconv"

	"github.com/hpcbench/hpcbench/internal/report/document"
)

// columnFields are the suffixes of the fields that each column has.
var columnFields = []string{"", " low", " high", " ratio"}

// CSV writes one table for all suites, with unscaled figures and empty gaps. Every
// host has its column, however many they are.
func (c *Comparison) CSV(w io.Writer) error {
	all := tables(c.hosts, c.by)
	sheet := newSheet(all)
	for _, t := range all {
		contenders := t.contenders()
		for _, r := range t.rows {
			sheet.add(t, r.name.String(), r.unit(), fastest(r.times(), contenders), r.fields())
		}
		if m := t.means(); m.rows > 0 {
			sheet.add(t, t.suite+" geomean", m.unit, fastest(m.times, contenders), m.fields())
		}
	}
	return csv.NewWriter(w).WriteAll(sheet.records)
}

// A sheet is the records of a CSV file, of which the first is the header.
type sheet struct {
	records [][]string
	// offsets has the index of the first field of each column, by its label.
	offsets map[string]int
}

func newSheet(all []*table) *sheet {
	header := []string{"case", "unit", "best"}
	offsets := map[string]int{}
	for _, t := range all {
		for _, c := range t.columns {
			if offsets[c.label] > 0 {
				continue
			}
			offsets[c.label] = len(header)
			for _, suffix := range columnFields {
				header = append(header, document.SpreadsheetText(c.label+suffix))
			}
		}
	}
	return &sheet{records: [][]string{header}, offsets: offsets}
}

// add appends a record, given the fields of each of a table's columns.
func (s *sheet) add(t *table, name, unit string, best int, fields [][]string) {
	record := make([]string, len(s.records[0]))
	record[0] = document.SpreadsheetText(name)
	record[1] = document.SpreadsheetText(cmp.Or(unit, "ns/op"))
	if best >= 0 {
		record[2] = document.SpreadsheetText(t.columns[best].label)
	}
	for i, c := range t.columns {
		copy(record[s.offsets[c.label]:], fields[i])
	}
	s.records = append(s.records, record)
}

func (r *row) fields() [][]string {
	unit := r.unit()
	return each(r.cells, func(e *entry) []string {
		if !e.timed() {
			return []string{e.absence()}
		}
		shown := e.shown(unit)
		return numbers(shown.Center, shown.Lo, shown.Hi, speedup(r.cells[0], e))
	})
}

func (m means) fields() [][]string {
	fields := make([][]string, len(m.shown))
	for i, figure := range m.shown {
		fields[i] = numbers(figure, 0, 0, m.speedup(i))
	}
	return fields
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
