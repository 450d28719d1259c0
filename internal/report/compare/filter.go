package compare

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/report/results"
)

// A Filter applies the selection flags to recorded cases. It goes by their names
// alone, since a file may hold labels and suites that this program lacks.
type Filter struct {
	sweep.Selection
	// Spell adds to a name the axes that are at their defaults.
	Spell func(name string) string
}

// Apply drops the cases that are not selected. It refuses a suite, an
// implementation or an axis that no case has.
func (f Filter) Apply(machines []*Machine) error {
	wanted := map[string]bool{}
	for _, name := range f.Names {
		wanted[canonical(results.SplitName(f.Spell(strings.TrimPrefix(name, "Benchmark"))))] = true
	}
	suites, impls, axes := map[string]bool{"all": true}, map[string]bool{}, map[string]bool{}
	for _, m := range machines {
		m.entries = slices.DeleteFunc(m.entries, func(e *entry) bool {
			suites[strings.ToLower(e.name.Suite())], impls[e.impl] = true, true
			if len(f.Settings)+len(f.Names) == 0 {
				return !f.holds(e)
			}
			name := results.SplitName(f.Spell(e.Name))
			for _, part := range name[1:] {
				axis, _, _ := strings.Cut(part, "=")
				axes[axis] = true
			}
			named := len(wanted) == 0 || wanted[canonical(name)] || wanted[canonical(name.Without("impl"))]
			return !named || !f.holds(e) || !f.allows(name)
		})
	}
	for _, suite := range f.Suites {
		if err := among("suite", strings.ToLower(suite), suites); err != nil {
			return err
		}
	}
	for _, impl := range f.Impls {
		if err := among("implementation", impl, impls); err != nil {
			return err
		}
	}
	for _, s := range f.Settings {
		if err := among("axis", s.Axis, axes); err != nil {
			return err
		}
	}
	return nil
}

func among(kind, word string, known map[string]bool) error {
	if known[word] {
		return nil
	}
	delete(known, "")
	return fmt.Errorf("the files have no %s %q; choose from %.300s", kind, word, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
}

func (f Filter) holds(e *entry) bool {
	suite := func(s string) bool { return s == "all" || strings.EqualFold(s, e.name.Suite()) }
	return (len(f.Suites) == 0 || slices.ContainsFunc(f.Suites, suite)) && (len(f.Impls) == 0 || slices.Contains(f.Impls, e.impl))
}

// allows applies each setting to the cases that have its axis, as run does.
func (f Filter) allows(name results.Name) bool {
	for _, s := range f.Settings {
		value := name.Get(s.Axis)
		if value != "" && !slices.ContainsFunc(s.Values, func(v string) bool { return v == value || plainSize(v) == value }) {
			return false
		}
	}
	return true
}

// canonical gives one spelling to a case, whatever its host and the order of its axes.
func canonical(name results.Name) string {
	parts := name.Without("host")
	parts[0] = strings.ToLower(parts[0])
	for i, part := range parts {
		if axis, value, valued := strings.Cut(part, "="); valued {
			parts[i] = axis + "=" + plainSize(value)
		}
	}
	slices.Sort(parts[1:])
	return parts.String()
}

// plainSize spells 1K as 1024, and leaves a value that is no size as it is.
func plainSize(value string) string {
	if shape, err := bench.ParseShape(value); err == nil {
		return bench.FormatShape(shape)
	}
	return value
}
