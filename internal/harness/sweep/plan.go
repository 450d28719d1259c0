package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
)

// A plan is the grids of a selection. They are counted before any is expanded,
// so that too many cases are refused at once.
type plan struct {
	Selection
	parts  []part
	points float64
	// spare is the points that the preset has before any setting. The limit leaves them out.
	spare float64
	// refused says why the first combination that was dropped is no case.
	refused error
	// dropped lists the names that the rest of the selection leaves no case of.
	dropped []string
}

type part struct {
	binding  *Binding
	grid     grid
	keepSlow bool
}

func (p *plan) add(b *Binding, sweep bench.Sweep, mostRanks int, keepSlow bool) error {
	g, err := b.grid(sweep, p.Settings, mostRanks)
	if err != nil {
		return fmt.Errorf("sweep %s/%s: %w", b.Def.Name, sweep, err)
	}
	if p.points += g.size(); p.points > MaxCases+p.spare {
		return fmt.Errorf("the selection has over %d cases beyond its preset's, which is the limit; give fewer values, suites or implementations", MaxCases)
	}
	p.parts = append(p.parts, part{b, g, keepSlow || p.Check})
	return nil
}

func (p *plan) addPreset(bindings []*Binding, keepSlow func(*Binding) bool) error {
	for _, b := range bindings {
		for _, sweep := range b.Sweeps(p.Preset, p.Machine, p.Check, p.Seed) {
			if len(p.Settings) == 0 {
				p.spare = math.Inf(1) // all points are the preset's own, so none need counting twice
			} else if own, err := b.grid(sweep, nil, 0); err == nil {
				p.spare += own.size()
			}
			if err := p.add(b, sweep, p.MostRanks, keepSlow(b)); err != nil {
				return err
			}
		}
	}
	return nil
}

// addNames adds the named cases that are on the bindings, and marks in named
// the targets that a name spells.
func (p *plan) addNames(c *Catalog, bindings []*Binding, named map[*Target]bool) error {
	for _, name := range p.Names {
		items, err := c.Resolve(name)
		if err != nil {
			return fmt.Errorf("%s: %.200q: %w", cmp.Or(p.Origins[name], "--case"), name, err)
		}
		if !slices.ContainsFunc(items, func(item Item) bool { return slices.Contains(bindings, item.Binding) }) {
			p.dropped = append(p.dropped, name)
		}
		for _, item := range items {
			if p.Only != nil && !p.Only(item.Target) {
				p.refused = cmp.Or(p.refused, errors.New(p.Why))
			}
			if !slices.Contains(bindings, item.Binding) {
				continue
			}
			named[item.Target] = named[item.Target] || strings.Contains(name, "/impl=")
			alone := strings.TrimPrefix(item.Name(), item.Suite()+"/impl="+item.Impl())
			if err := p.add(item.Binding, bench.Sweep(alone), 0, named[item.Target]); err != nil {
				return err
			}
		}
	}
	return nil
}

// items returns the distinct cases of the plan.
func (p *plan) items() ([]Item, error) {
	items := make([]Item, 0, int(p.points))
	seen := make(map[string]bool, int(p.points))
	for _, part := range p.parts {
		var e Expansion
		if err := part.binding.expand(part.grid, &e); err != nil {
			return nil, fmt.Errorf("a sweep of %s: %w", part.binding.Def.Name, err)
		}
		p.refused = cmp.Or(p.refused, e.Refused)
		for _, item := range e.Items {
			if slow := item.Adapter.Slow; !part.keepSlow && slow != nil && slow(item.Case) {
				p.refused = cmp.Or(p.refused, fmt.Errorf("%s is too slow to time unasked; name it with --case", item.Name()))
			} else if name := item.Name(); !seen[name] {
				seen[name], items = true, append(items, item)
			}
		}
	}
	return items, nil
}
