package document

import (
	"math"
	"strconv"
	"strings"
)

// A Scale spells the figures of one row or axis in one unit.
type Scale struct {
	Unit   string
	Factor float64 // of the samples' unit in Unit
}

// ScaleFor returns the scale in which a rate is at least 1 and below 1000. An
// empty unit stands for a time in nanoseconds. A unit with a prefix of its own,
// such as GFLOP/s, stays.
func ScaleFor(value float64, unit string) Scale {
	units := []string{unit, "k" + unit, "M" + unit, "G" + unit, "T" + unit}
	if unit == "" {
		units = []string{"ns", "µs", "ms", "s"}
	} else if strings.ContainsAny(unit[:1], "KMGT") || strings.HasPrefix(unit, "kB") {
		units = units[:1]
	}
	s := Scale{units[0], 1}
	for _, next := range units[1:] {
		if value >= 1000*s.Factor {
			s = Scale{next, 1000 * s.Factor}
		}
	}
	return s
}

// Number spells a value in the scale's unit, to four digits as benchstat does.
func (s Scale) Number(value float64) string { return Digits(value/s.Factor, 4) }

// Digits spells a positive number to so many significant digits, or more if
// they stand before the point.
func Digits(value float64, digits int) string {
	if value < 1e-6 || value >= 1e9 {
		return strconv.FormatFloat(value, 'e', digits-1, 64)
	}
	return strconv.FormatFloat(value, 'f', max(0, digits-1-int(math.Floor(math.Log10(value)))), 64)
}

// Quantity spells a value with its unit, which is as for [ScaleFor].
func Quantity(value float64, unit string) string {
	s := ScaleFor(value, unit)
	return s.Number(value) + " " + s.Unit
}
