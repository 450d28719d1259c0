package judge

import (
	"slices"

	moremath "github.com/aclements/go-moremath/stats"

	"github.com/hpcbench/hpcbench/internal/stats"
)

// A yardstick is one way to compare a unit's times with those of others.
type yardstick struct {
	// level sums up some times.
	level func(times []float64) float64
	// chance returns the p-value of times that are no greater than those of the controls.
	chance func(times, controls []float64) float64
}

// Many hosts flip between two speeds, which hides a slow one in all but its fastest times.
// A host that is slow only most of the time shows in its middle ones. Either is evidence.
var yardsticks = [...]yardstick{{fastestQuarter, chanceByPrecedence}, {middleHalf, chanceByRanks}}

func fastestQuarter(times []float64) float64 {
	sorted := slices.Sorted(slices.Values(times))
	return stats.GeoMean(sorted[:(len(sorted)+3)/4])
}

// middleHalf, unlike a median, does not jump from one of two speeds to the other.
func middleHalf(times []float64) float64 {
	sorted := slices.Sorted(slices.Values(times))
	quarter := len(sorted) / 4
	return stats.GeoMean(sorted[quarter : len(sorted)-quarter])
}

// chanceByPrecedence is Fisher's exact test of having so few among the fastest third of all the times.
func chanceByPrecedence(times, controls []float64) float64 {
	all := slices.Sorted(slices.Values(slices.Concat(times, controls)))
	third := (len(all) + 2) / 3
	among := 0
	for _, time := range times {
		if time <= all[third-1] {
			among++
		}
	}
	return moremath.HypergeometicDist{N: len(all), K: len(times), Draws: third}.CDF(float64(among))
}

// chanceByRanks is the test of Mann and Whitney.
func chanceByRanks(times, controls []float64) float64 {
	result, err := moremath.MannWhitneyUTest(times, controls, moremath.LocationGreater)
	if err != nil { // All the times are equal.
		return 1
	}
	return result.P
}

// exceeds reports whether some times are beyond doubt more than a ratio times those of the controls.
func (y yardstick) exceeds(ratio float64, times, controls []float64, significance float64) bool {
	scaled := make([]float64, len(times))
	for i, time := range times {
		scaled[i] = time / ratio
	}
	return y.chance(scaled, controls) < significance
}
