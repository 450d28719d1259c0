package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/stats"
)

// yardstick is the implementation that speed-ups are relative to.
const yardstick = "go"

// A column is an implementation, on some ranks, with the values that go side by side.
type column struct {
	impl   string
	ranks  int
	beside string
}

// A row is a problem, and its result in each column that has one.
type row struct {
	words []string
	cells map[column]*harness.Result
	order []column
}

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

func rowsOf(all []*harness.Result) []*row {
	var rows []*row
	index := map[string]*row{}
	for _, r := range all {
		col := column{impl: r.Item.Impl(), ranks: r.Item.Ranks()}
		var words []string
		for _, axis := range r.Item.Axes() {
			switch value := r.Item.Get(axis.Name); {
			case slices.Contains(axis.Beside, value):
				col.beside = strings.TrimSpace(col.beside + " " + value)
			case value != axis.Default && axis.Name != "ranks":
				words = append(words, axis.Name+"="+value)
			}
		}
		key := strings.Join(words, "/")
		if index[key] == nil {
			index[key] = &row{words: words, cells: map[column]*harness.Result{}}
			rows = append(rows, index[key])
		}
		index[key].cells[col], index[key].order = r, append(index[key].order, col)
	}
	return rows
}

// A block is rows that are joined by having columns in common.
type block struct {
	rows    []*row
	columns []column
}

func blocks(rows []*row) []*block {
	var all []*block
	for _, r := range rows {
		i := slices.IndexFunc(all, func(b *block) bool {
			return slices.ContainsFunc(r.order, func(c column) bool { return slices.Contains(b.columns, c) })
		})
		if i < 0 {
			i, all = len(all), append(all, &block{})
		}
		b := all[i]
		b.rows = append(b.rows, r)
		// A new column goes after the one that it follows in this row.
		at := len(b.columns)
		if first := slices.IndexFunc(b.columns, func(c column) bool { return r.cells[c] != nil }); first >= 0 {
			at = first
		}
		for _, c := range r.order {
			if known := slices.Index(b.columns, c); known >= 0 {
				at = known + 1
			} else {
				b.columns, at = slices.Insert(b.columns, at, c), at+1
			}
		}
	}
	return all
}

type timings struct {
	outcome  *harness.Outcome
	ceilings ceilings
	spreads  Spreads
}

// print prints a block, in as many tables as it takes to keep within the width.
func (t *timings) print(w io.Writer, suite string, b *block) error {
	const cellWidth, leastName = 15, 24
	const most = (Width - leastName) / cellWidth
	tables := (len(b.columns) + most - 1) / most
	for columns := range slices.Chunk(b.columns, (len(b.columns)+tables-1)/tables) {
		header := []string{suite}
		for _, c := range columns {
			title := strings.TrimSpace(c.impl + " " + c.beside)
			if c.ranks > 0 {
				title += "\n" + Count(c.ranks, "rank")
			}
			header = append(header, title)
		}
		var lines [][]string
		var units []string
		for _, r := range b.rows {
			line := []string{Wrap(r.words, min(Width-cellWidth*len(columns)-2, 44))}
			for _, c := range columns {
				line = append(line, t.cell(r, c))
				if result := r.cells[c]; result != nil {
					units = append(units, result.Item.Def.Work(result.Item.Case).Unit)
				}
			}
			if strings.Join(line[1:], "") != "" {
				lines = append(lines, line)
			}
		}
		slices.Sort(units)
		if units = slices.DeleteFunc(slices.Compact(units), func(u string) bool { return u == "" }); len(units) > 0 {
			header[0] += " (" + strings.Join(units, ", ") + ")"
		}
		fmt.Fprintln(w)
		if err := Table(w, 1, header, lines); err != nil {
			return err
		}
	}
	return nil
}

func median(r *harness.Result) float64 { return stats.Median(r.Times()) }

func rate(r *harness.Result, nanoseconds float64) (float64, string) {
	work := r.Item.Def.Work(r.Item.Case)
	return work.Amount / nanoseconds * 1e9, work.Unit
}

func timed(r *harness.Result) bool { return r != nil && len(r.Samples) > 0 }

func (t *timings) cell(in *row, c column) string {
	r := in.cells[c]
	if r == nil {
		return ""
	} else if !timed(r) {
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
	lines = append(lines, in.efficiency(c), t.ceilings.share(r))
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

func speedUp(ratio float64) string {
	if ratio < 0.01 {
		return "<.01x"
	}
	return digits(ratio, 3) + "x"
}

func planTime(r *harness.Result) float64 {
	plans := make([]float64, len(r.Samples))
	for i, s := range r.Samples {
		plans[i] = float64(s.Plan)
	}
	return stats.Median(plans)
}

// base returns the result that the row's speed-ups are relative to.
func (r *row) base() *harness.Result {
	var first *harness.Result
	for _, c := range r.order {
		if result := r.cells[c]; timed(result) && c.impl == yardstick {
			return result
		} else if timed(result) {
			first = cmp.Or(first, result)
		}
	}
	return first
}

// efficiency gives a column's speed-up over its fewest ranks, and that per rank added.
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
