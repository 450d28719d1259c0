// Package report prints an outcome of the harness: as tables for a terminal, as
// a results file, as JSON Lines or as JUnit XML.
package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/tw"
)

const (
	// padding parts two columns.
	padding = 2
	// To make a table fit, a text may be wrapped at narrowestText, and the heading of
	// a column of figures at narrowestHeading.
	narrowestText    = 18
	narrowestHeading = 10
)

// Table prints rows under a header. The first left columns are flush left, and
// the others flush right. A cell may have several lines. Table wraps cells as far as
// it must to keep within [TerminalWidth].
func Table(w io.Writer, left int, header []string, rows [][]string) error {
	widths := measure(left, header, rows)
	widths.narrow(TerminalWidth())
	folded := make([][]string, len(rows))
	for i, row := range rows {
		folded[i] = widths.fold(row)
	}
	return render(w, left, widths.fold(header), folded)
}

// Fits reports whether [Table] can keep within the width without breaking a figure,
// or making a text hard to read.
func Fits(left int, header []string, rows [][]string) bool {
	return totalWidth(measure(left, header, rows).least) <= TerminalWidth()
}

// columnWidths has the present width of each column, and the least at which it reads well.
type columnWidths struct{ present, least []int }

func measure(left int, header []string, rows [][]string) columnWidths {
	widths := columnWidths{present: make([]int, len(header)), least: make([]int, len(header))}
	for i := range header {
		heading := longestLine(header[i])
		cells := 0
		for _, row := range rows {
			cells = max(cells, longestLine(row[i]))
		}
		widths.present[i] = max(heading, cells)
		if i < left {
			widths.least[i] = min(widths.present[i], narrowestText)
		} else {
			widths.least[i] = max(cells, min(heading, narrowestHeading))
		}
	}
	return widths
}

func totalWidth(widths []int) int {
	total := padding * (len(widths) - 1)
	for _, width := range widths {
		total += width
	}
	return total
}

// narrow takes from the columns that have the most to spare, and then from the widest.
func (c columnWidths) narrow(limit int) {
	for i := range c.present {
		c.present[i] = min(c.present[i], limit)
	}
	for totalWidth(c.present) > limit {
		chosen := 0
		for i := range c.present {
			if cmp.Or(c.spare(i)-c.spare(chosen), c.present[i]-c.present[chosen]) > 0 {
				chosen = i
			}
		}
		if c.present[chosen] <= 1 {
			return
		}
		c.present[chosen]--
	}
}

func (c columnWidths) spare(column int) int { return max(0, c.present[column]-c.least[column]) }

func (c columnWidths) fold(row []string) []string {
	folded := make([]string, len(row))
	for i, cell := range row {
		folded[i] = Fold(cell, c.present[i])
	}
	return folded
}

func render(w io.Writer, left int, header []string, rows [][]string) error {
	alignment := make(tw.Alignment, len(header))
	for i := range alignment {
		alignment[i] = tw.AlignRight
		if i < left {
			alignment[i] = tw.AlignLeft
		}
	}
	var text strings.Builder
	table := tablewriter.NewTable(&text,
		tablewriter.WithRendition(tw.Rendition{
			Borders:  tw.BorderNone,
			Settings: tw.Settings{Separators: tw.Separators{BetweenColumns: tw.Off}},
		}),
		tablewriter.WithPadding(tw.Padding{Right: "  ", Overwrite: true}),
		tablewriter.WithAlignment(alignment),
		tablewriter.WithTrimSpace(tw.Off),
		tablewriter.WithHeaderAutoFormat(tw.Off),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
	)
	table.Header(header)
	if err := table.Bulk(rows); err != nil {
		return err
	}
	if err := table.Render(); err != nil {
		return err
	}
	for line := range strings.Lines(text.String()) {
		line = strings.TrimRight(line, " \n")
		if strings.Trim(line, "─") == "" {
			// The rule runs under the last column's padding too.
			line = strings.TrimSuffix(line, "──")
		}
		if _, err := fmt.Fprintln(w, line); err != nil {
			return err
		}
	}
	return nil
}
