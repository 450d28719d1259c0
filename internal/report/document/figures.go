package document

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// A Scale spells the figures of one row or axis in one unit.
type Scale struct {
	Unit   string
	Factor float64 // of the samples' unit in Unit
}

// ScaleFor returns the scale in which a value is at least 1 and below 1000. An empty
// unit stands for a time in nanoseconds. A user's unit that seems to have a prefix stays.
func ScaleFor(value float64, unit string) Scale {
	units := prefixed(unit)
	factor := 1.0
	switch {
	case unit == "":
		units = []string{"ns", "µs", "ms", "s"}
	case unit == "GFLOP/s":
		units = prefixed("FLOP/s")
		factor = 1e-9
	case strings.ContainsAny(unit[:1], "KMGT") || strings.HasPrefix(unit, "kB"):
		units = []string{unit}
	}
	s := Scale{units[0], factor}
	for _, next := range units[1:] {
		// A value that would be rounded to 1000 takes the next unit too.
		if value >= 999.95*s.Factor {
			s = Scale{next, 1000 * s.Factor}
		}
	}
	return s
}

func prefixed(unit string) []string {
	return []string{unit, "k" + unit, "M" + unit, "G" + unit, "T" + unit, "P" + unit}
}

// ScaleForAll returns the scale for positive values that share one unit. It suits the
// least of them, as far as the greatest keeps to four digits.
func ScaleForAll(values []float64, unit string) Scale {
	if len(values) == 0 {
		return Scale{Factor: 1}
	}
	return ScaleFor(max(slices.Min(values), slices.Max(values)/10), unit)
}

// Number spells a value in the scale's unit, to four digits as benchstat does. A value
// far below the unit gets two.
func (s Scale) Number(value float64) string {
	if value < 0.01*s.Factor {
		return Digits(value/s.Factor, 2)
	}
	return Digits(value/s.Factor, 4)
}

// Digits spells a positive number to so many significant digits, or more if
// they stand before the point.
func Digits(value float64, digits int) string {
	if value < 1e-6 || value >= 1e9 {
		return strconv.FormatFloat(value, 'e', digits-1, 64)
	}
	// Rounding may carry into a further digit, as from 9.9997 to 10.00.
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'e', digits-1, 64), 64)
	beforePoint := 1 + int(math.Floor(math.Log10(rounded)+1e-9))
	return strconv.FormatFloat(value, 'f', max(0, digits-beforePoint), 64)
}

// Quantity spells a value with its unit, which is as for [ScaleFor].
func Quantity(value float64, unit string) string {
	s := ScaleFor(value, unit)
	return s.Number(value) + " " + s.Unit
}

// Size spells a count as the command line takes it, such as 1000, 4K or 32M.
func Size(size float64) string {
	suffix := ""
	for _, next := range []string{"K", "M", "G", "T"} {
		if size > 0 && math.Mod(size, 1024) == 0 {
			size /= 1024
			suffix = next
		}
	}
	return strconv.FormatFloat(size, 'f', -1, 64) + suffix
}
