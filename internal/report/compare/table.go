package compare

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/internal/report/results"
	"github.com/hpcbench/hpcbench/internal/stats"
)

// A table lines up the cases of one suite.
type table struct {
	suite   string
	columns []column
	rows    []*row
}

// A column is a machine, or an implementation on a machine.
type column struct {
	label string
	// role is libraryRole for every machine.
	role role
	// library tells the libraries of one role apart, whatever their placements. It is
	// empty for a machine.
	library string
}

// A row has a cell for each column, which is nil where there is a gap.
type row struct {
	name  results.Name
	cells []*entry
}

// tables returns a table for each suite.
func tables(machines []*Machine, by Columns) []*table {
	var all []*table
	for suite, entries := range groupBy(entriesOf(machines), (*entry).suiteName).all {
		l := layout{machines: machines, byImpl: by == ByImpl && suite != otherSuite}
		jobs := where(entries, func(e *entry) bool { return e.placement() != "" })
		l.placementInRow = len(groupBy(jobs, (*entry).placement).keys) > 1
		all = append(all, l.lineUp(suite, entries))
	}
	return all
}

// A layout gives each entry of a suite its row and its column.
type layout struct {
	machines []*Machine
	byImpl   bool
	// placementInRow is set if the cases have several placements, which are no rivals
	// of each other. A lone placement is a column, so that it stands beside the yardstick.
	placementInRow bool
}

func (l layout) column(e *entry) column {
	if !l.byImpl {
		return column{label: e.machine.Label, role: libraryRole}
	}
	onMachine := ""
	if len(l.machines) > 1 {
		onMachine = " on " + e.machine.Label
	}
	c := column{label: e.solver() + onMachine, role: e.role(), library: e.impl + onMachine}
	if l.placementInRow {
		c.label = c.library
	}
	return c
}

func (l layout) rowName(e *entry) results.Name {
	switch {
	case !l.byImpl:
		return e.name
	case l.placementInRow:
		return e.name.Without("impl")
	}
	return e.name.Without("impl", "ranks", "nodes")
}

func (l layout) columns(entries []*entry) []column {
	if !l.byImpl {
		return each(l.machines, func(m *Machine) column { return column{label: m.Label, role: libraryRole} })
	}
	columns := groupBy(entries, l.column).keys
	slices.SortStableFunc(columns, func(a, b column) int { return cmp.Compare(a.role, b.role) })
	return columns
}

func (l layout) lineUp(suite string, entries []*entry) *table {
	t := &table{suite: suite, columns: l.columns(entries)}
	places := map[column]int{}
	for i, c := range t.columns {
		places[c] = i
	}
	for _, rivals := range groupBy(entries, func(e *entry) string { return l.rowName(e).String() }).all {
		r := &row{name: l.rowName(rivals[0]), cells: make([]*entry, len(t.columns))}
		for _, e := range rivals {
			r.cells[places[l.column(e)]] = e
		}
		t.rows = append(t.rows, r)
	}
	return t
}

// label names a row within its table.
func (t *table) label(r *row) string {
	if t.suite == otherSuite || len(r.name) == 1 {
		return r.name.String()
	}
	return strings.Join(r.name[1:], " ")
}

// unit returns the rate that all timed cells have, or "" if they compare by time alone.
func (r *row) unit() string {
	unit := ""
	for _, e := range r.cells {
		if !e.timed() {
			continue
		}
		if e.rateUnit == "" || unit != "" && e.rateUnit != unit {
			return ""
		}
		unit = e.rateUnit
	}
	return unit
}

// times returns the median time of each cell, and 0 for one that cannot compete.
func (r *row) times() []float64 {
	times := make([]float64, len(r.cells))
	for i, e := range r.cells {
		if e.canCompete() {
			times[i] = e.time.Center
		}
	}
	return times
}

// contenders reports for each column whether it can be the best of a row. Where two
// libraries are compared, only libraries can. The yardstick merely stands beside them.
func (t *table) contenders() []bool {
	libraries := map[role]map[string]bool{libraryRole: {}, jobRole: {}}
	for _, c := range t.columns {
		if libraries[c.role] != nil && c.library != "" {
			libraries[c.role][c.library] = true
		}
	}
	anyCompared := len(libraries[libraryRole]) > 1 || len(libraries[jobRole]) > 1
	return each(t.columns, func(c column) bool { return !anyCompared || len(libraries[c.role]) > 1 })
}

// fastest returns the index of the contender with the least time, or -1 if that has no
// rival or no lead. A time of 0 is a gap.
func fastest(times []float64, contenders []bool) int {
	best := -1
	bestTime := math.Inf(1)
	secondTime := math.Inf(1)
	for i, time := range times {
		if time == 0 || !contenders[i] {
			continue
		}
		secondTime = min(secondTime, max(time, bestTime))
		if time < bestTime {
			best = i
			bestTime = time
		}
	}
	if math.IsInf(secondTime, 1) || secondTime == bestTime {
		return -1
	}
	return best
}

// means is the geometric mean of each column over the rows that are common to all.
// A column that is left out has zeros.
type means struct {
	rows  int
	times []float64
	// shown has the rates, or the times again if the rows have no one unit of rate.
	shown []float64
	unit  string
}

func (t *table) means() means {
	included, common := t.commonRows()
	m := means{rows: len(common), times: make([]float64, len(t.columns)), shown: make([]float64, len(t.columns))}
	if units := groupBy(common, (*row).unit).keys; len(units) == 1 {
		m.unit = units[0]
	}
	for _, i := range included {
		m.times[i] = stats.GeoMean(each(common, func(r *row) float64 { return r.cells[i].time.Center }))
		m.shown[i] = stats.GeoMean(each(common, func(r *row) float64 { return r.cells[i].shown(m.unit).Center }))
	}
	return m
}

// commonRows returns the columns that get a mean, and the rows that all of those have
// timed. A column that would leave no common row is left out. So is that of an MPI job
// or the oracle, if it would narrow the comparison of two others.
func (t *table) commonRows() (included []int, common []*row) {
	common = t.rows
	for i, c := range t.columns {
		left := where(common, func(r *row) bool { return r.cells[i].canCompete() })
		narrows := c.role > libraryRole && len(included) >= 2 && len(left) < len(common)
		if len(left) > 0 && !narrows {
			included = append(included, i)
			common = left
		}
	}
	if included == nil {
		return nil, nil
	}
	return included, common
}

// speedup returns a column's speed as a multiple of the first's, or 0 if either is left out.
func (m means) speedup(column int) float64 {
	if m.times[column] == 0 {
		return 0
	}
	return m.times[0] / m.times[column]
}
