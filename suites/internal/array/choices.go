package array

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
)

// CheckChoice refuses the value of an axis unless it is one of the allowed.
func CheckChoice[S ~string](axis string, value S, allowed ...S) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("%s=%s is not available here; choose from %s", axis, value, strings.Join(bench.Names(allowed...), ", "))
}

// Only is [CheckChoice] for a case that has not been parsed.
func Only(c bench.Case, axis string, values ...string) error {
	return CheckChoice(axis, c.Get(axis), values...)
}

// Pinned refuses an example's case unless it has the values that the example
// fixes, given as "type=i32/n=5".
func Pinned(c bench.Case, values string) error {
	for setting := range strings.SplitSeq(values, "/") {
		axis, value, _ := strings.Cut(setting, "=")
		if c.Get(axis) != value {
			return fmt.Errorf("example=%s needs %s", c.Get("example"), values)
		}
	}
	return nil
}
