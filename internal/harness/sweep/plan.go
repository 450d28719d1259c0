package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/hpcbench/hpcbench/bench"
)

// A plan is the sweeps of a selection.
type plan struct {
	Selection
	sources []source
	// refused says why the first combination that a search met is no case.
	refused error
	// dropped lists the names that the rest of the selection leaves no case of.
	dropped []string
}

// A part is one sweep on one binding.
type part struct {
	binding *Binding
	sweep   bench.Sweep
	// mostRanks, if positive, caps the sweep's ranks.
	mostRanks int
	// keepSlow keeps the cases that the adapter calls too slow to time.
	keepSlow bool
}

// grid returns the combinations of a part under the plan's settings.
func (p *plan) grid(part part) (grid, error) {
	g, err := part.binding.grid(part.sweep, p.Settings, part.mostRanks)
	if err != nil {
		return nil, fmt.Errorf("sweep %s/%s: %w", part.binding.Def.Name, part.sweep, err)
	}
	return g, nil
}

// A source is some parts on one binding. A preset's are made only when they are
// needed, since the full presets take seconds to draw.
type source struct {
	binding *Binding
	parts   func() []part
}

func (p *plan) add(only part) {
	p.sources = append(p.sources, source{only.binding, func() []part { return []part{only} }})
}

func (p *plan) addPreset(b *Binding, keepSlow bool) {
	p.sources = append(p.sources, source{b, sync.OnceValue(func() (parts []part) {
		for _, sweep := range b.Sweeps(p.Preset, p.Machine, p.Check, p.Seed) {
			parts = append(parts, part{binding: b, sweep: sweep, mostRanks: p.MostRanks, keepSlow: keepSlow || p.Check})
		}
		return parts
	})})
}

// parts yields those of the bindings that are wanted.
func (p *plan) parts(wanted func(*Binding) bool) iter.Seq[part] {
	return func(yield func(part) bool) {
		for _, source := range p.sources {
			if !wanted(source.binding) {
				continue
			}
			for _, part := range source.parts() {
				if !yield(part) {
					return
				}
			}
		}
	}
}

func anyBinding(*Binding) bool { return true }

// isLarge reports whether the plan has too many combinations to hold their cases. It
// counts without expanding, so that settings which give too many are refused at once.
func (p *plan) isLarge() (bool, error) {
	var points, presetPoints float64
	for part := range p.parts(anyBinding) {
		if len(p.Settings) == 0 {
			points += estimatePoints(part.sweep)
			if points > mostListed {
				break
			}
			continue
		}
		g, err := p.grid(part)
		if err != nil {
			return false, err
		}
		points += g.size()
		if len(p.Names) == 0 {
			presetPoints += estimatePoints(part.sweep)
		}
		if points-presetPoints > MaxCases {
			return false, fmt.Errorf("the selection has over %d cases beyond its preset's, which is the limit; give fewer values, suites or implementations", MaxCases)
		}
	}
	return points > mostListed, nil
}

// addNames adds the named cases that are on the bindings, and marks in named
// the targets that a name spells.
func (p *plan) addNames(c *Catalog, bindings []*Binding, named map[*Target]bool) error {
	selected := func(item Item) bool { return slices.Contains(bindings, item.Binding) }
	for _, name := range p.Names {
		items, err := c.Resolve(name)
		if err != nil {
			return fmt.Errorf("%s: %.200q: %w", cmp.Or(p.Origins[name], "--case"), name, err)
		}
		if !slices.ContainsFunc(items, selected) {
			p.dropped = append(p.dropped, name)
		}
		for _, item := range items {
			if p.Only != nil && !p.Only(item.Target) {
				p.refused = cmp.Or(p.refused, errors.New(p.Why))
			}
			if !selected(item) {
				continue
			}
			if strings.Contains(name, "/impl=") {
				named[item.Target] = true
			}
			values := strings.TrimPrefix(item.Name(), item.Suite()+"/impl="+item.Impl())
			p.add(part{binding: item.Binding, sweep: bench.Sweep(values), keepSlow: named[item.Target] || p.Check})
		}
	}
	return nil
}

// expand yields the case of each combination of a part's grid, or why there is none.
func (p *plan) expand(part part, g grid) iter.Seq2[Item, error] {
	return func(yield func(Item, error) bool) {
		for point := range g.points() {
			item, err := part.binding.Item(point)
			switch {
			case err != nil && !isRefusal(err):
				err = fmt.Errorf("a sweep of %s: %w", part.binding.Def.Name, err)
			case err == nil && !part.keepSlow && item.Adapter.Slow != nil && item.Adapter.Slow(item.Case):
				err = refusal{fmt.Errorf("%s is too slow to time unasked; name it with --case", item.Name())}
			}
			var variants []Item
			if err == nil {
				variants, err = p.variants(item)
			}
			if err != nil && !yield(Item{}, err) {
				return
			}
			for _, variant := range variants {
				if !yield(variant, nil) {
					return
				}
			}
		}
	}
}

// items yields the distinct cases of the plan, or an error that ends them. To tell
// cases apart it keeps a hash of each name, not the name.
func (p *plan) items(yield func(Item, error) bool) {
	seen := map[uint64]struct{}{}
	for part := range p.parts(anyBinding) {
		g, err := p.grid(part)
		if err != nil {
			yield(Item{}, err)
			return
		}
		for item, err := range p.expand(part, g) {
			if isRefusal(err) {
				continue
			}
			if err != nil {
				yield(Item{}, err)
				return
			}
			hash := xxhash.Sum64String(item.Name())
			if _, duplicate := seen[hash]; duplicate {
				continue
			}
			seen[hash] = struct{}{}
			if !yield(item, nil) {
				return
			}
		}
	}
}

// hasCase reports whether some binding that is wanted has a case, with some axes
// held to given values. It expands no more than it must.
func (p *plan) hasCase(wanted func(*Binding) bool, held ...Setting) bool {
	for part := range p.parts(wanted) {
		g, err := p.grid(part)
		if err != nil {
			p.refused = cmp.Or(p.refused, err)
			continue
		}
		for _, err := range p.expand(part, part.binding.apply(g, held)) {
			if err == nil {
				return true
			}
			p.refused = cmp.Or(p.refused, err)
		}
	}
	return false
}

// digest returns a hash of all that decides the plan's cases and their order.
func (p *plan) digest() string {
	hash := xxhash.New()
	fmt.Fprintln(hash, p.Settings)
	for part := range p.parts(anyBinding) {
		_, _ = hash.WriteString(part.binding.Def.Name + " " + part.binding.Target.Label + " " + string(part.sweep) + "\n") // a hash takes all
	}
	return fmt.Sprintf("%x", hash.Sum64())
}
