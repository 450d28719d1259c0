package report

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hpcbench/hpcbench/internal/harness"
)

// A column is an implementation on some ranks and hosts. Beside has the values of the axes that
// a suite wants side by side.
type column struct {
	impl         string
	ranks, hosts int
	beside       string
}

func (c column) title() string {
	title := strings.TrimSpace(c.impl + " " + c.beside)
	if c.ranks > 0 {
		title += "\n" + Count(c.ranks, "rank")
	}
	if c.hosts > 1 {
		title += "\non " + Count(c.hosts, "host")
	}
	return title
}

// A row is a problem, and its result in each column that has one.
type row struct {
	// words are the axis=value that name the problem.
	words []string
	cells map[column]*harness.Result
	// order has the keys of cells, in the order of the results.
	order []column
}

func rowsOf(all []*harness.Result) []*row {
	var rows []*row
	index := map[string]*row{}
	for _, r := range all {
		col := column{impl: r.Item.Impl(), ranks: r.Item.Ranks()}
		var words []string
		for _, axis := range r.Item.Axes() {
			value := r.Item.Get(axis.Name)
			switch {
			case slices.Contains(axis.Beside, value):
				col.beside = strings.TrimSpace(col.beside + " " + value)
			case axis.Name == "nodes":
				col.hosts, _ = strconv.Atoi(value)
			case value != axis.Default && axis.Name != "ranks":
				words = append(words, axis.Name+"="+value)
			}
		}
		key := strings.Join(words, "/")
		if index[key] == nil {
			index[key] = &row{words: words, cells: map[column]*harness.Result{}}
			rows = append(rows, index[key])
		}
		index[key].cells[col] = r
		index[key].order = append(index[key].order, col)
	}
	return rows
}

func (r *row) has(c column) bool { return r.cells[c] != nil }

// A block is rows that are joined by having columns in common.
type block struct {
	rows    []*row
	columns []column
}

func blocks(rows []*row) []*block {
	var all []*block
	for _, r := range rows {
		i := slices.IndexFunc(all, r.sharesColumn)
		if i < 0 {
			i = len(all)
			all = append(all, &block{})
		}
		all[i].add(r)
	}
	return all
}

func (r *row) sharesColumn(b *block) bool { return slices.ContainsFunc(b.columns, r.has) }

// add adds a row. A new column goes after the one that it follows in that row.
func (b *block) add(r *row) {
	b.rows = append(b.rows, r)
	next := slices.IndexFunc(b.columns, r.has)
	if next < 0 {
		next = len(b.columns)
	}
	for _, c := range r.order {
		place := slices.Index(b.columns, c)
		if place < 0 {
			place = next
			b.columns = slices.Insert(b.columns, place, c)
		}
		next = place + 1
	}
}

// units spells the units of the block's rates, to follow the name of its suite.
func (b *block) units() string {
	var units []string
	for _, r := range b.rows {
		for _, result := range r.cells {
			unit := result.Item.Def.Work(result.Item.Case).Unit
			if unit != "" && !slices.Contains(units, unit) {
				units = append(units, unit)
			}
		}
	}
	if units == nil {
		return ""
	}
	slices.Sort(units)
	return " (" + strings.Join(units, ", ") + ")"
}
