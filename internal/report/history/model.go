package history

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// A level lasts for leastLevelRuns, and a creep for leastCreepRuns.
	leastLevelRuns = 3
	leastCreepRuns = 6
	// leastRuns is the shortest series in which a change can be found.
	leastRuns = 2 * leastLevelRuns
)

// A model is the segments that a series is found to have, and the noise around them.
// It has none for a series that is too short.
type model struct {
	segments []segment
	noise    noise
	// fitter has the points that the segments were fitted to.
	fitter fitter
	// lastIsOutlier reports whether the last point is significantly off its segment.
	lastIsOutlier bool
}

// fitModel finds the levels and slopes of a series. The chance that a series without
// any change gets more than one level is about alpha, or less.
func fitModel(points []point, typical noise, alpha float64) model {
	if len(points) < leastRuns {
		return model{}
	}
	variance := roughNoise(points).moderated(typical).variance
	kept := withoutOutliers(points, variance, alpha)
	if len(kept) < leastRuns {
		kept = points
	}
	// A step may be at any point, and in either direction.
	s := search{fitter: newFitter(kept), typical: typical, tail: alpha / float64(2*len(kept))}
	m := s.prune(s.partition(variance))
	last := points[len(points)-1]
	m.lastIsOutlier = s.significant(math.Pow(last.y-m.at(last.run), 2), m.noise)
	return m
}

// at returns the y of the model at a run. A run between two segments belongs to the earlier.
func (m model) at(run int) float64 {
	current := m.segments[0]
	for _, s := range m.segments {
		if s.firstRun <= run {
			current = s
		}
	}
	return current.at(run)
}

// A search looks for the segments of one series.
type search struct {
	fitter
	typical noise
	// tail is the one-sided p-value that a step or a slope must reach.
	tail float64
}

// partition proposes segments by optimal partitioning: it minimises their squared
// residuals, plus a penalty for each level and each slope. Unlike a greedy search, it
// finds a step that a later one undoes, and tells two steps from a creep.
func (s search) partition(variance float64) []segment {
	penalty := variance * math.Pow(distuv.UnitNormal.Quantile(s.tail), 2)
	n := len(s.points)
	type choice struct {
		from   int
		sloped bool
	}
	// cost has the least for the points before each index, and last the segment that ends there.
	cost := make([]float64, n+1)
	last := make([]choice, n+1)
	for to := 1; to <= n; to++ {
		cost[to] = math.Inf(1)
		for from := 0; from+leastLevelRuns <= to; from++ {
			m := s.moments(from, to)
			total := cost[from] + m.yy + penalty
			sloped := to-from >= leastCreepRuns && m.explainedBySlope() > penalty
			if sloped {
				total += penalty - m.explainedBySlope()
			}
			if total < cost[to] {
				cost[to] = total
				last[to] = choice{from, sloped}
			}
		}
	}
	var segments []segment
	for to := n; to > 0; to = last[to].from {
		segments = append(segments, s.fit(last[to].from, to, last[to].sloped))
	}
	slices.Reverse(segments)
	return segments
}

// prune drops steps and slopes, the weakest first, until each passes Student's test.
// The partition rested on a rough estimate of the noise, and this rests on the residuals.
func (s search) prune(segments []segment) model {
	for {
		m := model{segments: segments, noise: s.residualNoise(segments), fitter: s.fitter}
		var weakest []segment
		for _, simpler := range s.simplifications(segments) {
			if weakest == nil || squaresOf(simpler) < squaresOf(weakest) {
				weakest = simpler
			}
		}
		if weakest == nil || s.significant(squaresOf(weakest)-squaresOf(segments), m.noise) {
			return m
		}
		segments = weakest
	}
}

// significant reports whether noise is unlikely to explain so much of the squared residuals.
func (s search) significant(squares float64, n noise) bool {
	t := math.Sqrt(max(squares, 0) / n.variance)
	return distuv.StudentsT{Sigma: 1, Nu: n.freedom}.Survival(t) < s.tail
}

// simplifications returns each model that has one slope or one step less.
func (s search) simplifications(segments []segment) [][]segment {
	var all [][]segment
	for i, current := range segments {
		if current.sloped {
			all = append(all, slices.Replace(slices.Clone(segments), i, i+1, s.fit(current.from, current.to, false)))
		}
		if i > 0 {
			previous := segments[i-1]
			joined := s.fit(previous.from, current.to, previous.sloped || current.sloped)
			all = append(all, slices.Replace(slices.Clone(segments), i-1, i+1, joined))
		}
	}
	return all
}

func squaresOf(segments []segment) float64 {
	total := 0.0
	for _, s := range segments {
		total += s.squares
	}
	return total
}

func (s search) residualNoise(segments []segment) noise {
	freedom := len(s.points)
	for _, one := range segments {
		freedom -= one.parameters()
	}
	return noise{variance: squaresOf(segments) / float64(freedom), freedom: float64(freedom)}.moderated(s.typical)
}
