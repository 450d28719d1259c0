package sweep

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
)

// Whatever the user spells out must have a case, or a pass would say less than it
// seems to. The code in this file refuses a selection that drops any of it.

// checkSetting refuses an axis or a value that none of the bindings has.
func checkSetting(bindings []*Binding, s Setting) error {
	var axes []bench.Axis
	for _, b := range bindings {
		if axis, has := b.axis(s.Axis); has {
			axes = append(axes, axis)
		}
	}
	if axes == nil {
		return fmt.Errorf("unknown axis %q for this selection; choose from %s", s.Axis, distinct(bindings, (*Binding).axisNames))
	}
	for _, value := range s.Values {
		if slices.ContainsFunc(axes, func(a bench.Axis) bool { return takes(a, value) }) {
			continue
		}
		if axes[0].Parse != nil {
			_, err := axes[0].Canonical(value)
			return err
		}
		return fmt.Errorf("unknown value %s=%s; choose from %s", s.Axis, value, distinct(axes, func(a bench.Axis) []string { return a.Values }))
	}
	return nil
}

// checkValues refuses a selection of nothing, and one that drops a value of the user's.
func (p *plan) checkValues() error {
	if !p.hasCase(anyBinding) {
		return errors.New("the selection holds no case" + p.reason())
	}
	for _, setting := range p.Settings {
		if p.EveryDevice && setting.Axis == bench.DeviceAxis {
			continue
		}
		hasAxis := func(b *Binding) bool {
			_, has := b.axis(setting.Axis)
			return has
		}
		for _, value := range setting.Values {
			p.refused = nil
			if !p.hasCase(hasAxis, Setting{setting.Axis, []string{value}}) {
				return fmt.Errorf("the selection holds no case with %s=%s%s", setting.Axis, value, p.reason())
			}
		}
	}
	return nil
}

// reason ends a message with the first refusal, if there was one.
func (p *plan) reason() string {
	if p.refused == nil {
		return ""
	}
	return ": " + p.refused.Error()
}

// checkNamed refuses a selection that has no case of a suite, an implementation or a
// --case that the user spelled out. Beside named cases, --suite and --impl are
// filters, so what they lack or drop from a file gives only a note.
func (p *plan) checkNamed() (notes []string, err error) {
	why := "--suite, --impl and --set must each allow it"
	if p.Only != nil {
		why += ", and " + p.Why
	}
	for _, name := range p.dropped {
		if p.Origins[name] == "" {
			return nil, fmt.Errorf("the selection leaves out the case %s: %s", name, why)
		}
	}
	if len(p.dropped) > 0 {
		notes = append(notes, fmt.Sprintf("the selection leaves out %d of the named cases, such as %s", len(p.dropped), p.dropped[0]))
	}
	for _, missing := range p.missing() {
		note := "the selection holds no case of " + missing
		if len(p.Names) == 0 {
			return nil, errors.New(note + ": " + why + "; hpcbench list shows what each suite has")
		}
		notes = append(notes, note)
	}
	return notes, nil
}

// missing returns the suites and implementations that the user named, and that have no case.
func (p *plan) missing() (missing []string) {
	for _, name := range p.Suites {
		if name != "all" && !p.hasCase(func(b *Binding) bool { return strings.EqualFold(b.Def.Name, name) }) {
			missing = append(missing, "the suite "+name)
		}
	}
	for _, name := range p.Impls {
		if !p.hasCase(func(b *Binding) bool { return b.Target.isCalled(name) }) {
			missing = append(missing, "the implementation "+name)
		}
	}
	return missing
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
