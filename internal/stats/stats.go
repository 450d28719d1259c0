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

// GeoMean returns the geometric mean of some ratios.
func GeoMean(ratios []float64) float64 { return stat.GeometricMean(ratios, nil) }
