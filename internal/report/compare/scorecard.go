package compare

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/report"
	"github.com/hpcbench/hpcbench/internal/report/document"
	"github.com/hpcbench/hpcbench/internal/report/results"
)

// The remarks on a figure that is meant to be taken out of cache.
const (
	inCache      = "in cache"
	maybeInCache = "may be in cache"
)

// A scoreColumn is a machine, or a part of its implementations.
type scoreColumn struct {
	label string
	// cells has the entry of each figure, or nil.
	cells []*entry
}

func (c scoreColumn) hasFigure() bool {
	return slices.ContainsFunc(c.cells, func(e *entry) bool { return e != nil })
}

// scorecardSection is empty if no machine has any of the figures.
func (c *Comparison) scorecardSection() document.Document {
	columns := c.scoreColumns()
	t := &document.Table{Header: []string{""}, Keys: 1, Figures: true}
	for _, column := range columns {
		t.Header = append(t.Header, column.label)
	}
	var absent []string
	cachesUnknown := false
	for i, figure := range c.scorecard.Figures {
		if !slices.ContainsFunc(columns, func(column scoreColumn) bool { return column.cells[i] != nil }) {
			absent = append(absent, figure.Name)
			continue
		}
		cells := document.Cells(figure.Name)
		for _, column := range columns {
			cell := c.scoreCell(figure, column.cells[i])
			cachesUnknown = cachesUnknown || slices.Contains(cell.Notes, maybeInCache)
			cells = append(cells, cell)
		}
		t.Rows = append(t.Rows, cells)
	}
	if t.Rows == nil {
		return nil
	}
	notes := []string{"A row is the same work on every machine. A cell has the fastest implementation at the largest size that was run, and " +
		document.Gap + " is a figure that was not run."}
	if cachesUnknown {
		notes = append(notes, "A figure may be in cache if its file does not give the sizes of the caches.")
	}
	if absent != nil {
		notes = append(notes, "Not run on any of these: "+strings.Join(absent, "; ")+".")
	}
	return document.Document{{Title: "Scorecard", Table: t, Notes: notes}}
}

// scoreColumns returns a column for each machine. Where libraries are what is compared,
// the yardstick must not stand for them, and gets a column of its own.
func (c *Comparison) scoreColumns() []scoreColumn {
	var whole, libraries, yardsticks []scoreColumn
	for _, m := range c.machines {
		own := where(m.entries, func(e *entry) bool { return e.impl == yardstick })
		others := where(m.entries, func(e *entry) bool { return e.impl != yardstick })
		whole = append(whole, c.scoreColumn(m.Label, m.entries))
		libraries = append(libraries, c.scoreColumn(m.Label+": best library", others))
		yardsticks = append(yardsticks, c.scoreColumn(m.Label+": "+yardstick, own))
	}
	yardsticks = where(yardsticks, scoreColumn.hasFigure)
	if !c.comparesLibraries() || yardsticks == nil || !slices.ContainsFunc(libraries, scoreColumn.hasFigure) {
		return whole
	}
	return append(libraries, yardsticks[0])
}

// comparesLibraries reports whether there is one machine, or the files are of the
// same hardware and the same yardstick, with different libraries.
func (c *Comparison) comparesLibraries() bool {
	if len(c.machines) == 1 {
		return true
	}
	same := append([]string{"cores", "hpcbench", yardstick}, results.HardwareKeys...)
	eachHost := slices.ContainsFunc(c.hosts, func(m *Machine) bool { return m.host != "" })
	if eachHost || slices.ContainsFunc(same, c.differ) {
		return false
	}
	return slices.ContainsFunc(c.impls(), c.differ)
}

func (c *Comparison) impls() []string {
	return groupBy(entriesOf(c.machines), func(e *entry) string { return e.impl }).keys
}

func (c *Comparison) scoreColumn(label string, entries []*entry) scoreColumn {
	column := scoreColumn{label: label}
	for _, figure := range c.scorecard.Figures {
		var matching []*entry
		for _, name := range figure.Cases {
			matching = append(matching, where(entries, newFigureCase(name).matches)...)
		}
		column.cells = append(column.cells, representative(matching))
	}
	return column
}

// A figureCase is one of the names in a figure.
type figureCase struct {
	suite string
	// ignored are the axes that may have any value, and rest is the canonical name without them.
	ignored []string
	rest    string
}

func newFigureCase(text string) figureCase {
	name := results.SplitName(text)
	f := figureCase{suite: name.Suite(), ignored: []string{"impl"}}
	for _, part := range name[1:] {
		if axis, open := strings.CutSuffix(part, "=*"); open {
			f.ignored = append(f.ignored, axis)
		}
	}
	f.rest = canonical(name.Without(f.ignored...))
	return f
}

func (f figureCase) matches(e *entry) bool {
	if e.suite != f.suite || e.impl == oracle || !e.timed() && !e.Failed {
		return false
	}
	_, dimensions := e.size()
	return dimensions == 1 && canonical(e.name.Without(f.ignored...)) == f.rest
}

// representative chooses among cases of the same work. The CPUs and the GPU each put
// forward their fastest at their largest size, and the faster of the two stands for the
// machine. If no case has a time, a failed one stands there. It is nil for no cases.
func representative(entries []*entry) *entry {
	if entries == nil {
		return nil
	}
	timed := where(entries, (*entry).timed)
	if timed == nil {
		return entries[0]
	}
	var finalists []*entry
	for _, onDevice := range groupBy(timed, func(e *entry) bool { return e.gpu }).all {
		finalists = append(finalists, slices.MaxFunc(onDevice, func(a, b *entry) int {
			return cmp.Or(compareSizes(a, b), compareSpeeds(a, b))
		}))
	}
	return slices.MaxFunc(finalists, compareSpeeds)
}

// compareSizes orders two jobs of different sizes by their ranks, and other cases by n.
func compareSizes(a, b *entry) int {
	if a.role() == jobRole && b.role() == jobRole && a.placement() != b.placement() {
		return cmp.Or(a.count("ranks")-b.count("ranks"), a.count("nodes")-b.count("nodes"))
	}
	if a.name.Get("type") != b.name.Get("type") {
		// Their counts of elements say nothing of their bytes.
		return 0
	}
	return cmp.Compare(a.count("n"), b.count("n"))
}

func compareSpeeds(a, b *entry) int {
	if a.rateUnit != "" && a.rateUnit == b.rateUnit {
		return cmp.Compare(a.rate.Center, b.rate.Center)
	}
	return cmp.Compare(b.time.Center, a.time.Center)
}

func (c *Comparison) scoreCell(figure bench.Figure, e *entry) document.Cell {
	if e == nil {
		return document.Cell{Text: document.Gap}
	}
	size, _ := e.size()
	cell := document.Cell{Text: e.absence(), Notes: []string{e.impl + ", n=" + document.Size(size)}}
	if e.timed() {
		unit := e.rateUnit
		if figure.Latency {
			unit = ""
		}
		cell.Text = document.Quantity(e.shown(unit).Center, unit)
	}
	remarks := []string{e.host, e.caveat()}
	if strings.Contains(figure.Cases[0], "ranks=*") {
		remarks = slices.Insert(remarks, 0, e.jobSize()...)
	}
	if figure.OutOfCache && e.timed() {
		remarks = append(remarks, c.cacheRemark(e))
	}
	cell.Notes = append(cell.Notes, where(remarks, func(text string) bool { return text != "" })...)
	return cell
}

func (e *entry) jobSize() []string {
	var size []string
	if ranks := e.count("ranks"); ranks > 0 {
		size = append(size, report.Count(ranks, "rank"))
	}
	if hosts := e.count("nodes"); hosts > 1 {
		size = append(size, "on "+report.Count(hosts, "host"))
	}
	return size
}

// caveat says why a figure may not be the machine's, or is "".
func (e *entry) caveat() string {
	oversubscribed := strings.Split(e.machine.fact("oversubscribed"), ", ")
	switch {
	case e.assumedPlacement:
		return "hosts unstated"
	case slices.Contains(oversubscribed, "ranks="+strconv.Itoa(e.count("ranks"))):
		return "oversubscribed"
	case e.serial:
		return "serial"
	case e.timed() && bounded(e.time) && spread(e.time) > wideSpread:
		return "noisy"
	}
	return ""
}

// cacheRemark is "" for a case that is known to be out of cache.
func (c *Comparison) cacheRemark(e *entry) string {
	room := capacity(e.machine.caches(e.gpu))
	footprint := c.scorecard.Footprint(e.recorded())
	switch {
	case room == 0 || footprint == 0:
		return maybeInCache
	case footprint <= 1.001*room:
		// A footprint may come from a rate, which a file has rounded.
		return inCache
	}
	return ""
}
