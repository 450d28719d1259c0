// Package stats has the two averages that timings are summed up by.
package stats

import (
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Median returns the middle of some values, or the mean of the two middle ones.
func Median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// MedianWithout returns the median of sorted values, leaving out one of them.
func MedianWithout(sorted []float64, value float64) float64 {
	skipped, _ := slices.BinarySearch(sorted, value)
	at := func(i int) float64 {
		if i >= skipped {
			i++
		}
		return sorted[i]
	}
	n := len(sorted) - 1
	return (at((n-1)/2) + at(n/2)) / 2
}

// GeoMean returns the geometric mean of some ratios.
func GeoMean(ratios []float64) float64 { return stat.GeometricMean(ratios, nil) }
