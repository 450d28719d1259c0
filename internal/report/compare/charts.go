package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/perf/benchmath"

	"github.com/hpcbench/hpcbench/bench"
)

// A chart is rate, or else time, against one axis of some cases.
type chart struct {
	title string
	along string // what x is
	unit  string // of the rate, or "" for time
	lines []*line
}

// A line is one implementation on one machine.
type line struct {
	label   string
	variant string // the label without the machine, which decides the colour
	machine int
	points  []point
}

type point struct {
	x float64
	y benchmath.Summary
}

// An abscissa places cases along one axis.
type abscissa struct {
	axis string
	// inLine are the axes that tell one line from another, and not one chart from another.
	inLine []string
	// dropped are the axes that go with this one.
	dropped []string
	// place returns a case's x and what x is, or 0 to leave the case out.
	place func(placed) (float64, string)
}

var (
	bySize = abscissa{axis: "n", inLine: []string{"threads", "ranks", "nodes", "copies", "method"}, place: func(p placed) (float64, string) {
		shape, err := bench.ParseShape(p.name.Get("n"))
		if err != nil {
			return 0, ""
		}
		size := 1.0
		for _, n := range shape {
			size *= float64(n)
		}
		if len(shape) > 1 {
			return size, fmt.Sprintf("size (the product of %d dimensions)", len(shape))
		}
		return size, "size n"
	}}
	byRanks = abscissa{axis: "ranks", inLine: []string{"threads"}, dropped: []string{"nodes"}, place: func(p placed) (float64, string) {
		ranks, _ := strconv.Atoi(p.name.Get("ranks"))
		return float64(ranks), "ranks"
	}}
	byThreads = abscissa{axis: "threads", inLine: []string{"ranks", "nodes"}, place: func(p placed) (float64, string) {
		if p.serial {
			return 0, ""
		}
		if p.name.Get("threads") == "" { // all, or a library without threads, whose line of one point is dropped
			return float64(p.machine.cores()), "threads"
		}
		threads, _ := strconv.Atoi(p.name.Get("threads"))
		return float64(threads), "threads"
	}}
)

// sizeCharts returns a suite's charts against size, the fullest first. If none
// has a curve, then one chart of lone points stands for the suite.
func (c *Comparison) sizeCharts(s *suite) []*chart {
	charts := c.charts(s, bySize)
	if flat := slices.IndexFunc(charts, func(ch *chart) bool { return ch.segments() == 0 }); flat >= 0 {
		return charts[:max(flat, 1)]
	}
	return charts
}

// scalingCharts returns a suite's charts against ranks and against threads.
func (c *Comparison) scalingCharts(s *suite) []*chart {
	return slices.DeleteFunc(slices.Concat(c.charts(s, byRanks), c.charts(s, byThreads)), func(ch *chart) bool {
		ch.lines = slices.DeleteFunc(ch.lines, func(l *line) bool { return len(l.points) == 1 })
		return len(ch.lines) == 0
	})
}

func (c *Comparison) charts(s *suite, a abscissa) []*chart {
	type chartKey struct{ title, along, unit string }
	type lineKey struct {
		chartKey
		label string
	}
	var all []*chart
	charts, lines := map[chartKey]*chart{}, map[lineKey]*line{}
	dropped := append([]string{"impl", a.axis}, a.dropped...)
	for _, p := range s.entries {
		x, along := a.place(p)
		if x <= 0 || !p.timed() || p.impl == "" {
			continue
		}
		rest, inLine := p.name.Without(dropped...).Split(a.inLine...)
		key := chartKey{strings.Join(rest, " "), along, p.rateUnit}
		if charts[key] == nil {
			charts[key] = &chart{title: key.title, along: along, unit: p.rateUnit}
			all = append(all, charts[key])
		}
		variant := strings.Join(append([]string{p.impl}, inLine...), " ")
		at := lineKey{key, c.qualify(variant, p.machine)}
		if lines[at] == nil {
			lines[at] = &line{label: at.label, variant: variant, machine: slices.Index(c.machines, p.machine)}
			charts[key].lines = append(charts[key].lines, lines[at])
		}
		lines[at].points = append(lines[at].points, point{x, p.shown(p.rateUnit)})
	}
	for _, l := range lines {
		slices.SortStableFunc(l.points, func(p, q point) int { return cmp.Compare(p.x, q.x) })
		l.points = slices.CompactFunc(l.points, func(p, q point) bool { return p.x == q.x }) // as threads=all beside its number
	}
	fullestFirst(all)
	return all
}

func fullestFirst(charts []*chart) {
	slices.SortStableFunc(charts, func(p, q *chart) int { return cmp.Or(q.segments()-p.segments(), len(q.lines)-len(p.lines)) })
}

func (ch *chart) segments() int {
	n := 0
	for _, l := range ch.lines {
		n += len(l.points) - 1
	}
	return n
}
