package history

import (
	"fmt"
	"math"

	"github.com/hpcbench/hpcbench/internal/report/chart"
	"github.com/hpcbench/hpcbench/internal/report/document"
)

// mostPlots is the most series of either kind, changed or not, that a page draws.
const mostPlots = 500

// plots draws the series that have changed large, and then the others small.
func (h *History) plots() (document.Document, error) {
	var changed, steady []*Series
	for _, s := range h.Series {
		if len(s.Changes) > 0 {
			changed = append(changed, s)
		} else {
			steady = append(steady, s)
		}
	}
	first, err := h.plotSection("Cases that have changed", changed)
	if err != nil {
		return nil, err
	}
	second, err := h.plotSection("Cases without a change", steady)
	return append(first, second...), err
}

func (h *History) plotSection(title string, all []*Series) (document.Document, error) {
	if all == nil {
		return nil, nil
	}
	var runs []string
	for _, r := range h.Runs {
		runs = append(runs, r.shortLabel())
	}
	var charts []*chart.Chart
	for _, s := range all[:min(len(all), mostPlots)] {
		charts = append(charts, s.chart(runs))
	}
	plots, err := chart.Plots(charts)
	section := document.Section{Title: title, Plots: plots}
	if len(all) > mostPlots {
		section.Text = fmt.Sprintf("These are the first %d of %d. A narrower selection draws the rest.", mostPlots, len(all))
	}
	return document.Document{section}, err
}

func (s *Series) chart(runs []string) *chart.Chart {
	times := chart.Line{Bare: len(s.Changes) == 0 && len(s.points) > 1}
	for _, p := range s.points {
		times.Points = append(times.Points, chart.Point{X: float64(p.run), Y: math.Exp(p.y)})
	}
	c := &chart.Chart{Title: s.Name, Runs: runs, Small: len(s.Changes) == 0}
	if c.Small {
		c.Lines = []chart.Line{times}
		return c
	}
	times.Label = "median of a run"
	fitted := chart.Line{Label: "levels and slopes", Style: chart.Style{Colour: 1}, Bare: true}
	for _, part := range s.model.segments {
		for run := part.firstRun; run <= part.lastRun; run++ {
			fitted.Points = append(fitted.Points, chart.Point{X: float64(run), Y: math.Exp(part.at(run))})
		}
	}
	c.Lines = []chart.Line{times, fitted}
	for _, change := range s.Changes {
		if change.Kind == Step {
			c.Marks = append(c.Marks, float64(change.At))
		}
	}
	return c
}
