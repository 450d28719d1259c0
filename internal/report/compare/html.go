package compare

import (
	_ "embed"
	"fmt"
	"html"
	"html/template"
	"io"
	"strings"

	"github.com/hpcbench/hpcbench/internal/report/document"
)

//go:embed page.html
var pageTemplate string

// The most charts on a page, and of each kind for one suite.
const (
	mostCharts      = 200
	mostSuiteCharts = 8
)

type page struct {
	Title   string
	Opening document.Document
	Suites  []pageSuite
	Legend  string
}

type pageSuite struct {
	Name   string
	Charts []pageChart
	Left   int // how many charts are not drawn
	Table  *document.Table
}

type pageChart struct {
	Caption string
	SVG     template.HTML
}

// HTML writes one page that holds its own style and plots, and has no script.
func (c *Comparison) HTML(w io.Writer) error {
	var labels []string
	for _, m := range c.machines {
		labels = append(labels, m.Label)
	}
	p := page{Title: clip(strings.Join(labels, " · "), 120), Legend: c.legend("bold"),
		Opening: c.opening(c.facts(), "Environments")}

	drawn, all := make([][]*chart, len(c.suites)), []*chart(nil)
	for i, s := range c.suites {
		found := 0
		for _, charts := range [][]*chart{c.sizeCharts(s), c.scalingCharts(s)} {
			shown := charts[:min(len(charts), mostSuiteCharts, mostCharts-len(all))]
			drawn[i], all, found = append(drawn[i], shown...), append(all, shown...), found+len(charts)
		}
		p.Suites = append(p.Suites, pageSuite{Name: s.name, Left: found - len(drawn[i]), Table: s.table()})
	}
	painter := newPainter(all)
	for i, charts := range drawn {
		for _, ch := range charts {
			svg, err := painter.svg([]*chart{ch}, 1)
			if err != nil {
				return err
			}
			// The canvas has escaped all text in it.
			p.Suites[i].Charts = append(p.Suites[i].Charts, pageChart{ch.title + ", against " + ch.along, template.HTML(svg)})
		}
	}
	t, err := template.New("page").Funcs(template.FuncMap{"table": htmlTable}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	return t.Execute(w, p)
}

// htmlTable is no template, because that would take seconds for the largest files.
func htmlTable(t *document.Table) template.HTML {
	var b strings.Builder
	writeRow := func(tag string, cells []document.Cell) {
		b.WriteString("<tr>")
		for i, c := range cells {
			class := ""
			if c.Marked {
				class = ` class="figure best"`
			} else if t.IsFigure(i) {
				class = ` class="figure"`
			}
			fmt.Fprintf(&b, "<%s%s>%s", tag, class, html.EscapeString(c.Text))
			for _, aside := range c.Asides {
				fmt.Fprintf(&b, " <small>%s</small>", html.EscapeString(aside))
			}
			b.WriteString("</" + tag + ">")
		}
		b.WriteString("</tr>\n")
	}
	b.WriteString(`<div class="table"><table><thead>`)
	writeRow("th", document.Cells(t.Header...))
	b.WriteString("</thead><tbody>\n")
	for _, row := range t.Rows {
		writeRow("td", row)
	}
	b.WriteString("</tbody></table></div>")
	return template.HTML(b.String())
}
