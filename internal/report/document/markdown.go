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
			blocks = append(blocks, "### "+escape(s.Title)+"\n")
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
	writeRow := func(cells []Cell) {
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
			b.WriteString("| " + text + " ")
		}
		b.WriteString("|\n")
	}
	writeRow(Cells(t.Header...))
	for i := range t.Header {
		if t.IsFigure(i) {
			b.WriteString("|--:")
		} else {
			b.WriteString("|---")
		}
	}
	b.WriteString("|\n")
	for _, row := range t.Rows {
		writeRow(row)
	}
	return b.String()
}
