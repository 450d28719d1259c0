package harness

import (
	"slices"

	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// Cases returns how many a result stands for.
func (r *Result) Cases() int { return 1 + r.Alike }

// Cases returns how many fail for the group's cause.
func (g *Group) Cases() (cases int) {
	for _, r := range g.Results {
		cases += r.Cases()
	}
	return cases
}

// repeatsOfAHost returns how many cases with one verdict each of some hosts may list. All
// together then list some thousands, or a few for each host.
func repeatsOfAHost(hosts int) int { return max(4, 4096/hosts) }

// omitRepeats keeps at most some results of each verdict but a pass, and the example of
// each group. The first of them counts the others as alike.
func (o *Outcome) omitRepeats(most int) {
	type verdict struct {
		binding         *sweep.Binding
		status          worker.Status
		property, fault string
		known           *Known
		group           *Group
	}
	groups := map[*Result]*Group{}
	for _, g := range o.Groups {
		for _, r := range g.Results {
			groups[r] = g
		}
	}
	kept := map[verdict][]*Result{}
	o.Results = slices.DeleteFunc(o.Results, func(r *Result) bool {
		key := verdict{r.Item.Binding, r.Status, r.Property, r.Fault, r.Known, groups[r]}
		isExample := key.group != nil && key.group.Example == r
		switch {
		case r.Status == worker.Pass && r.Known == nil:
		case len(kept[key]) < most || isExample:
			kept[key] = append(kept[key], r)
		default:
			kept[key][0].Alike += r.Cases()
			return true
		}
		return false
	})
}
