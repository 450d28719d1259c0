package harness

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/faults"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// A Group is the cases that fail for one cause, on one version of a library. The cause
// is a known fault, or else, as far as can be told, one property in one suite.
type Group struct {
	// Fault is nil unless the catalogue explains the failures.
	Fault   *faults.Fault
	Results []*Result
	// Example is the smallest of them.
	Example *Result
	// Shrunk is the simplest case that was found to fail in the same way. It is
	// Example if none was, and the witness of a known fault.
	Shrunk *Result
	// Unrepeatable is set if the example passed when it was run again alone.
	Unrepeatable bool
	// Reproducer is the file of its program, or else of its bug report, if one was written.
	// Confirmation says whether the program fails too.
	Reproducer, Confirmation string
}

// group sorts the failures by their causes.
func (o *Outcome) group() []*Group {
	type cause struct {
		suite, impl, version, property string
		status                         worker.Status
		fault, forcing                 string
		unexamined                     bool
	}
	var groups []*Group
	index := map[cause]*Group{}
	for _, r := range o.Results {
		key := cause{version: o.Library(r).Version, fault: r.Fault}
		if r.isNewFailure() {
			key = cause{r.Item.Suite(), r.Item.Impl(), key.version, r.Property, r.Status, "", r.Forcing.cause(), r.Unexamined}
		} else if r.Fault == "" {
			continue
		}
		g := index[key]
		if g == nil {
			g = &Group{Example: r}
			if i := slices.IndexFunc(o.Faults, func(f *faults.Fault) bool { return f.Name == r.Fault }); i >= 0 {
				g.Fault = o.Faults[i]
			}
			index[key] = g
			groups = append(groups, g)
		}
		g.Results = append(g.Results, r)
		if weight(r) < weight(g.Example) {
			g.Example = r
		}
		g.Shrunk = cmp.Or(g.Example.witness, g.Example)
	}
	// The catalogue is in the order of harm, and the index of a new fault is -1.
	slices.SortStableFunc(groups, func(a, b *Group) int { return slices.Index(o.Faults, a.Fault) - slices.Index(o.Faults, b.Fault) })
	return groups
}

// Hosts returns those on which the group's cases failed, in a run on each node.
func (g *Group) Hosts() []string {
	hosts := map[string]bool{}
	for _, r := range g.Results {
		if r.Host != "" {
			hosts[r.Host] = true
		}
	}
	return slices.Sorted(maps.Keys(hosts))
}

// weight returns the memory of a case on all its ranks.
func weight(r *Result) float64 {
	return r.Item.Def.Memory(r.Item.Case) * float64(max(1, r.Item.Ranks()))
}

// Common describes the values to which the group's cases keep, on each axis
// where the cases that passed beside them have others too.
func (g *Group) Common(all []*Result) []string {
	var common []string
	for _, axis := range g.Example.Item.Axes() {
		values := g.tellingValues(axis)
		passedWithOther := func(r *Result) bool {
			return r.Item.Binding == g.Example.Item.Binding && r.Status == worker.Pass && !slices.Contains(values, r.Item.Get(axis.Name))
		}
		if values != nil && slices.ContainsFunc(all, passedWithOther) {
			common = append(common, axis.Name+"="+strings.Join(values, ","))
		}
	}
	return common
}

// tellingValues returns the values that the group's cases have on an axis, if they
// are few enough to tell something.
func (g *Group) tellingValues(axis bench.Axis) []string {
	// Few failures keep to few values by chance alone.
	most := min(4, len(g.Results)/3)
	if axis.Parse != nil {
		most = min(most, 1) // most cases have one of the lowest counts
	}
	var values []string
	for _, r := range g.Results {
		value, _ := r.Item.Lookup(axis.Name)
		if !slices.Contains(values, value) {
			values = append(values, value)
		}
		if len(values) > most || value == axis.Default { // and most cases have the default
			return nil
		}
	}
	return values
}
