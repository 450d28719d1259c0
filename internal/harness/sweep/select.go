package sweep

import (
	"errors"
	"fmt"
	"slices"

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
	// EveryDevice is set if the setting of the axis device comes from --device all. Then no
	// case need have that axis.
	EveryDevice bool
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

// Select returns the cases of a selection, of which there is at least one.
func (c *Catalog) Select(s Selection) (*Selected, error) {
	out := &Selected{Named: map[*Target]bool{}, plan: &plan{Selection: s}}
	bindings, err := c.Narrow(s, out.Named)
	if err != nil {
		return nil, err
	}
	for _, setting := range s.Settings {
		if err := checkSetting(bindings, setting); err != nil {
			return nil, err
		}
	}
	err = out.fill(c, bindings)
	if err == nil {
		err = out.plan.checkValues()
	}
	if err == nil {
		out.Notes, err = out.plan.checkNamed()
	}
	if err != nil {
		return nil, err
	}
	return out, nil
}

// SelectOn returns those of a selection's cases that are on one target, or nil if there
// are none. What the selection names may be missing there, so it must have passed Select.
func (c *Catalog) SelectOn(s Selection, t *Target) (*Selected, error) {
	named := map[*Target]bool{}
	bindings, err := c.Narrow(s, named)
	if err != nil {
		return nil, err
	}
	out := &Selected{Named: map[*Target]bool{t: named[t]}, plan: &plan{Selection: s}}
	err = out.fill(c, slices.DeleteFunc(bindings, func(b *Binding) bool { return b.Target != t }))
	if err != nil || !out.plan.hasCase(anyBinding) {
		return nil, err
	}
	return out, nil
}

// fill plans the cases that the selection has on some bindings.
func (s *Selected) fill(c *Catalog, bindings []*Binding) (err error) {
	p := s.plan
	s.Sized = len(p.Names) > 0 || setsASize(bindings, p.Settings)
	s.OwnRanks = len(p.Names) > 0 || p.Setting("ranks") != nil
	if len(p.Names) > 0 {
		err = p.addNames(c, bindings, s.Named)
	} else {
		for _, b := range bindings {
			p.addPreset(b, s.Sized && s.Named[b.Target])
		}
	}
	if err == nil {
		s.streamed, err = p.isLarge()
	}
	if err == nil && !s.Streamed() {
		err = s.list()
	}
	return err
}

// setsASize reports whether some setting is of a suite's open axis, such as n.
func setsASize(bindings []*Binding, settings []Setting) bool {
	for _, b := range bindings {
		for _, axis := range b.Def.Axes {
			if axis.Parse != nil && grid(settings).index(axis.Name) >= 0 {
				return true
			}
		}
	}
	return false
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
		bindings = slices.DeleteFunc(bindings, func(b *Binding) bool { return !s.Only(b.Target) })
		if len(bindings) == 0 {
			return nil, errors.New("the selection holds no case: " + s.Why)
		}
	}
	for _, t := range c.Targets {
		named[t] = named[t] || t.Config.Path != ""
	}
	return bindings, nil
}
