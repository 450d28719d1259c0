package sweep

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/hpcbench/hpcbench/bench"
)

// defaultRanks is for a sweep or a name that leaves ranks out.
const defaultRanks = "2"

// A Target is an implementation under the name that its cases carry.
type Target struct {
	Label  string
	Impl   *bench.Implementation
	Config bench.Config
}

// An Item is a case, and all that is needed to run it.
type Item struct {
	bench.Case
	*Binding
}

// A Binding is one adapter of a suite, on one target.
type Binding struct {
	Def     *bench.Suite
	Adapter *bench.Adapter
	Target  *Target
	axes    []bench.Axis
}

// Bind returns the binding of an adapter to a target.
func Bind(suite *bench.Suite, adapter *bench.Adapter, target *Target) *Binding {
	return &Binding{Def: suite, Adapter: adapter, Target: target, axes: suite.AxesOf(adapter)}
}

func (b *Binding) axis(name string) (bench.Axis, bool) {
	i := slices.IndexFunc(b.axes, func(a bench.Axis) bool { return a.Name == name })
	if i < 0 {
		return bench.Axis{}, false
	}
	return b.axes[i], true
}

// A refusal is the error of a well-formed case that cannot be run.
type refusal struct{ error }

// Item returns the case with the given values, or why there is none.
func (b *Binding) Item(values map[string]string) (Item, error) {
	c, err := bench.NewCase(b.Def.Name, b.Target.Label, b.axes, values)
	if err != nil {
		return Item{}, err
	}
	if err := b.Def.Accepts(b.Adapter, c); err != nil {
		return Item{}, refusal{fmt.Errorf("%s: %w", c.Name(), err)}
	}
	return Item{c, b}, nil
}

// Sweeps returns a preset's sweeps, for timing or for checking.
func (b *Binding) Sweeps(preset bench.Preset, m bench.Machine, check bool, seed uint64) []bench.Sweep {
	lists := []bench.Cases{b.Adapter.Cases, b.Def.Cases}
	for _, list := range lists {
		if check && list.Checked != nil {
			return list.Checked(preset, b.Target.Impl, m, bench.NewStream(seed, b.Def.Name).Rand())
		}
		if !check && list.Timed != nil {
			return list.Timed(preset, b.Target.Impl, m)
		}
	}
	return nil
}

// An Expansion is the cases of some sweeps.
type Expansion struct {
	Items []Item
	// Refused says why the first combination that was dropped is no case.
	Refused error
}

// Expand returns the distinct cases of the sweeps.
func (b *Binding) Expand(sweeps []bench.Sweep) (Expansion, error) {
	var p plan
	for _, sweep := range sweeps {
		if err := p.add(b, sweep, 0, true); err != nil {
			return Expansion{}, err
		}
	}
	items, err := p.items()
	return Expansion{items, p.refused}, err
}

// expand adds the cases of a grid to e.
func (b *Binding) expand(g grid, e *Expansion) error {
	for point := range g.points() {
		item, err := b.Item(point)
		if err == nil {
			e.Items = append(e.Items, item)
		} else if _, refused := errors.AsType[refusal](err); !refused {
			return err
		} else if e.Refused == nil {
			e.Refused = err
		}
	}
	return nil
}

// grid fits a sweep to the binding's axes, under the settings and the cap on
// ranks of a [Selection].
func (b *Binding) grid(sweep bench.Sweep, settings []Setting, mostRanks int) (grid, error) {
	g, err := parseGrid(sweep)
	if err != nil {
		return nil, err
	}
	if g.index("ranks") < 0 {
		g = append(g, Setting{"ranks", []string{defaultRanks}})
	}
	for i, ranks := 0, g[g.index("ranks")].Values; i < len(ranks) && mostRanks > 0; i++ {
		if n, _ := strconv.Atoi(ranks[i]); n > mostRanks {
			ranks[i] = strconv.Itoa(mostRanks)
		}
	}
	g = slices.DeleteFunc(g, func(s Setting) bool {
		_, has := b.axis(s.Axis)
		return !has && (s.Axis == "threads" || s.Axis == "ranks" || s.Axis == "copies")
	})
	for _, s := range settings {
		if axis, has := b.axis(s.Axis); has {
			// Another suite may be the one that takes a value.
			values := slices.DeleteFunc(slices.Clone(s.Values), func(value string) bool {
				_, err := axis.Canonical(value)
				return err != nil
			})
			g = g.with(Setting{s.Axis, values})
		}
	}
	return g, nil
}
