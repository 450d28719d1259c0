package compare

import (
	"errors"
	"io"
	"slices"

	"github.com/hpcbench/hpcbench/internal/report/document"
)

// Digest writes as Markdown the summary, and the machines that it is of.
func (c *Comparison) Digest(w io.Writer) error {
	hardware := slices.DeleteFunc(c.facts(), func(key string) bool { return !slices.Contains([]string{"cpu", "cores", "gpu"}, key) })
	return document.Document{{Table: c.summary()}, {Table: c.environments(hardware)}}.Markdown(w)
}

// Poster writes one SVG image with the fullest charts against size, of which no
// two are of one suite.
func (c *Comparison) Poster(w io.Writer) error {
	const most, across = 4, 2
	var charts []*chart
	for _, s := range c.suites {
		if all := c.sizeCharts(s); len(all) > 0 {
			charts = append(charts, all[0])
		}
	}
	if charts == nil {
		return errors.New("no case has a size to plot")
	}
	fullestFirst(charts)
	charts = charts[:min(len(charts), most)]
	svg, err := newPainter(charts).svg(charts, across)
	if err == nil {
		_, err = io.WriteString(w, svg)
	}
	return err
}
