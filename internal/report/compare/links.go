package compare

import (
	"slices"

	"github.com/hpcbench/hpcbench/internal/harness/links"
	"github.com/hpcbench/hpcbench/internal/report/document"
	"github.com/hpcbench/hpcbench/internal/report/linkmap"
	"github.com/hpcbench/hpcbench/internal/report/results"
)

// poolLinks returns the machines with one case in place of all its links. The samples
// of that case are those of the links, as they were measured all at once.
func poolLinks(machines []*Machine) []*Machine {
	return each(machines, func(m *Machine) *Machine {
		pooled := *m
		pooled.entries = nil
		var byCase groups[string, *entry]
		for _, e := range m.entries {
			name, isLink := links.ParseName(e.Name)
			if !isLink {
				pooled.entries = append(pooled.entries, e)
			} else if name.Stage == links.Together {
				byCase.add(name.Case, e)
			}
		}
		if len(pooled.entries) == len(m.entries) {
			return m
		}
		for i, e := range pooled.entries {
			moved := *e
			moved.machine = &pooled
			pooled.entries[i] = &moved
		}
		for name, entries := range byCase.all {
			if m.File.Find(results.ID{Name: name}) == nil {
				pooled.entries = append(pooled.entries, newEntry(&pooled, poolCase(name, entries), name))
			}
		}
		return &pooled
	})
}

// poolCase joins the samples of some links. If any has failed, so has the case.
func poolCase(name string, entries []*entry) *results.Case {
	c := &results.Case{ID: results.ID{Name: name}}
	c.Failed = slices.ContainsFunc(entries, func(e *entry) bool { return e.Failed })
	if c.Failed {
		return c
	}
	var rate results.Metric
	for _, e := range where(entries, (*entry).timed) {
		c.Times = append(c.Times, e.Times...)
		rate.Unit = e.rateUnit
		rate.Values = append(rate.Values, e.Rate().Values...)
	}
	if rate.Unit != "" {
		c.Metrics = []results.Metric{rate}
	}
	return c
}

// linkSections shows the links of each machine that has any.
func (c *Comparison) linkSections() document.Document {
	var all document.Document
	for _, m := range c.hosts {
		sections := linkmap.Sections(linkmap.Read(each(m.entries, func(e *entry) *results.Case { return e.Case })), links.DefaultLimits)
		if sections != nil && len(c.hosts) > 1 {
			sections[0].Title += " of " + m.Label
		}
		all = append(all, sections...)
	}
	return all
}
