package history

import (
	"math"
	"slices"

	"github.com/hpcbench/hpcbench/internal/stats"
)

const (
	// falseFindings is the chance of any finding in a history in which nothing has
	// changed. Half of it goes to the series, and half to what they share.
	falseFindings = 0.01
	// leastChange is the smallest change that is reported.
	leastChange = 0.02
	// leastSharing is the fewest cases of a run that tell its shared noise from their own.
	leastSharing = 8
)

// A Kind says how a time has changed.
type Kind string

// The kinds of change.
const (
	Step  Kind = "step"  // from one run to the next
	Creep Kind = "creep" // a little in each of many runs
)

// A Change is one finding.
type Change struct {
	Kind Kind
	// At is the index of the first run at the new level, or of the first run of a creep.
	// Until is the last run of a creep, and Since the last run known to be before the change.
	Since, At, Until int
	// Before and After are times in nanoseconds.
	Before, After float64
}

// Size is the relative change of the time. It is positive for a slowdown.
func (c Change) Size() float64 { return c.After/c.Before - 1 }

// findChanges gives each series its model and its changes.
//
// A slow or a fast day moves all cases of a run together. That shared noise is taken out
// first, which makes each case's own steps stand out. A change of all cases at once, as
// by a new compiler, must stay in. So the shared part is a series too, and only its
// residuals count as noise.
func findChanges(all []*Series, runs int) {
	for _, s := range all {
		s.model = flatModel(s.points)
	}
	shared := sharedResiduals(all, runs)
	sharedModel := fitModel(shared, noise{}, falseFindings/2)
	if sharedModel.segments == nil {
		shared = nil
	}
	for i, p := range shared {
		shared[i].y -= sharedModel.at(p.run)
	}
	fitAll(all, shared, runs)
	// Cases that have changed pulled at the first estimate. The residuals of their models do not.
	if shared != nil {
		fitAll(all, sharedResiduals(all, runs), runs)
	}
	alignSteps(all, runs)
	for _, s := range all {
		s.Changes = s.model.changes()
	}
}

// flatModel is one level, at the median.
func flatModel(points []point) model {
	if len(points) < leastRuns {
		return model{}
	}
	return model{segments: []segment{{meanY: medianY(points)}}}
}

func medianY(points []point) float64 {
	ys := make([]float64, len(points))
	for i, p := range points {
		ys[i] = p.y
	}
	return stats.Median(ys)
}

// sharedResiduals returns the median residual of each run that has enough cases.
func sharedResiduals(all []*Series, runs int) []point {
	residuals := make([][]float64, runs)
	for _, s := range all {
		if s.model.segments == nil {
			continue
		}
		for _, p := range s.points {
			residuals[p.run] = append(residuals[p.run], p.y-s.model.at(p.run))
		}
	}
	var shared []point
	for run, ofRun := range residuals {
		if len(ofRun) >= leastSharing {
			shared = append(shared, point{run, stats.Median(ofRun)})
		}
	}
	return shared
}

// fitAll fits each series, less the noise that its runs share.
func fitAll(all []*Series, shared []point, runs int) {
	offsets := make([]float64, runs)
	for _, p := range shared {
		offsets[p.run] = p.y
	}
	adjusted := make([][]point, len(all))
	var estimates []noise
	for i, s := range all {
		for _, p := range s.points {
			adjusted[i] = append(adjusted[i], point{p.run, p.y - offsets[p.run]})
		}
		if len(s.points) >= leastRuns {
			estimates = append(estimates, roughNoise(adjusted[i]))
		}
	}
	typical := typicalNoise(estimates)
	// Bonferroni's correction holds the false findings down however many cases there are.
	alpha := falseFindings / 2 / float64(len(estimates))
	for i, s := range all {
		s.model = fitModel(adjusted[i], typical, alpha)
	}
}

// changes lists the steps between the segments, and the creep within them.
func (m model) changes() []Change {
	var found []Change
	for i, s := range m.segments {
		if m.stepsAt(i) {
			previous := m.segments[i-1]
			found = append(found, Change{
				Kind: Step, Since: previous.lastRun, At: s.firstRun, Until: s.firstRun,
				Before: math.Exp(previous.at(previous.lastRun)), After: math.Exp(s.at(s.firstRun)),
			})
		}
		if s.sloped {
			found = append(found, Change{
				Kind: Creep, Since: s.firstRun, At: s.firstRun, Until: s.lastRun,
				Before: math.Exp(m.endOfCreep(i, i-1, s.firstRun)), After: math.Exp(m.endOfCreep(i, i+1, s.lastRun)),
			})
		}
	}
	return slices.DeleteFunc(found, func(c Change) bool { return math.Abs(c.Size()) < leastChange })
}

// stepsAt reports whether a segment starts with a step. Where a creep begins or ends,
// the two segments may meet without one.
func (m model) stepsAt(i int) bool {
	if i == 0 {
		return false
	}
	previous := m.segments[i-1]
	s := m.segments[i]
	if !previous.sloped && !s.sloped {
		return true
	}
	// The partition has put the border where the jump is largest, so the test must be strict.
	const leastDeviations = 5.5
	jump := s.at(s.firstRun) - previous.at(previous.lastRun)
	deviation := math.Sqrt(m.noise.variance * (s.uncertaintyAt(s.firstRun) + previous.uncertaintyAt(previous.lastRun)))
	return math.Abs(jump) > leastDeviations*deviation+math.Abs(s.slope)+math.Abs(previous.slope)
}

// endOfCreep returns the y at one end of the sloped segment i. If that meets a level
// without a step, the level is the better measure.
func (m model) endOfCreep(i, neighbour, run int) float64 {
	exists := neighbour >= 0 && neighbour < len(m.segments)
	if exists && !m.segments[neighbour].sloped && !m.stepsAt(max(i, neighbour)) {
		return m.segments[neighbour].meanY
	}
	return m.segments[i].at(run)
}
