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
	selection sweep.Selection
	spell     func(name string) string
	// named has the canonical names of the cases that were asked for by name.
	named map[string]bool
	// These have what the cases so far offered to choose from.
	suites, impls, axes map[string]bool
}

// NewFilter returns the filter of a selection. The function spell adds to a name the
// axes that are at their defaults.
func NewFilter(selection sweep.Selection, spell func(name string) string) *Filter {
	f := &Filter{
		selection: selection,
		spell:     spell,
		named:     map[string]bool{},
		suites:    map[string]bool{"all": true},
		impls:     map[string]bool{},
		axes:      map[string]bool{},
	}
	for _, name := range selection.Names {
		f.named[canonical(results.SplitName(spell(strings.TrimPrefix(name, "Benchmark"))))] = true
	}
	return f
}

// Apply drops the cases of machines that are not selected, and then calls [Filter.Check].
func (f *Filter) Apply(machines []*Machine) error {
	for _, m := range machines {
		m.entries = where(m.entries, func(e *entry) bool {
			if e.unstated != nil {
				return f.Selects(e.name.String())
			}
			return f.Selects(e.Name)
		})
	}
	return f.Check()
}

// Selects reports whether a recorded case is selected.
func (f *Filter) Selects(recorded string) bool {
	name := results.SplitName(recorded)
	f.suites[strings.ToLower(name.Suite())] = true
	f.impls[name.Get("impl")] = true
	if len(f.selection.Settings) == 0 && len(f.named) == 0 {
		return f.hasSuiteAndImpl(name)
	}
	name = results.SplitName(f.spell(recorded))
	for _, part := range name[1:] {
		axis, _, _ := strings.Cut(part, "=")
		f.axes[axis] = true
	}
	named := len(f.named) == 0 || f.named[canonical(name)] || f.named[canonical(name.Without("impl"))]
	return named && f.hasSuiteAndImpl(name) && f.hasSettings(name)
}

// Check refuses a suite, an implementation or an axis that none of the cases has had.
func (f *Filter) Check() error {
	for _, suite := range f.selection.Suites {
		if err := among("suite", strings.ToLower(suite), f.suites); err != nil {
			return err
		}
	}
	for _, impl := range f.selection.Impls {
		if err := among("implementation", impl, f.impls); err != nil {
			return err
		}
	}
	for _, s := range f.selection.Settings {
		if err := among("axis", s.Axis, f.axes); err != nil {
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

func (f *Filter) hasSuiteAndImpl(name results.Name) bool {
	s := f.selection
	isSuite := func(suite string) bool { return suite == "all" || strings.EqualFold(suite, name.Suite()) }
	hasSuite := len(s.Suites) == 0 || slices.ContainsFunc(s.Suites, isSuite)
	return hasSuite && (len(s.Impls) == 0 || slices.Contains(s.Impls, name.Get("impl")))
}

// hasSettings applies each setting to the cases that have its axis, as run does.
func (f *Filter) hasSettings(name results.Name) bool {
	for _, s := range f.selection.Settings {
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
