package gate

import (
	"math"
	"slices"

	"github.com/hpcbench/hpcbench/internal/stats"
)

// ratio returns now over old, which is 1 for two zeros.
func ratio(old, now float64) float64 {
	if same(old, now) {
		return 1
	}
	return now / old
}

func same(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }

func hasNoRatio(value float64) bool { return !(value >= 0 && value <= math.MaxFloat64) }

func constant(values []float64) bool {
	return !slices.ContainsFunc(values, func(value float64) bool { return !same(value, values[0]) })
}

// median is 0 for no values.
func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	return stats.Median(values)
}

func mean(values []float64) float64 {
	sum := 0.0
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}
