package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/internal/report"
	"github.com/hpcbench/hpcbench/internal/report/chart"
	"github.com/hpcbench/hpcbench/internal/report/document"
)

// The most charts on a page, and of each kind for one suite.
const (
	mostCharts        = 200
	mostSizeCharts    = 6
	mostScalingCharts = 3
)

// An xAxis places cases along one of their axes.
type xAxis struct {
	// consumed are the axes that x stands for.
	consumed []string
	// variants are the axes that, for one machine, tell one line from another and not one chart from another.
	variants []string
	// place returns a case's x and what x is. A case whose x is 0 is left out.
	place func(*entry) (float64, string)
}

var (
	bySize    = xAxis{consumed: []string{"n"}, variants: []string{"threads", "ranks", "nodes", "copies", "method"}, place: sizeOf}
	byRanks   = xAxis{consumed: []string{"ranks", "nodes"}, variants: []string{"threads"}, place: ranksOf}
	byThreads = xAxis{consumed: []string{"threads"}, variants: []string{"ranks", "nodes"}, place: threadsOf}
)

func sizeOf(e *entry) (float64, string) {
	size, dimensions := e.size()
	if dimensions > 1 {
		return size, fmt.Sprintf("size (the product of %d dimensions)", dimensions)
	}
	return size, "size n"
}

// ranksOf keeps jobs within a host apart from those across hosts, which measure another link.
func ranksOf(e *entry) (float64, string) {
	if e.count("nodes") > 1 {
		return float64(e.count("ranks")), "ranks, across hosts"
	}
	return float64(e.count("ranks")), "ranks"
}

func threadsOf(e *entry) (float64, string) {
	switch {
	case e.serial:
		return 0, ""
	case e.name.Get("threads") == "":
		// The case has all threads. If its library has none, its line is one point, and is dropped.
		return float64(e.machine.cores()), "threads"
	}
	return float64(e.count("threads")), "threads"
}

// curves returns the charts of each suite.
func (c *Comparison) curves() (document.Document, error) {
	p := c.newPlotter()
	var shown, scaling []*chart.Chart
	leftOut := 0
	for _, entries := range groupBy(entriesOf(c.machines), (*entry).suiteName).all {
		sized := p.charts(entries, bySize)
		scaled := slices.Concat(p.charts(entries, byRanks), p.charts(entries, byThreads))
		room := mostCharts - len(shown) - len(scaling)
		keptSized := min(len(sized), mostSizeCharts, room)
		keptScaled := min(len(scaled), mostScalingCharts, room-keptSized)
		shown = append(shown, sized[:keptSized]...)
		scaling = append(scaling, scaled[:keptScaled]...)
		leftOut += len(sized) + len(scaled) - keptSized - keptScaled
	}
	if shown == nil && scaling == nil {
		return nil, nil
	}
	sizePlots, err := chart.Plots(shown)
	if err != nil {
		return nil, err
	}
	scalingPlots, err := chart.Plots(scaling)
	if err != nil {
		return nil, err
	}
	d := document.Document{{Title: "Curves", Text: p.explain(shown, leftOut), Plots: sizePlots}}
	if len(scaling) > 0 {
		d = append(d, document.Section{Title: "Against ranks and threads", Minor: true, Plots: scalingPlots})
	}
	return d, nil
}

// A plotter turns entries into charts. For one or two machines, an implementation keeps
// its colour in all charts. For more, a machine keeps its colour, and has only one line.
type plotter struct {
	*Comparison
	// impls are in the order of their colours.
	impls []string
}

func (c *Comparison) newPlotter() plotter {
	others := where(c.impls(), func(impl string) bool { return impl != yardstick && impl != oracle })
	return plotter{c, slices.Concat([]string{yardstick}, others, []string{oracle})}
}

func (p plotter) coloursMachines() bool { return len(p.machines) > 2 }

func (p plotter) explain(charts []*chart.Chart, leftOut int) string {
	sentences := []string{"Each point is a median, with its 95% interval."}
	if slices.ContainsFunc(charts, func(c *chart.Chart) bool { return len(c.Rulers) > 0 }) {
		sentences = append(sentences, "The bar above a chart shows up to which size the data fits in each level of cache, "+
			"with all instances of a level together, and the vertical line where it leaves them all.")
	}
	if p.coloursMachines() {
		sentences = append(sentences, "Each machine is shown by its fastest implementation at its largest size.")
	}
	if len(p.machines) > chart.Colours {
		sentences = append(sentences, fmt.Sprintf("Only the first %d machines are drawn.", chart.Colours))
	}
	if leftOut > 0 {
		sentences = append(sentences, "Charts with few points are left out; a narrower selection draws "+report.Count(leftOut, "more chart")+".")
	}
	return strings.Join(sentences, " ")
}

// A curve is the entries of one line, in the order of x.
type curve struct {
	variant string
	entries []*entry
}

func (c curve) first() *entry { return c.entries[0] }
func (c curve) last() *entry  { return c.entries[len(c.entries)-1] }

// A chartKey tells one chart from another.
type chartKey struct{ title, xLabel, unit string }

type curveKey struct {
	machine       *Machine
	impl, variant string
}

// keys gives an entry its chart and its line. Dashes tell machines apart if there are
// several, so variants then get charts of their own.
func (p plotter) keys(e *entry, x xAxis) (chartKey, curveKey) {
	rest := e.name.Without("impl").Without(x.consumed...)
	var variant []string
	if len(p.machines) == 1 {
		rest, variant = rest.Split(x.variants...)
	}
	_, xLabel := x.place(e)
	return chartKey{strings.Join(rest, " "), xLabel, x.unit(e)}, curveKey{e.machine, e.impl, strings.Join(variant, " ")}
}

// charts returns those of one suite's entries, the fullest first.
func (p plotter) charts(entries []*entry, x xAxis) []*chart.Chart {
	entries = where(entries, func(e *entry) bool {
		at, _ := x.place(e)
		return e.timed() && e.impl != "" && at > 0 && slices.Index(p.machines, e.machine) < chart.Colours
	})
	// The oracle would squeeze all other lines into the top of a chart.
	if fast := where(entries, func(e *entry) bool { return e.impl != oracle }); fast != nil {
		entries = fast
	}
	byChart := groupBy(entries, func(e *entry) chartKey {
		key, _ := p.keys(e, x)
		return key
	})
	var charts []*chart.Chart
	for key, own := range byChart.all {
		curves := p.curvesOf(own, x)
		if slices.ContainsFunc(curves, func(c curve) bool { return len(c.entries) > 1 }) {
			charts = append(charts, p.chart(key, curves, x))
		}
	}
	fullestFirst(charts)
	return charts
}

func (p plotter) curvesOf(entries []*entry, x xAxis) []curve {
	byCurve := groupBy(entries, func(e *entry) curveKey {
		_, key := p.keys(e, x)
		return key
	})
	var curves []curve
	for key, own := range byCurve.all {
		slices.SortStableFunc(own, x.compare)
		// A case with all threads may stand beside one that names their number.
		own = slices.CompactFunc(own, func(a, b *entry) bool { return x.compare(a, b) == 0 })
		// A lone size still shows where another machine stands.
		if len(own) > 1 || x.isSize() && len(p.machines) > 1 {
			curves = append(curves, curve{key.variant, own})
		}
	}
	if !p.coloursMachines() {
		return curves
	}
	var leaders []curve
	for _, own := range groupBy(curves, func(c curve) *Machine { return c.first().machine }).all {
		ends := each(own, curve.last)
		leaders = append(leaders, own[slices.Index(ends, representative(ends))])
	}
	return leaders
}

func (x xAxis) isSize() bool { return x.consumed[0] == "n" }

// unit is that of an entry's y, or "" for its time. A curve against size keeps to the
// rate, so that it stays in one piece.
func (x xAxis) unit(e *entry) string {
	if !x.isSize() && e.latencyBound() {
		return ""
	}
	return e.rateUnit
}

func (x xAxis) compare(a, b *entry) int {
	left, _ := x.place(a)
	right, _ := x.place(b)
	return cmp.Compare(left, right)
}

func (p plotter) chart(key chartKey, curves []curve, x xAxis) *chart.Chart {
	c := &chart.Chart{Title: key.title, XLabel: key.xLabel, Unit: key.unit}
	variants := groupBy(curves, func(c curve) string { return c.variant }).keys
	if len(variants) == 1 {
		c.Title = strings.TrimSpace(c.Title + " " + variants[0])
	}
	for _, one := range curves {
		e := one.first()
		machine := slices.Index(p.machines, e.machine)
		line := chart.Line{Label: e.impl + " on " + e.machine.Label, Style: chart.Style{Colour: slices.Index(p.impls, e.impl), Pattern: machine}}
		switch {
		case p.coloursMachines():
			line.Label = e.machine.Label + ": " + e.impl
			line.Colour = machine
		case len(p.machines) == 1 && len(variants) == 1:
			line.Label = e.impl
		case len(p.machines) == 1:
			line.Label = e.impl + " " + one.variant
			line.Pattern = slices.Index(variants, one.variant)
		}
		line.Points = each(one.entries, x.point)
		c.Lines = append(c.Lines, line)
	}
	if x.isSize() {
		c.Rulers = p.cacheRulers(curves)
	}
	return c
}

func (x xAxis) point(e *entry) chart.Point {
	at, _ := x.place(e)
	figure := e.shown(x.unit(e))
	if !bounded(figure) {
		return chart.Point{X: at, Y: figure.Center}
	}
	return chart.Point{X: at, Y: figure.Center, Low: figure.Lo, High: figure.Hi}
}

func fullestFirst(charts []*chart.Chart) {
	slices.SortStableFunc(charts, func(a, b *chart.Chart) int { return cmp.Or(segments(b)-segments(a), len(b.Lines)-len(a.Lines)) })
}

func segments(c *chart.Chart) int {
	n := 0
	for _, l := range c.Lines {
		n += len(l.Points) - 1
	}
	return n
}
