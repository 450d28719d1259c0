package document

import (
	"io"
	"strings"
)

var markup = strings.NewReplacer(`&`, `&amp;`, `<`, `&lt;`, `>`, `&gt;`, `\`, `\\`, `|`, `\|`, "`", "\\`",
	`*`, `\*`, `_`, `\_`, `[`, `\[`, `]`, `\]`, `~`, `\~`, `$`, `\$`, `#`, `\#`)

func escape(text string) string { return markup.Replace(oneLine(text)) }

// Markdown writes the document in GitHub's dialect.
func (d Document) Markdown(w io.Writer) error {
	var blocks []string
	for _, s := range d {
		if s.Title != "" {
			mark := "### "
			if s.Minor {
				mark = "#### "
			}
			blocks = append(blocks, mark+escape(s.Title)+"\n")
		}
		if s.Text != "" {
			blocks = append(blocks, escape(s.Text)+"\n")
		}
		if s.Table != nil {
			blocks = append(blocks, s.Table.markdown())
		}
		if len(s.Notes) > 0 {
			var list strings.Builder
			for _, note := range s.Notes {
				list.WriteString("- " + escape(note) + "\n")
			}
			blocks = append(blocks, list.String())
		}
	}
	_, err := io.WriteString(w, strings.Join(blocks, "\n"))
	return err
}

func (t *Table) markdown() string {
	var b strings.Builder
	b.WriteString(markdownRow(Cells(t.Header...)))
	for i := range t.Header {
		if t.IsFigure(i) {
			b.WriteString("|--:")
		} else {
			b.WriteString("|---")
		}
	}
	b.WriteString("|\n")
	for _, row := range t.Rows {
		b.WriteString(markdownRow(row))
	}
	return b.String()
}

func markdownRow(cells []Cell) string {
	var b strings.Builder
	for _, c := range cells {
		text := escape(c.Text)
		if c.Marked {
			text = "**" + text + "**"
		}
		for _, aside := range c.Asides {
			if aside != "" {
				text += " " + escape(aside)
			}
		}
		if len(c.Notes) > 0 {
			text += " (" + escape(strings.Join(c.Notes, "; ")) + ")"
		}
		b.WriteString("| " + text + " ")
	}
	return b.String() + "|\n"
}
