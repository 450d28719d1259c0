package document

import (
	_ "embed"
	"fmt"
	"html"
	"html/template"
	"io"
	"slices"
	"strings"
)

//go:embed page.html
var pageTemplate string

// mostColumns is how many columns, beside the keys, fit on a sheet of paper.
const mostColumns = 8

// HTML writes one page that holds its own style and plots, and has no script.
func (d Document) HTML(w io.Writer, title, subtitle string) error {
	functions := template.FuncMap{
		"table": (*Table).html,
		// The canvas that drew a plot has escaped all text in it.
		"svg": func(p Plot) template.HTML { return template.HTML(p.SVG) },
	}
	page, err := template.New("page").Funcs(functions).Parse(pageTemplate)
	if err != nil {
		return err
	}
	return page.Execute(w, struct {
		Title, Subtitle string
		Sections        Document
	}{title, subtitle, d})
}

// html uses no template, because that would take seconds for the largest files.
func (t *Table) html() template.HTML {
	var b strings.Builder
	if len(t.Header)-t.Keys > mostColumns {
		t.writeHTMLList(&b)
	} else {
		t.writeHTMLGrid(&b)
	}
	return template.HTML(b.String())
}

func (t *Table) writeHTMLGrid(b *strings.Builder) {
	b.WriteString("<table><thead>")
	t.writeHTMLRow(b, "th", Cells(t.Header...))
	b.WriteString("</tr></thead><tbody>\n")
	for _, row := range t.Rows {
		t.writeHTMLRow(b, "td", row)
		b.WriteString("</tr>\n")
	}
	b.WriteString("</tbody></table>")
}

// writeHTMLList writes the cells of a row as tiles, which wrap to the width of the page.
func (t *Table) writeHTMLList(b *strings.Builder) {
	b.WriteString(`<table class="list"><thead>`)
	t.writeHTMLRow(b, "th", Cells(t.Header[:t.Keys]...))
	b.WriteString("<th></th></tr></thead><tbody>\n")
	for _, row := range t.Rows {
		t.writeHTMLRow(b, "td", row[:t.Keys])
		b.WriteString(`<td class="wide"><div class="tiles">`)
		for i := t.Keys; i < len(row); i++ {
			if t.listed(row[i]) {
				fmt.Fprintf(b, `<div class="%s"><small>%s</small>%s</div>`, t.class(i, row[i]), html.EscapeString(t.Header[i]), row[i].html())
			}
		}
		b.WriteString("</div></td></tr>\n")
	}
	b.WriteString("</tbody></table>")
}

// writeHTMLRow starts a row, and leaves it open.
func (t *Table) writeHTMLRow(b *strings.Builder, tag string, cells []Cell) {
	b.WriteString("<tr>")
	for i, c := range cells {
		fmt.Fprintf(b, `<%s class="%s">%s</%[1]s>`, tag, t.class(i, c), c.html())
	}
}

func (t *Table) class(column int, c Cell) string {
	switch {
	case c.Tone != "":
		return "verdict " + string(c.Tone)
	case c.Marked && t.IsFigure(column):
		return "figure best"
	case t.IsFigure(column):
		return "figure"
	case column > 0 && column < t.Keys:
		return "key"
	}
	return "text"
}

func (c Cell) html() string {
	parts := []string{html.EscapeString(c.Text)}
	asides := strings.TrimSpace(strings.Join(c.Asides, " "))
	for _, small := range slices.Concat([]string{asides}, c.Notes) {
		if small != "" {
			parts = append(parts, "<small>"+html.EscapeString(small)+"</small>")
		}
	}
	return strings.Join(parts, " ")
}
