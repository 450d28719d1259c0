package history

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/hpcbench/hpcbench/internal/stats"
)

const (
	// leastVariance keeps the noise of a series above 0.2%, even if its times never vary.
	leastVariance = 0.002 * 0.002
	// outlierDistance is how many standard deviations set a point off from its neighbours.
	outlierDistance = 4
	// madToDeviation turns a median absolute deviation into a standard deviation.
	madToDeviation = 1.4826
)

// A noise is an estimate of the variance of one point, with its degrees of freedom.
type noise struct{ variance, freedom float64 }

// differences returns those between neighbours, and their median, which is the series' trend.
func differences(points []point) (all []float64, trend float64) {
	for i := 1; i < len(points); i++ {
		all = append(all, points[i].y-points[i-1].y)
	}
	return all, stats.Median(all)
}

// roughNoise estimates the noise from the differences between neighbours, which a step
// or a creep hardly changes. A few very large ones are taken for steps and left out.
// Many are not, since they show a case that flips between two speeds.
func roughNoise(points []point) noise {
	// Differences overlap, so each is worth only this part of an independent point.
	const efficiency = 0.6
	distances, trend := differences(points)
	for i, d := range distances {
		distances[i] = math.Abs(d - trend)
	}
	slices.Sort(distances)
	usual := madToDeviation * stats.Median(distances)
	kept := len(distances)
	leastKept := kept - max(2, kept/8)
	for kept > leastKept && distances[kept-1] > outlierDistance*usual {
		kept--
	}
	squares := 0.0
	for _, d := range distances[:kept] {
		squares += d * d
	}
	return noise{variance: max(squares/float64(2*kept), leastVariance), freedom: efficiency * float64(kept)}
}

// typicalNoise returns what the noise of all series says of that of one. This lets a
// short history find what its few points alone could not prove. The more the series
// differ, the fewer degrees of freedom it has: this is Smyth's moderated variance, with
// the logarithm of an estimate taken to have the variance 2/freedom.
func typicalNoise(estimates []noise) noise {
	const (
		leastSeries = 8
		mostFreedom = 20
	)
	if len(estimates) < leastSeries {
		return noise{}
	}
	logs := make([]float64, len(estimates))
	byChance := 0.0
	for i, e := range estimates {
		// The logarithm of an estimate is too low by about 1/freedom.
		logs[i] = math.Log(e.variance) + 1/e.freedom
		byChance += 2 / e.freedom / float64(len(estimates))
	}
	mean, variance := stat.MeanVariance(logs, nil)
	return noise{variance: math.Exp(mean), freedom: 2 / max(variance-byChance, 2.0/mostFreedom)}
}

// moderated adds what is typical to a series' own estimate. It never lowers the variance,
// so that one noisy case among quiet ones raises no false finding.
func (n noise) moderated(typical noise) noise {
	freedom := n.freedom + typical.freedom
	pooled := (n.variance*n.freedom + typical.variance*typical.freedom) / freedom
	return noise{variance: max(n.variance, pooled, leastVariance), freedom: freedom}
}

// withoutOutliers drops the runs that stand out from those around them. Where many do,
// several may come in a row by chance, so a new level must then last longer to count.
// The chance that outliers fake a level anywhere in the series is held to alpha.
func withoutOutliers(points []point, variance, alpha float64) []point {
	kept := filterByMedian(points, variance, leastLevelRuns-1)
	if len(kept) == len(points) {
		return points
	}
	n := float64(len(points))
	rate := 1 - float64(len(kept))/n
	runsToBelieve := int(math.Ceil(math.Log(alpha/n) / math.Log(rate)))
	reach := min(runsToBelieve-1, len(points)/5)
	if reach < leastLevelRuns {
		return kept
	}
	return filterByMedian(points, variance, reach)
}

// filterByMedian keeps the points that are near the median of those within reach.
// A median follows a step at once, but not a level that lasts for reach runs or fewer.
func filterByMedian(points []point, variance float64, reach int) []point {
	_, trend := differences(points)
	window := make([]float64, 2*reach+1)
	var kept []point
	for i, p := range points {
		first := min(max(i-reach, 0), len(points)-len(window))
		for j := range window {
			window[j] = points[first+j].y - trend*float64(first+j-i)
		}
		slices.Sort(window)
		if math.Abs(p.y-window[reach]) <= outlierDistance*math.Sqrt(variance) {
			kept = append(kept, p)
		}
	}
	return kept
}
