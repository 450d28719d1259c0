package history

import "slices"

// alignSteps moves a step to a nearby run at which many more cases step, if the case's
// own times allow that. Noise places some steps a run or two off, and after one change
// of many cases those would blame innocent commits.
func alignSteps(all []*Series, runs int) {
	const (
		reach = 3
		// A run draws a step if it has this many times the steps of the step's own run.
		majority = 3
	)
	steps := make([]int, runs)
	for _, s := range all {
		for i := 1; i < len(s.model.segments); i++ {
			steps[s.model.segments[i].firstRun]++
		}
	}
	for _, s := range all {
		for i := 1; i < len(s.model.segments); i++ {
			own := s.model.segments[i].firstRun
			first := max(0, own-reach)
			nearby := steps[first:min(runs, own+reach+1)]
			most := slices.Max(nearby)
			if most >= majority*steps[own] {
				s.model.moveBorder(i, first+slices.Index(nearby, most))
			}
		}
		s.model.preferStep(steps)
	}
}

// mostLoss is how far the squared residuals may grow when a model is aligned, in variances.
const mostLoss = outlierDistance * outlierDistance

// preferStep replaces a lone creep by a step at the run where most cases step, if the
// points allow that. Noise makes a few steps look like a slope.
func (m *model) preferStep(steps []int) {
	most := slices.Max(steps)
	if len(m.segments) != 1 || !m.segments[0].sloped || most < leastSharing {
		return
	}
	line := m.segments[0]
	border := m.indexOf(slices.Index(steps, most))
	if border < leastLevelRuns || line.to-border < leastLevelRuns {
		return
	}
	levels := []segment{m.fitter.fit(0, border, false), m.fitter.fit(border, line.to, false)}
	if squaresOf(levels)-line.squares <= mostLoss*m.noise.variance {
		m.segments = levels
	}
}

// indexOf returns that of the first point from a run on, or -1.
func (m model) indexOf(run int) int {
	return slices.IndexFunc(m.fitter.points, func(p point) bool { return p.run >= run })
}

// moveBorder lets segment i start at a run, unless the points clearly speak against that.
func (m model) moveBorder(i, run int) {
	before := m.segments[i-1]
	after := m.segments[i]
	border := m.indexOf(run)
	if border-before.from < leastLevelRuns || after.to-border < leastLevelRuns {
		return
	}
	moved := []segment{m.fitter.fit(before.from, border, before.sloped), m.fitter.fit(border, after.to, after.sloped)}
	if squaresOf(moved)-before.squares-after.squares <= mostLoss*m.noise.variance {
		copy(m.segments[i-1:], moved)
	}
}
