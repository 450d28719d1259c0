package harness

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/internal/harness/pattern"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// A Known is an expected failure.
type Known struct {
	Where    string // file and line
	Cases    *pattern.Pattern
	Versions *regexp.Regexp
	Reason   string
}

// ParseKnown reads a line of the form CASE-PATTERN | VERSION-GLOB | reason.
func ParseKnown(where, line string) (*Known, error) {
	fields := strings.SplitN(line, "|", 3)
	for i := range fields {
		fields[i] = strings.TrimSpace(fields[i])
	}
	if len(fields) < 3 || slices.Contains(fields, "") {
		return nil, fmt.Errorf("%s: want CASE-PATTERN | VERSION-GLOB | reason, as in Gemm/type=c64 | OpenBLAS 0.3.* | wrong at k = 0", where)
	}
	cases, casesErr := pattern.Parse(fields[0])
	versions, versionsErr := pattern.Glob(fields[1])
	if err := errors.Join(casesErr, versionsErr); err != nil {
		return nil, fmt.Errorf("%s: %w", where, err)
	}
	return &Known{where, cases, versions, fields[2]}, nil
}

// covers reports whether the entry is about a case on a version of its library.
func (k *Known) covers(r *Result, version string) bool {
	return Matches(k.Cases, r.Item) && k.Versions.MatchString(version)
}

// Matches reports whether a pattern holds a case. Its impl matches a label, and also
// the implementation behind that.
func Matches(p *pattern.Pattern, item sweep.Item) bool {
	return slices.ContainsFunc([]string{item.Impl(), item.Target.Impl.Name}, func(impl string) bool {
		return p.Match(item.Suite(), func(axis string) string {
			if axis == "impl" {
				return impl
			}
			value, _ := item.Lookup(axis)
			return value
		})
	})
}

// expects returns the first expected failure that covers a case, or nil.
func (h *Harness) expects(o *Outcome, r *Result) *Known {
	for _, k := range h.Known {
		if k.covers(r, o.Library(r).Version) {
			return k
		}
	}
	return nil
}

// stale returns the entries that cover some case that passed, and none that failed.
func stale(known []*Known, results []*Result) []*Known {
	passed := map[*Known]bool{}
	failed := map[*Known]bool{}
	for _, r := range results {
		passed[r.Known] = passed[r.Known] || r.Status == worker.Pass
		failed[r.Known] = failed[r.Known] || r.Status == worker.Known
	}
	return slices.DeleteFunc(slices.Clone(known), func(k *Known) bool { return !passed[k] || failed[k] })
}
