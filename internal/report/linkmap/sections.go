package linkmap

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/hpcbench/hpcbench/internal/harness/links"
	"github.com/hpcbench/hpcbench/internal/report/chart"
	"github.com/hpcbench/hpcbench/internal/report/document"
)

// Sections returns the section Links, which has the overview, the findings and a heat map
// of each case. For a few hosts, a minor section for each case follows with its figures.
func Sections(matrices []*links.Matrix, limits links.Limits) document.Document {
	const mostTabulatedHosts = 8
	if len(matrices) == 0 {
		return nil
	}
	all := judge(matrices, limits)
	main := document.Section{Title: "Links", Text: overviewText, Table: overview(all)}
	var tables document.Document
	for _, j := range all {
		for _, line := range j.failedLines() {
			main.Notes = append(main.Notes, "Broken: "+line+".")
		}
		for _, line := range j.slowLines() {
			main.Notes = append(main.Notes, "Slow: "+line+".")
		}
		for _, line := range j.remarks() {
			main.Notes = append(main.Notes, line+".")
		}
		main.Plots = append(main.Plots, j.heatMap().Plot())
		if len(j.Hosts) <= mostTabulatedHosts {
			tables = append(tables, j.tabulate())
		}
	}
	if isHealthy(all) {
		main.Notes = append(main.Notes, healthyText)
	}
	return slices.Concat(document.Document{main}, tables)
}

// tabulate lists each link's figure, with a row for each sender.
func (j judged) tabulate() document.Section {
	value := func(link *links.Link) float64 { return link.Best() }
	unit := ""
	if !j.IsLatency() {
		value = func(link *links.Link) float64 { return j.Bytes / link.Best() * 1e9 }
		unit = "B/s"
	}
	var values []float64
	for _, link := range j.Timed() {
		values = append(values, value(link))
	}
	scale := document.ScaleForAll(values, unit)
	t := &document.Table{Header: slices.Concat([]string{"from, to"}, j.Hosts), Keys: 1, Figures: true}
	for from, host := range j.Hosts {
		row := []string{host}
		for to := range j.Hosts {
			link := j.Link(links.Pair{From: from, To: to})
			switch {
			case link == nil:
				row = append(row, document.Gap)
			case link.Failed:
				row = append(row, "FAIL")
			default:
				row = append(row, scale.Number(value(link)))
			}
		}
		t.Rows = append(t.Rows, document.Cells(row...))
	}
	heading := title(j.Matrix)
	if scale.Unit != "" {
		heading += ", in " + scale.Unit
	}
	return document.Section{Title: heading, Minor: true, Table: t}
}

// heatMap has a cell for each link. Of very many hosts, neighbours share a row and a
// column, and a cell shows the worst of its links, so that no slow one is hidden.
func (j judged) heatMap() *chart.HeatMap {
	const mostRows = 64
	perRow := (len(j.Hosts) + mostRows - 1) / mostRows
	h := &chart.HeatMap{Title: title(j.Matrix), Caption: "Rows send, and columns receive."}
	if j.Usual > 0 {
		h.Caption += " Usual: " + figure(j.Matrix, j.Usual) + "."
	}
	if perRow > 1 {
		h.Caption += fmt.Sprintf(" A cell is the worst link of %d by %d hosts.", perRow, perRow)
	}
	for hosts := range slices.Chunk(j.Hosts, perRow) {
		h.Labels = append(h.Labels, hosts[0])
	}
	worstFirst := j.Links()
	// A link that has failed has an infinite time.
	slices.SortStableFunc(worstFirst, func(a, b *links.Link) int { return cmp.Compare(b.Best(), a.Best()) })
	taken := map[[2]int]bool{}
	for _, link := range worstFirst {
		place := [2]int{link.From / perRow, link.To / perRow}
		if taken[place] {
			continue
		}
		taken[place] = true
		cell := chart.HeatCell{Row: place[0], Column: place[1], Ratio: math.Inf(1), Tip: spellPair(j.Matrix, link.Pair) + ": failed"}
		if !link.Failed {
			cell.Ratio = link.Best() / j.Usual
			cell.Tip = spellPair(j.Matrix, link.Pair) + ": " + figure(j.Matrix, link.Best())
		}
		h.Cells = append(h.Cells, cell)
	}
	return h
}
