package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness"
)

// yardstick is the implementation that speed-ups are relative to.
const yardstick = "go"

// Timings prints each suite's cases with the implementations side by side.
func Timings(w io.Writer, o *harness.Outcome) error {
	all := overHosts(o.Results)
	if len(all) == 0 {
		return nil
	}
	t := &timings{outcome: o, ceilings: ceilings{results: all, found: map[ceilingKey]ceiling{}}}
	var suites []*bench.Suite
	for _, r := range all {
		if !slices.Contains(suites, r.Item.Def) {
			suites = append(suites, r.Item.Def)
		}
	}
	// The legend comes first, and depends on what the tables hold.
	var tables strings.Builder
	for _, suite := range suites {
		rows := rowsOf(slices.DeleteFunc(slices.Clone(all), func(r *harness.Result) bool { return r.Item.Def != suite }))
		for _, block := range blocks(rows) {
			if err := t.print(&tables, suite.Name, block); err != nil {
				return err
			}
		}
	}
	legend := []string{"Each cell: the median time; the rate, and the speed-up over " + yardstick + " or else over the first column."}
	legend = append(legend, t.spreads.Legend()...)
	if len(o.Hosts) > 1 {
		legend = append(legend, "Each case is shown as its median host ran it.")
	}
	Paragraph(w, "", strings.Join(legend, " "))
	_, err := io.WriteString(w, tables.String())
	return err
}

// overHosts returns one result for each case that was reached.
func overHosts(all []*harness.Result) []*harness.Result {
	var names []string
	byName := map[string][]*harness.Result{}
	for _, r := range all {
		if r.Status == "" {
			continue
		}
		if byName[r.Name] == nil {
			names = append(names, r.Name)
		}
		byName[r.Name] = append(byName[r.Name], r)
	}
	shown := make([]*harness.Result, len(names))
	for i, name := range names {
		shown[i] = representative(byName[name])
	}
	return shown
}

// representative chooses among the hosts' results for one case: a failure if
// there is one, or else the median host's, and of two in the middle the faster.
// The median of all hosts' samples could be a time that no host had.
func representative(results []*harness.Result) *harness.Result {
	var candidates []*harness.Result
	for _, r := range results {
		if r.Status.Failed() {
			return r
		}
		if timed(r) {
			candidates = append(candidates, r)
		}
	}
	if candidates == nil {
		return results[0]
	}
	slices.SortStableFunc(candidates, func(a, b *harness.Result) int { return cmp.Compare(median(a), median(b)) })
	return candidates[(len(candidates)-1)/2]
}

type timings struct {
	outcome  *harness.Outcome
	ceilings ceilings
	spreads  Spreads
}

// print prints a block as one table, so that the contenders of a row stay together.
// If the terminal is too narrow for a column each, they get a line each.
func (t *timings) print(w io.Writer, suite string, b *block) error {
	const widestName = 44
	header := []string{suite + b.units()}
	for _, c := range b.columns {
		header = append(header, c.title())
	}
	rows := make([][]string, len(b.rows))
	for i, r := range b.rows {
		rows[i] = []string{wrap(r.words, widestName)}
		for _, c := range b.columns {
			rows[i] = append(rows[i], t.cell(r, c))
		}
	}
	fmt.Fprintln(w)
	if Fits(1, header, rows) {
		return Table(w, 1, header, rows)
	}
	return Table(w, 3, []string{header[0], "", ""}, lineForEachCell(header, rows))
}

// lineForEachCell lists the cells of each row under one another, behind their headings.
func lineForEachCell(header []string, rows [][]string) [][]string {
	var lines [][]string
	for _, row := range rows {
		name := row[0]
		for i := 1; i < len(row); i++ {
			if row[i] == "" {
				continue
			}
			lines = append(lines, []string{name, strings.ReplaceAll(header[i], "\n", " "), strings.ReplaceAll(row[i], "\n", ", ")})
			name = ""
		}
	}
	return lines
}

func (t *timings) cell(in *row, c column) string {
	r := in.cells[c]
	if r == nil {
		return ""
	}
	if !timed(r) {
		return strings.ToUpper(string(r.Status))
	}
	time := median(r)
	lines := []string{strings.TrimSpace(Time(time) + " " + t.spreads.Of(r.Times())), ""}
	if value, unit := rate(r, time); unit != "" {
		lines[1] = Rate(value, unit)
	}
	if base := in.base(); base != r {
		lines[1] += " " + speedUp(median(base)/time)
	}
	lines = append(lines, deviceLines(r)...)
	lines = append(lines, in.efficiency(c), in.overlap(r), t.ceilings.share(r))
	if plan := planTime(r); plan > 0 {
		lines = append(lines, "plan "+Time(plan))
	}
	if bench.IsSerial(t.outcome.Library(r).Kernel) {
		lines = append(lines, "serial")
	}
	if r.Oversubscribed {
		lines = append(lines, "oversubscribed")
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}

// base returns the result that the row's speed-ups are relative to.
func (r *row) base() *harness.Result {
	var first *harness.Result
	for _, c := range r.order {
		result := r.cells[c]
		if !timed(result) {
			continue
		}
		if c.impl == yardstick {
			return result
		}
		first = cmp.Or(first, result)
	}
	return first
}

// overlap gives the share of a call's time that computing has hidden, if the row also has the call alone.
func (r *row) overlap(exposed *harness.Result) string {
	for _, axis := range exposed.Item.Axes() {
		if axis.Overlap == nil || exposed.Item.Get(axis.Name) != axis.Overlap.Exposed {
			continue
		}
		name := exposed.Item.With(axis.Name, axis.Overlap.Alone).Name()
		for _, alone := range r.cells {
			if timed(alone) && alone.Item.Name() == name {
				return fmt.Sprintf("%.0f%% overlaps", 100*max(0, 1-median(exposed)/median(alone)))
			}
		}
	}
	return ""
}

// efficiency gives a column's speed-up over the same implementation on its fewest
// ranks, and the parallel efficiency of the ranks that were added.
func (r *row) efficiency(c column) string {
	fewest := c
	for _, other := range r.order {
		if other.impl == c.impl && other.beside == c.beside && other.ranks < fewest.ranks && timed(r.cells[other]) {
			fewest = other
		}
	}
	if fewest == c {
		return ""
	}
	gain := median(r.cells[fewest]) / median(r.cells[c])
	return fmt.Sprintf("%s eff %.0f%%", speedUp(gain), 100*gain*float64(fewest.ranks)/float64(c.ranks))
}
