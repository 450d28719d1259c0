// Package sweep turns presets, flags and names into the cases to run.
//
// A [Catalog] holds the suites and the implementations, under their labels.
// [Catalog.Resolve] makes the case of one name, and [Catalog.Select] those of a
// [Selection].
package sweep

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
)

// MaxCases is the most cases that one command selects, beyond those of its preset.
const MaxCases = 2_000_000

// A Setting is the values that one axis takes.
type Setting struct {
	Axis   string   `json:"axis"`
	Values []string `json:"values"`
}

// ParseSetting reads AXIS=V1,V2, in which A..B stands for A, 2A, 4A… up to B.
func ParseSetting(text string) (Setting, error) {
	axis, list, _ := strings.Cut(text, "=")
	s := Setting{Axis: strings.TrimSpace(axis)}
	for value := range strings.SplitSeq(list, ",") {
		value = strings.TrimSpace(value)
		if s.Axis == "" || value == "" {
			return s, fmt.Errorf("%q is not of the form AXIS=V1,V2", text)
		}
		from, to, isRange := strings.Cut(value, "..")
		if !isRange {
			s.Values = append(s.Values, value)
			continue
		}
		sizes, err := doubling(from, to)
		if err != nil {
			return s, fmt.Errorf("bad range %s=%s: %w", s.Axis, value, err)
		}
		s.Values = append(s.Values, sizes...)
	}
	return s, nil
}

func doubling(from, to string) ([]string, error) {
	lo, err := bench.ParseSize(from)
	if err != nil {
		return nil, err
	}
	hi, err := bench.ParseSize(to)
	if err != nil {
		return nil, err
	}
	if lo > hi {
		return nil, fmt.Errorf("%d is above %d; write the smaller size first", lo, hi)
	}
	var sizes []string
	for n := lo; n <= hi; n = max(2*n, 1) {
		sizes = append(sizes, strconv.Itoa(n))
	}
	return sizes, nil
}

// A grid is every combination of its settings.
type grid []Setting

func parseGrid(sweep bench.Sweep) (grid, error) {
	var g grid
	for part := range strings.SplitSeq(string(sweep), "/") {
		if part == "" {
			continue
		}
		s, err := ParseSetting(part)
		if err != nil {
			return nil, err
		}
		g = g.with(s)
	}
	return g, nil
}

// estimatePoints returns the combinations of a sweep. It parses only a sweep with
// ranges, since the full presets have very many sweeps.
func estimatePoints(sweep bench.Sweep) float64 {
	if strings.Contains(string(sweep), "..") {
		g, _ := parseGrid(sweep) // the error shows when the sweep is expanded
		return g.size()
	}
	points := 1.0
	for setting := range strings.SplitSeq(string(sweep), "/") {
		points *= float64(1 + strings.Count(setting, ","))
	}
	return points
}

func (g grid) index(axis string) int {
	return slices.IndexFunc(g, func(s Setting) bool { return s.Axis == axis })
}

// with sets an axis, in place if the grid has it.
func (g grid) with(s Setting) grid {
	if i := g.index(s.Axis); i >= 0 {
		g[i] = s
		return g
	}
	return append(g, s)
}

func (g grid) size() float64 {
	size := 1.0
	for _, s := range g {
		size *= float64(len(s.Values))
	}
	return size
}

// points yields each combination, the last axis changing fastest. The map is
// the same each time.
func (g grid) points() iter.Seq[map[string]string] {
	return func(yield func(map[string]string) bool) {
		point := make(map[string]string, len(g))
		for p := range int(g.size()) {
			for _, s := range slices.Backward(g) {
				point[s.Axis] = s.Values[p%len(s.Values)]
				p /= len(s.Values)
			}
			if !yield(point) {
				return
			}
		}
	}
}
