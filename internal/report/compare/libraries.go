package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/hpcbench/hpcbench/internal/report"
	"github.com/hpcbench/hpcbench/internal/report/document"
	"github.com/hpcbench/hpcbench/internal/stats"
)

// A libraryGroup is the libraries of a machine that can replace one another.
type libraryGroup struct {
	suite string
	role  role
	gpu   bool
}

func (e *entry) libraryGroup() libraryGroup { return libraryGroup{e.suite, e.role(), e.gpu} }

// libraries names the winner of each group that has several libraries, and sets the
// yardstick beside it.
func (c *Comparison) libraries() document.Document {
	t := &document.Table{Header: []string{"primitive", "machine", "fastest library", "lead over the next", "against " + yardstick}, Keys: 2}
	if c.librariesInFiles() {
		entries := where(entriesOf(c.machines), func(e *entry) bool { return e.impl == yardstick || c.differ(e.impl) })
		t.Rows = winnerRows("all files", entries, func(e *entry) string { return e.impl + " of " + e.machine.Label })
	}
	for _, m := range c.specified() {
		t.Rows = append(t.Rows, winnerRows(m.Label, m.entries, func(e *entry) string { return e.impl })...)
	}
	if t.Rows == nil {
		return nil
	}
	return document.Document{{Title: "Libraries", Table: t}}
}

// winnerRows returns a row for each group among some entries. The function library
// tells the contenders apart.
func winnerRows(machine string, entries []*entry, library func(*entry) string) [][]document.Cell {
	var rows [][]document.Cell
	byGroup := groupBy(where(entries, (*entry).canCompete), (*entry).libraryGroup)
	for g, own := range byGroup.all {
		if g.suite == otherSuite || g.role != libraryRole && g.role != jobRole {
			continue
		}
		w := winner(own, library)
		if w.rival == "" {
			continue
		}
		name := w.name
		if w.lead < 1+uncertainty(w.shared) {
			name += " or " + w.rival + " (too close to call)"
		}
		againstYardstick := document.Gap
		yardsticks := byGroup.values[libraryGroup{suite: g.suite, role: yardstickRole}]
		if matched := pairs(yardsticks, w.entries, (*entry).problem); matched != nil {
			againstYardstick = describeLead(meanSpeedup(matched), yardstick, len(matched))
		}
		rows = append(rows, document.Cells(g.suite, machine, name, describeLead(w.lead, w.rival, len(w.shared)), againstYardstick))
	}
	return rows
}

// uncertainty is how far noise may have moved the mean speed-up of some pairs, as a
// fraction. It is never below what two runs of one library differ by.
func uncertainty(matched []pair) float64 {
	const least = 0.02
	squares := 0.0
	for _, p := range matched {
		for _, e := range []*entry{p.base, p.other} {
			ratio := slices.Max(e.Times) / slices.Min(e.Times)
			if bounded(e.time) {
				ratio = e.time.Hi / e.time.Lo
			}
			squares += math.Pow(math.Log(ratio)/2, 2)
		}
	}
	return max(least, math.Expm1(math.Sqrt(squares)/float64(len(matched))))
}

// standsForExtreme reports whether the machine is the slowest or the fastest of many
// hosts, whose cases come from different hosts and cannot be held against each other.
func (m *Machine) standsForExtreme() bool { return len(m.entries) > 0 && m.entries[0].host != "" }

func describeLead(lead float64, over string, cases int) string {
	return fmt.Sprintf("%s %s (%s)", times(lead), over, report.Count(cases, "case"))
}

// A pair is two timed cases that may be held against each other.
type pair struct{ base, other *entry }

// pairs matches each of some entries with the base that has the same key.
func pairs(bases, others []*entry, key func(*entry) string) []pair {
	index := make(map[string]*entry, len(bases))
	for _, e := range bases {
		index[key(e)] = e
	}
	var matched []pair
	for _, e := range others {
		if base := index[key(e)]; base != nil {
			matched = append(matched, pair{base, e})
		}
	}
	return matched
}

func meanSpeedup(matched []pair) float64 {
	return stats.GeoMean(each(matched, func(p pair) float64 { return speedup(p.base, p.other) }))
}

// A contender is one library of a field.
type contender struct {
	name    string
	entries []*entry
	losses  int

	// rival is the closest of those that share a case with the contender, if any does.
	// The contender has lead times its speed, on the shared cases.
	rival  string
	lead   float64
	shared []pair
}

// mostContenders bounds the work of holding each library against every other.
const mostContenders = 32

// winner holds every two libraries against each other, by the geometric mean over the
// cases that both ran. The one with the fewest losses wins, and then the greatest lead.
func winner(entries []*entry, library func(*entry) string) *contender {
	var all []*contender
	for name, own := range groupBy(entries, library).all {
		all = append(all, &contender{name: name, entries: own})
	}
	all = all[:min(len(all), mostContenders)]
	withoutImpl := func(e *entry) string { return e.name.Without("impl").String() }
	for i, a := range all {
		for _, b := range all[:i] {
			if matched := pairs(b.entries, a.entries, withoutImpl); matched != nil {
				lead := meanSpeedup(matched)
				a.meet(b, lead, matched)
				b.meet(a, 1/lead, matched)
			}
		}
	}
	return slices.MinFunc(all, func(a, b *contender) int { return cmp.Or(a.losses-b.losses, cmp.Compare(b.lead, a.lead)) })
}

func (c *contender) meet(rival *contender, lead float64, shared []pair) {
	if lead < 1 {
		c.losses++
	}
	if c.rival == "" || lead < c.lead {
		c.rival = rival.name
		c.lead = lead
		c.shared = shared
	}
}
