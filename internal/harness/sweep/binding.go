package sweep

import (
	"cmp"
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
	// Over is the target in whose job this one runs, if its implementation has an Over.
	// Of several libraries for that, it is the first.
	Over *Target
	// Algorithms returns those of the library's collectives. It is nil if the library is not to be asked.
	Algorithms func() []bench.Algorithm
}

// Carrier returns the target whose workers run this one's cases.
func (t *Target) Carrier() *Target { return cmp.Or(t.Over, t) }

// isCalled reports whether a name is the target's label or that of its implementation.
func (t *Target) isCalled(name string) bool { return t.Label == name || t.Impl.Name == name }

// An Item is a case, and all that is needed to run it.
type Item struct {
	bench.Case
	*Binding
}

// NeedsDevice reports whether the case's worker opens a GPU for it.
func (item Item) NeedsDevice() bool {
	impl := item.Target.Impl
	return impl.OpenDevice != nil && (impl.GPU || item.OnDevice())
}

// A Binding is one adapter of a suite, on one target.
type Binding struct {
	Def     *bench.Suite // the suite; Item.Suite is its name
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

func (b *Binding) axisNames() (names []string) {
	for _, axis := range b.axes {
		names = append(names, axis.Name)
	}
	return names
}

// A refusal is the error of a well-formed case that cannot be run.
type refusal struct{ error }

func isRefusal(err error) bool {
	_, refused := errors.AsType[refusal](err)
	return refused
}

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

// Expand returns the distinct cases of some sweeps, of which there is at least one.
func (b *Binding) Expand(sweeps []bench.Sweep) ([]Item, error) {
	s := Selected{plan: &plan{}}
	for _, sweep := range sweeps {
		s.plan.add(part{binding: b, sweep: sweep, keepSlow: true})
	}
	if err := s.list(); err != nil {
		return nil, err
	}
	return s.listed, s.plan.checkValues()
}

// harnessAxes are those that a sweep may set for an implementation without them.
var harnessAxes = []string{"threads", "ranks", "nodes", "copies"}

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
	if mostRanks > 0 {
		capAt(g[g.index("ranks")].Values, mostRanks)
	}
	ranksAreSet := grid(settings).index("ranks") >= 0
	g = slices.DeleteFunc(g, func(s Setting) bool {
		if s.Axis == "nodes" && ranksAreSet { // the sweep's hosts are for the sweep's ranks
			return true
		}
		if !slices.Contains(harnessAxes, s.Axis) {
			return false
		}
		_, has := b.axis(s.Axis)
		return !has
	})
	return b.apply(g, settings), nil
}

// capAt lowers the numbers that are above most.
func capAt(numbers []string, most int) {
	for i, number := range numbers {
		if n, _ := strconv.Atoi(number); n > most {
			numbers[i] = strconv.Itoa(most)
		}
	}
}

// apply replaces the values of those axes of a grid that the binding has. It leaves
// out a value that the axis refuses, since another suite may be the one to take it.
func (b *Binding) apply(g grid, settings []Setting) grid {
	for _, s := range settings {
		if axis, has := b.axis(s.Axis); has {
			values := slices.DeleteFunc(slices.Clone(s.Values), func(value string) bool { return !takes(axis, value) })
			g = g.with(Setting{s.Axis, values})
		}
	}
	return g
}

func takes(axis bench.Axis, value string) bool {
	_, err := axis.Canonical(value)
	return err == nil
}
