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
	// failedLarger reports for each figure whether a case beyond its entry's size has failed.
	failedLarger []bool
}

func (c scoreColumn) hasFigure() bool {
	return slices.ContainsFunc(c.cells, func(e *entry) bool { return e != nil })
}

// hardware says how much of its machine a column's figures have used.
func (c scoreColumn) hardware() document.Cell {
	var cpus, gpu string
	for _, e := range c.cells {
		switch {
		case e == nil:
		case e.gpu:
			gpu = "1 GPU"
		case e.machine.cores() > 0:
			cpus = report.Count(e.machine.cores(), "CPU")
		}
	}
	return document.Cell{Text: cmp.Or(strings.Join(where([]string{cpus, gpu}, notEmpty), ", "), document.Gap)}
}

// scorecardSection is empty if no machine has any of the figures.
func (c *Comparison) scorecardSection() document.Document {
	columns := c.scoreColumns()
	t := &document.Table{Header: []string{"figure"}, Keys: 1, Figures: true}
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
			if column.failedLarger[i] {
				cell.Notes = append(cell.Notes, "larger case failed")
			}
			cachesUnknown = cachesUnknown || slices.Contains(cell.Notes, maybeInCache)
			cells = append(cells, cell)
		}
		t.Rows = append(t.Rows, cells)
	}
	if t.Rows == nil {
		return nil
	}
	hardware := append(document.Cells("Measured on"), each(columns, scoreColumn.hardware)...)
	if slices.ContainsFunc(hardware[1:], func(cell document.Cell) bool { return cell.Text != document.Gap }) {
		t.Rows = slices.Insert(t.Rows, 0, hardware)
	}
	notes := []string{"A row is one operation on one type. A cell has the fastest implementation at the largest size that its machine ran, " +
		"so sizes may differ. " + document.Gap + " is a figure that was not run."}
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

// librariesInFiles reports whether each file stands for a library.
func (c *Comparison) librariesInFiles() bool { return len(c.machines) > 1 && c.comparesLibraries() }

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
		if figure.NotOn != "" {
			matching = where(matching, func(e *entry) bool { return e.impl != figure.NotOn })
		}
		chosen := representative(matching)
		isFailedLarger := func(e *entry) bool { return e.Failed && chosen.timed() && compareSizes(e, chosen) > 0 }
		column.cells = append(column.cells, chosen)
		column.failedLarger = append(column.failedLarger, slices.ContainsFunc(matching, isFailedLarger))
	}
	return column
}

// A figureCase is one of the names in a figure.
type figureCase struct {
	name results.Name
	// ignored are the axes that may have any value.
	ignored []string
}

func newFigureCase(text string) figureCase {
	name := results.SplitName(text)
	f := figureCase{name: name, ignored: []string{"impl", bench.DeviceAxis}}
	for _, part := range name[1:] {
		if axis, open := strings.CutSuffix(part, "=*"); open {
			f.ignored = append(f.ignored, axis)
		}
	}
	return f
}

func (f figureCase) matches(e *entry) bool {
	if e.suite != f.name.Suite() || e.impl == oracle || !e.timed() && !e.Failed {
		return false
	}
	if e.name.Get(bench.DeviceAxis) == bench.AllDevices {
		return false // A figure is that of one GPU at work alone.
	}
	_, dimensions := e.size()
	// A log that does not give its hosts stands in the rows of either placement.
	ignored := slices.Concat(f.ignored, e.unstated)
	return dimensions == 1 && canonical(e.name.Without(ignored...)) == canonical(f.name.Without(ignored...))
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
	_, namedAxes := e.name.Split(figure.NamedAxes...)
	_, device := e.name.Split(bench.DeviceAxis)
	remarks := slices.Concat(namedAxes, device, []string{e.host, e.unstatedRemark()}, e.caveats())
	if c.differ(e.impl) && c.librariesInFiles() {
		library, _, _ := strings.Cut(e.machine.fact(e.impl), ",")
		remarks = slices.Insert(remarks, 0, document.Clip(library, 24))
	}
	if figure.WholeJob {
		remarks = slices.Insert(remarks, 0, e.jobSize()...)
	}
	if figure.OutOfCache && e.timed() {
		remarks = append(remarks, c.cacheRemark(e))
	}
	cell.Notes = append(cell.Notes, where(remarks, notEmpty)...)
	return cell
}

func (e *entry) jobSize() []string {
	var size []string
	if ranks := e.count("ranks"); ranks > 0 && !slices.Contains(e.unstated, "ranks") {
		size = append(size, report.Count(ranks, "rank"))
	}
	if hosts := e.count("nodes"); hosts > 1 && !slices.Contains(e.unstated, "nodes") {
		size = append(size, "on "+report.Count(hosts, "host"))
	}
	return size
}

// caveats says why a figure may not be the machine's.
func (e *entry) caveats() []string {
	var caveats []string
	oversubscribed := strings.Split(e.machine.fact("oversubscribed"), ", ")
	if slices.Contains(oversubscribed, "ranks="+strconv.Itoa(e.count("ranks"))) {
		caveats = append(caveats, "oversubscribed")
	}
	if e.serial {
		caveats = append(caveats, "serial")
	}
	if e.timed() && bounded(e.time) && spread(e.time) > wideSpread {
		caveats = append(caveats, "noisy")
	}
	return caveats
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
