// Package compare sets results files side by side.
//
// [Load] reads the machines, [New] lines up their cases, and a [Comparison]
// writes itself for a terminal, or as Markdown, CSV or one HTML page with plots.
// [Suspects] points out what looks misconfigured in a file.
package compare

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Columns says what a comparison sets side by side.
type Columns string

// The kinds of column. By default they are machines if two have a case in
// common, and otherwise implementations.
const (
	ByDefault Columns = ""
	ByMachine Columns = "machine"
	ByImpl    Columns = "impl"
)

const (
	// yardstick is the implementation that every machine has.
	yardstick = "go"
	// oracle is the implementation that is not meant to be fast.
	oracle = "ref"
)

// A Comparison is the cases of some machines, lined up.
type Comparison struct {
	machines []*Machine
	suites   []*suite
}

// A suite is the table of one primitive.
type suite struct {
	name    string
	entries []placed
	columns []string
	minor   int // how many of the last columns are of MPI jobs or the oracle
	rows    []*row
}

// A row has a cell for each column, which is nil where there is a gap.
type row struct {
	name  string // in full
	label string // within the suite
	cells []*entry
}

// New lines up the cases of the machines.
func New(machines []*Machine, by Columns) (*Comparison, error) {
	if by == ByDefault {
		if by = ByImpl; shareCase(machines) {
			by = ByMachine
		}
	}
	var suites groups[placed]
	for _, m := range machines {
		for _, e := range m.entries {
			suites.add(e.suite, placed{e, m})
		}
	}
	if suites.keys == nil {
		return nil, errors.New("the selection holds no case of these files; without selection flags, compare shows what they have")
	}
	c := &Comparison{machines: machines}
	for _, name := range suites.keys {
		c.suites = append(c.suites, c.lineUp(name, suites.values[name], by))
	}
	return c, nil
}

// A placed entry knows its machine.
type placed struct {
	*entry
	machine *Machine
}

func shareCase(machines []*Machine) bool {
	seen := map[string]bool{}
	for _, m := range machines {
		for _, e := range m.entries {
			name := e.name.String()
			if seen[name] {
				return true
			}
			seen[name] = true
		}
	}
	return false
}

func (c *Comparison) lineUp(name string, entries []placed, by Columns) *suite {
	s := &suite{name: name, entries: entries}
	column := func(p placed) string { return p.machine.Label }
	if by == ByImpl && name != otherSuite {
		column = func(p placed) string { return c.qualify(solverOf(p.entry), p.machine) }
		for _, p := range slices.SortedStableFunc(slices.Values(entries), func(a, b placed) int { return cmp.Compare(a.standing(), b.standing()) }) {
			if slices.Contains(s.columns, column(p)) {
				continue
			}
			if s.columns = append(s.columns, column(p)); p.standing() > library {
				s.minor++
			}
		}
	} else {
		for _, m := range c.machines {
			s.columns = append(s.columns, m.Label)
		}
	}
	rows := map[string]*row{}
	for _, p := range entries {
		key := p.name
		if by == ByImpl {
			key = p.problem()
		}
		full := key.String()
		r := rows[full]
		if r == nil {
			r = &row{name: full, label: full, cells: make([]*entry, len(s.columns))}
			if name != otherSuite && len(key) > 1 {
				r.label = strings.Join(key[1:], " ")
			}
			rows[full], s.rows = r, append(s.rows, r)
		}
		r.cells[slices.Index(s.columns, column(p))] = p.entry
	}
	return s
}

// qualify adds a machine's label to a text, if there are several machines.
func (c *Comparison) qualify(text string, m *Machine) string {
	if len(c.machines) == 1 {
		return text
	}
	return fmt.Sprintf("%s on %s", text, m.Label)
}

// unit returns the rate that all timed cells have, or "" if they compare by time alone.
func (r *row) unit() string {
	unit := ""
	for _, e := range r.cells {
		if e.timed() {
			if e.rateUnit == "" || unit != "" && e.rateUnit != unit {
				return ""
			}
			unit = e.rateUnit
		}
	}
	return unit
}

// speedup is how many times as fast b is as a, or 0 if one of them has no time.
func speedup(a, b *entry) float64 {
	if !a.timed() || !b.timed() {
		return 0
	}
	return a.time.Center / b.time.Center
}

func (r *row) best() *entry { return fastest(r.cells, func(e *entry) float64 { return e.time.Center }) }

func bestMean(means []*mean) *mean { return fastest(means, func(m *mean) float64 { return m.time }) }

// fastest returns the one with the least positive time, or nil if it has no
// rival or no lead. Some of the field may be nil.
func fastest[T any](field []*T, time func(*T) float64) (best *T) {
	first, second := math.Inf(1), math.Inf(1)
	for _, one := range field {
		if one == nil || time(one) == 0 {
			continue
		}
		if t := time(one); t < first {
			best, first, second = one, t, first
		} else {
			second = min(second, t)
		}
	}
	if math.IsInf(second, 1) || second == first {
		return nil
	}
	return best
}

// A mean is the geometric mean of one column, over the common cases.
type mean struct {
	time, rate float64 // the rate is 0 unless the cases have one unit
	speedup    float64 // over the first column; 0 if that is left out
}

func (m *mean) shown() float64 { return cmp.Or(m.rate, m.time) }

// means returns each column's mean over the cases that are common to all. A
// column that would leave no common case is left out, and its mean is nil. So
// is a minor one that would narrow the comparison of two others.
func (s *suite) means() (means []*mean, common []*row, unit string) {
	means, common = make([]*mean, len(s.columns)), s.rows
	taken := 0
	for i := range s.columns {
		left := slices.DeleteFunc(slices.Clone(common), func(r *row) bool { return !r.cells[i].timed() })
		if narrows := i >= len(s.columns)-s.minor && taken >= 2 && len(left) < len(common); len(left) > 0 && !narrows {
			means[i], common, taken = &mean{}, left, taken+1
		}
	}
	if taken == 0 {
		return nil, nil, ""
	}
	if unit = common[0].unit(); slices.ContainsFunc(common, func(r *row) bool { return r.unit() != unit }) {
		unit = ""
	}
	for i, m := range means {
		if m == nil {
			continue
		}
		m.time = geomean(common, func(r *row) float64 { return r.cells[i].time.Center })
		if unit != "" {
			m.rate = geomean(common, func(r *row) float64 { return r.cells[i].rate.Center })
		}
		if means[0] != nil {
			m.speedup = means[0].time / m.time
		}
	}
	return means, common, unit
}

func geomean[T any](things []T, value func(T) float64) float64 {
	sum := 0.0
	for _, thing := range things {
		sum += math.Log(value(thing))
	}
	return math.Exp(sum / float64(len(things)))
}
