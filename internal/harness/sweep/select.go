package sweep

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
)

// A Selection is what the user asked for. Each empty list means all.
type Selection struct {
	Suites, Impls []string
	Preset        bench.Preset
	// Machine is what the preset is to fill.
	Machine bench.Machine
	// Check takes the preset's cases for checking, not those for timing.
	Check bool
	Seed  uint64
	// Settings replace the values of their axes, wherever a case has the axis.
	Settings []Setting
	// Names, if there are any, take the place of the preset.
	Names []string
	// Origins gives the file and line of a name, for messages.
	Origins map[string]string
	// MostRanks, if positive, caps the ranks of a preset.
	MostRanks int
	// Only, if set, says which targets can run at all, and Why is the reason.
	Only func(*Target) bool
	Why  string
}

// Setting returns the setting of an axis, or nil.
func (s *Selection) Setting(axis string) *Setting {
	if i := grid(s.Settings).index(axis); i >= 0 {
		return &s.Settings[i]
	}
	return nil
}

// Selected is the outcome of a selection.
type Selected struct {
	Items []Item
	// Named holds the targets that the user asked for, which may not be absent.
	Named map[*Target]bool
	// Sized reports whether the user, not a preset, chose how large the cases are.
	Sized bool
	// Notes say what the user named, and the selection has no case of.
	Notes []string

	selection Selection
	all       []Item // before any Keep
}

// Select returns the cases of a selection, of which there is at least one.
func (c *Catalog) Select(s Selection) (*Selected, error) {
	out := &Selected{Named: map[*Target]bool{}, Sized: len(s.Names) > 0, selection: s}
	bindings, err := c.Narrow(s, out.Named)
	if err != nil {
		return nil, err
	}
	for _, setting := range s.Settings {
		if err := checkSetting(bindings, setting); err != nil {
			return nil, err
		}
		out.Sized = out.Sized || slices.ContainsFunc(bindings, func(b *Binding) bool {
			return slices.ContainsFunc(b.Def.Axes, func(a bench.Axis) bool { return a.Name == setting.Axis && a.Parse != nil })
		})
	}

	p := plan{Selection: s}
	if len(s.Names) > 0 {
		err = p.addNames(c, bindings, out.Named)
	} else {
		err = p.addPreset(bindings, func(b *Binding) bool { return out.Sized && out.Named[b.Target] })
	}
	if err == nil {
		out.Items, err = p.items()
	}
	if err != nil {
		return nil, err
	}
	out.all = out.Items
	if err := out.complete(s.Settings, p.refused); err != nil {
		return nil, err
	}
	return out, out.account(p.dropped)
}

// account refuses a selection that has no case of a suite, an implementation or a
// --case that the user spelled out. Beside named cases, --suite and --impl are
// filters, so what they lack or drop from a file is only noted.
func (s *Selected) account(dropped []string) error {
	asked := s.selection
	why := "--suite, --impl and --set must each allow it"
	if asked.Only != nil {
		why += ", and " + asked.Why
	}
	for _, name := range dropped {
		if asked.Origins[name] == "" {
			return fmt.Errorf("the selection leaves out the case %s: %s", name, why)
		}
	}
	if len(dropped) > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("the selection leaves out %d of the named cases, such as %s", len(dropped), dropped[0]))
	}
	for _, missing := range s.missing() {
		note := "the selection holds no case of " + missing
		if len(asked.Names) == 0 {
			return errors.New(note + ": " + why + "; hpcbench list shows what each suite has")
		}
		s.Notes = append(s.Notes, note)
	}
	return nil
}

// missing returns the suites and implementations that the user named, and that have no case.
func (s *Selected) missing() (missing []string) {
	suites, impls := map[string]bool{"all": true}, map[string]bool{}
	for _, item := range s.Items {
		suites[strings.ToLower(item.Suite())] = true
		impls[item.Impl()], impls[item.Target.Impl.Name] = true, true
	}
	for _, name := range s.selection.Suites {
		if !suites[strings.ToLower(name)] {
			missing = append(missing, "the suite "+name)
		}
	}
	for _, name := range s.selection.Impls {
		if !impls[name] {
			missing = append(missing, "the implementation "+name)
		}
	}
	return missing
}

// Narrow returns the bindings of the selected suites and implementations, and
// marks in named the targets that the user asked for.
func (c *Catalog) Narrow(s Selection, named map[*Target]bool) ([]*Binding, error) {
	suites := c.Suites
	if len(s.Suites) > 0 && !slices.Contains(s.Suites, "all") {
		suites = nil
	}
	for _, name := range s.Suites {
		if name == "all" {
			continue
		}
		suite, err := c.Suite(name)
		if err != nil {
			return nil, err
		}
		suites = append(slices.Clip(suites), suite)
	}
	bindings := slices.DeleteFunc(slices.Clone(c.Bindings), func(b *Binding) bool { return !slices.Contains(suites, b.Def) })
	for _, name := range s.Impls {
		targets, err := c.Called(name)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(bindings, func(b *Binding) bool { return slices.Contains(targets, b.Target) }) {
			return nil, fmt.Errorf("no selected suite has the implementation %s; choose from %s", name,
				distinct(bindings, func(b *Binding) []string { return []string{b.Target.Label} }))
		}
		for _, t := range targets {
			named[t] = true
		}
	}
	if len(s.Impls) > 0 {
		bindings = slices.DeleteFunc(bindings, func(b *Binding) bool { return !named[b.Target] })
	}
	if s.Only != nil {
		if bindings = slices.DeleteFunc(bindings, func(b *Binding) bool { return !s.Only(b.Target) }); len(bindings) == 0 {
			return nil, errors.New("the selection holds no case: " + s.Why)
		}
	}
	for _, t := range c.Targets {
		named[t] = named[t] || t.Config.Path != ""
	}
	return bindings, nil
}

// checkSetting refuses an axis or a value that none of the bindings has.
func checkSetting(bindings []*Binding, s Setting) error {
	if s.Axis == "nodes" {
		return errors.New("the launcher decides nodes; place the ranks with --launcher")
	}
	var axes []bench.Axis
	for _, b := range bindings {
		if axis, has := b.axis(s.Axis); has {
			axes = append(axes, axis)
		}
	}
	if axes == nil {
		return fmt.Errorf("unknown axis %q for this selection; choose from %s", s.Axis, distinct(bindings, func(b *Binding) (names []string) {
			for _, axis := range b.axes {
				names = append(names, axis.Name)
			}
			return names
		}))
	}
	for _, value := range s.Values {
		if slices.ContainsFunc(axes, func(a bench.Axis) bool { _, err := a.Canonical(value); return err == nil }) {
			continue
		}
		if _, err := axes[0].Canonical(value); axes[0].Parse != nil {
			return err
		}
		return fmt.Errorf("unknown value %s=%s; choose from %s", s.Axis, value, distinct(axes, func(a bench.Axis) []string { return a.Values }))
	}
	return nil
}

// complete refuses a selection of nothing, and one that drops a value of the user's.
func (s *Selected) complete(settings []Setting, refused error) error {
	why := ""
	if refused != nil {
		why = ": " + refused.Error()
	}
	if len(s.Items) == 0 {
		return errors.New("the selection holds no case" + why)
	}
	for _, setting := range settings {
		taken := map[string]bool{}
		axes := map[*Binding]bench.Axis{}
		for _, item := range s.Items {
			if axis, has := item.axis(setting.Axis); has {
				taken[item.Get(setting.Axis)], axes[item.Binding] = true, axis
			}
		}
		for _, value := range setting.Values {
			found := false
			for _, axis := range axes {
				canonical, err := axis.Canonical(value)
				found = found || err == nil && taken[canonical]
			}
			if !found {
				return fmt.Errorf("the selection holds no case with %s=%s%s", setting.Axis, value, why)
			}
		}
	}
	return nil
}

// distinct lists the words of some things, each once.
func distinct[T any](things []T, words func(T) []string) string {
	var all []string
	for _, thing := range things {
		for _, word := range words(thing) {
			if !slices.Contains(all, word) {
				all = append(all, word)
			}
		}
	}
	return strings.Join(all, ", ")
}
