package document

import (
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hpcbench/hpcbench/internal/report"
)

// The widths of a terminal's table.
const (
	padding = 2 // after each column
	// A text is wrapped at widestText, and at down to narrowestText if that
	// saves splitting the table.
	widestText    = 72
	narrowestText = 18
)

// Text writes the document for a terminal, within [report.Width] columns.
func (d Document) Text(w io.Writer) error {
	var b strings.Builder
	for i, s := range d {
		if i > 0 {
			b.WriteByte('\n')
		}
		for _, text := range []string{s.Title, s.Text} {
			report.Paragraph(&b, "", fold(oneLine(text), report.Width))
		}
		if s.Table != nil {
			if err := s.Table.text(&b); err != nil {
				return err
			}
		}
		for _, note := range s.Notes {
			report.Paragraph(&b, "- ", fold(oneLine(note), report.Width-len("- ")))
		}
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// A column is a heading and the cells below it, spelled out.
type column struct {
	texts []string
	width int
	// least is the width to which it may be narrowed.
	least int
}

func (t *Table) text(w io.Writer) error {
	columns := make([]column, len(t.Header))
	for i := range columns {
		columns[i] = t.column(i)
	}
	keys, rest := columns[:t.Keys], columns[t.Keys:]
	for {
		n := min(1, len(rest))
		for n < len(rest) && leastWidth(keys)+leastWidth(rest[:n+1]) <= report.Width {
			n++
		}
		if err := t.print(w, slices.Concat(keys, rest[:n])); err != nil {
			return err
		}
		rest = rest[n:]
		if len(rest) == 0 {
			return nil
		}
		if _, err := io.WriteString(w, "\n"); err != nil {
			return err
		}
	}
}

func leastWidth(columns []column) (width int) {
	for _, c := range columns {
		width += c.least + padding
	}
	return width
}

// column spells the cells so that their asides stand under one another.
func (t *Table) column(i int) column {
	var asides []int
	for _, row := range t.Rows {
		for j, aside := range row[i].Asides {
			if j == len(asides) {
				asides = append(asides, 0)
			}
			asides[j] = max(asides[j], length(aside))
		}
	}
	c := column{texts: []string{oneLine(t.Header[i])}}
	for _, row := range t.Rows {
		text := oneLine(row[i].Text)
		if t.IsFigure(i) && row[i].Marked {
			text = "*" + text
		}
		for j, width := range asides {
			aside := ""
			if j < len(row[i].Asides) {
				aside = row[i].Asides[j]
			}
			if width > 0 {
				text += strings.Repeat(" ", 1+width-length(aside)) + aside
			}
		}
		c.texts = append(c.texts, text)
		c.width = max(c.width, length(text))
	}
	c.least = c.width
	if !t.IsFigure(i) {
		c.least = min(c.width, narrowestText)
	}
	c.least = max(c.least, min(length(c.texts[0]), narrowestText/2))
	c.width = min(max(c.width, length(c.texts[0])), widestText)
	return c
}

// print narrows the widest columns until the table fits.
func (t *Table) print(w io.Writer, columns []column) error {
	width := 0
	for _, c := range columns {
		width += c.width + padding
	}
	for ; width > report.Width; width-- {
		slack := func(c column) int { return c.width - c.least }
		widest := slices.MaxFunc(columns, func(a, b column) int { return slack(a) - slack(b) })
		columns[slices.IndexFunc(columns, func(c column) bool { return slack(c) == slack(widest) })].width--
	}
	rows := make([][]string, 1+len(t.Rows))
	for i := range rows {
		for _, c := range columns {
			rows[i] = append(rows[i], fold(c.texts[i], c.width))
		}
	}
	left := len(columns)
	if t.Figures {
		left = t.Keys
	}
	return report.Table(w, left, rows[0], rows[1:])
}

func length(text string) int { return utf8.RuneCountInString(text) }

// fold wraps a text at its spaces. A word that is too long is broken, at a slash if it has one.
func fold(text string, width int) string {
	if length(text) <= width {
		return text
	}
	var words []string
	for word := range strings.FieldsSeq(text) {
		for length(word) > width {
			head := string([]rune(word)[:width])
			if slash := strings.LastIndex(head, "/"); slash > 0 {
				head = head[:slash+1]
			}
			words = append(words, head)
			word = word[len(head):]
		}
		words = append(words, word)
	}
	return report.Wrap(words, width)
}
