package harness

import (
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// A Group is the cases that fail for one cause, as far as can be told: one
// property, in one suite, on one library and host.
type Group struct {
	Results []*Result
	// Example is the smallest of them.
	Example *Result
	// Shrunk is the simplest case that was found to fail in the same way. It is
	// Example if none was.
	Shrunk *Result
	// Unrepeatable is set if the example passed when it was run again alone.
	Unrepeatable bool
}

func group(results []*Result) []*Group {
	type cause struct {
		suite, impl, host, property string
		status                      worker.Status
	}
	var groups []*Group
	index := map[cause]*Group{}
	for _, r := range results {
		if !r.Status.Failed() {
			continue
		}
		key := cause{r.Item.Suite(), r.Item.Impl(), r.Host, r.Property, r.Status}
		g := index[key]
		if g == nil {
			g = &Group{Example: r, Shrunk: r}
			index[key], groups = g, append(groups, g)
		}
		if g.Results = append(g.Results, r); weight(r) < weight(g.Example) {
			g.Example, g.Shrunk = r, r
		}
	}
	return groups
}

func weight(r *Result) float64 {
	return r.Item.Def.Memory(r.Item.Case) * float64(max(1, r.Item.Ranks()))
}

// Common describes the values to which the group's cases keep, on each axis
// where the cases that passed beside them have others too.
func (g *Group) Common(all []*Result) []string {
	const most = 4
	var common []string
	for _, axis := range g.Example.Item.Axes() {
		var values []string
		for _, r := range g.Results {
			if value := r.Item.Get(axis.Name); len(values) <= most && !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
		// Few failures keep to few values by chance alone, and most cases have
		// the default, and one of the lowest counts.
		telling := len(values) <= min(most, len(g.Results)/3) && !slices.Contains(values, axis.Default) && (axis.Parse == nil || len(values) == 1)
		if telling && slices.ContainsFunc(all, func(r *Result) bool {
			return r.Item.Binding == g.Example.Item.Binding && r.Status == worker.Pass && !slices.Contains(values, r.Item.Get(axis.Name))
		}) {
			common = append(common, axis.Name+"="+strings.Join(values, ","))
		}
	}
	return common
}
