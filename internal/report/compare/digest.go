package compare

import (
	"errors"
	"io"
	"slices"

	"github.com/hpcbench/hpcbench/internal/report/chart"
	"github.com/hpcbench/hpcbench/internal/report/document"
)

// Digest writes as Markdown the scorecard, and the processors of each machine.
func (c *Comparison) Digest(w io.Writer) error {
	d := c.scorecardSection()
	if d == nil {
		return errors.New("the runs have none of the scorecard's figures")
	}
	d[0].Title = ""
	hardware := where(systemFacts, func(f specFact) bool { return slices.Contains([]string{"cpu", "cores", "caches", "gpu"}, f.key) })
	return append(d, document.Section{Table: specTable(c.stated(hardware), c.specified())}).Markdown(w)
}

// Poster writes one SVG image with the fullest charts against size, of which no two
// are of one suite.
func (c *Comparison) Poster(w io.Writer) error {
	const (
		most   = 4
		across = 2
	)
	p := c.newPlotter()
	var charts []*chart.Chart
	for _, entries := range groupBy(entriesOf(c.machines), (*entry).suiteName).all {
		if all := p.charts(entries, bySize); all != nil {
			charts = append(charts, all[0])
		}
	}
	if charts == nil {
		return errors.New("no case has two sizes to plot")
	}
	fullestFirst(charts)
	svg, err := chart.SVG(charts[:min(len(charts), most)], across)
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, svg)
	return err
}
