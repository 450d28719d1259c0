// Package report prints an outcome of the harness: as tables for a terminal, as
// a results file, as JSON Lines or as JUnit XML.
package report

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/tw"
)

// Width is the columns within which tables and messages keep.
const Width = 100

// Table prints rows under a header. The first left columns are flush left, and
// the others flush right. A cell may have several lines.
func Table(w io.Writer, left int, header []string, rows [][]string) error {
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

// Wrap joins words with spaces, in lines of at most width.
func Wrap(words []string, width int) string {
	var text strings.Builder
	used := 0
	for i, word := range words {
		length := len([]rune(word))
		if i > 0 && used+1+length > width {
			text.WriteByte('\n')
			used = 0
		} else if i > 0 {
			text.WriteByte(' ')
			used++
		}
		text.WriteString(word)
		used += length
	}
	return text.String()
}

// Paragraph prints text after a lead, and wraps its long lines under its start.
func Paragraph(w io.Writer, lead, text string) {
	margin := strings.Repeat(" ", len([]rune(lead)))
	for line := range strings.Lines(Printable(text)) {
		line = strings.TrimRight(line, " \n")
		if len([]rune(line)) > Width-len(margin) {
			line = Wrap(strings.Fields(line), Width-len(margin))
		}
		fmt.Fprintln(w, lead+strings.ReplaceAll(line, "\n", "\n"+margin))
		lead = margin
	}
}

// Printable keeps a library's or a user's text from commanding the terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
