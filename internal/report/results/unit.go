package results

import (
	"fmt"
	"strings"

	"golang.org/x/perf/benchunit"
)

// Units are spelled as benchstat tidies them: ns is sec, and MB is B.
const (
	// TimeUnit is the unit of time. [Case.Values] gives it in nanoseconds all the same.
	TimeUnit = "sec/op"
	// CPUTimeUnit is the unit of Google Benchmark's CPU time.
	CPUTimeUnit = "cpu-sec/op"
)

// TidyUnit returns benchstat's spelling of a unit.
func TidyUnit(unit string) string {
	_, tidy := benchunit.Tidy(1, unit)
	return tidy
}

// IsRate reports whether a unit counts something in a second.
func IsRate(unit string) bool {
	return strings.HasSuffix(unit, "/s") || strings.HasSuffix(unit, "/sec")
}

// A Direction says which values of a unit are the better ones.
type Direction string

// The directions.
const (
	Unknown Direction = ""
	Lower   Direction = "lower"
	Higher  Direction = "higher"
)

// A Unit is what is known of a unit.
type Unit struct {
	Better Direction
	// Exact reports whether a value is the same in every sample, so that one is enough.
	Exact bool
}

// A unitKey names one statement of a Unit line, such as "better" of "B/op".
type unitKey struct{ unit, key string }

// DescribeUnit returns what the files' Unit lines say of a unit, or else what is
// usual for it. A later file overrides an earlier one.
func DescribeUnit(unit string, files ...*File) Unit {
	var u Unit
	if unit == TimeUnit || unit == "B/op" || unit == "allocs/op" {
		u.Better = Lower
	} else if IsRate(unit) {
		u.Better = Higher
	}
	for _, f := range files {
		if better, stated := f.units[unitKey{unit, "better"}]; stated {
			u.Better = Direction(better)
		}
		if assume, stated := f.units[unitKey{unit, "assume"}]; stated {
			u.Exact = assume == "exact"
		}
	}
	return u
}

// readUnitLine reads the KEY=VALUE words of a Unit line.
func (f *File) readUnitLine(unit string, words []string) error {
	for _, word := range words {
		key, value, _ := strings.Cut(word, "=")
		if key == "better" && Direction(value) != Lower && Direction(value) != Higher {
			return fmt.Errorf("the unit %s has %s; write better=lower or better=higher", unit, word)
		}
		if err := f.setUnitProperty(unitKey{TidyUnit(unit), key}, value); err != nil {
			return err
		}
	}
	return nil
}

func (f *File) setUnitProperty(k unitKey, value string) error {
	if earlier, stated := f.units[k]; stated && earlier != value {
		return fmt.Errorf("the unit %s has both %s=%s and %s=%s; keep one", k.unit, k.key, earlier, k.key, value)
	}
	if f.units == nil {
		f.units = map[unitKey]string{}
	}
	f.units[k] = value
	return nil
}
