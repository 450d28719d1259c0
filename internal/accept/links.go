package accept

import (
	"context"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/accept/judge"
	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/harness/links"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// timeLinks measures the links within each kind of node, whose peers they are.
func (r *run) timeLinks(ctx context.Context) error {
	subjects := slices.DeleteFunc(slices.Clone(r.jobSubjects), func(s subject) bool { return s.venue != onEachLink })
	if len(subjects) == 0 {
		return nil
	}
	r.progress.announce("timing the links")
	for _, hosts := range linkGroups(r.evidence.Kinds()) {
		var o *harness.Outcome
		var err error
		stands := r.onJob(ctx, hosts, func(ctx context.Context) { o, err = r.measureLinks(ctx, subjects) })
		if stands && o != nil {
			r.addLinks(o, subjects)
		}
		if stands && err != nil {
			r.addGap(judge.Linked, judge.OfLink, err.Error())
		}
	}
	return nil
}

// linkGroups returns the hosts of each kind. A kind that is too small to tell a slow host
// from a slow link joins the largest.
func linkGroups(kinds []judge.NodeKind) [][]*judge.Host {
	const fewest = 4
	slices.SortStableFunc(kinds, func(a, b judge.NodeKind) int { return len(b.Hosts) - len(a.Hosts) })
	groups := [][]*judge.Host{kinds[0].Hosts}
	for _, k := range kinds[1:] {
		if len(k.Hosts) < fewest {
			groups[0] = slices.Concat(groups[0], k.Hosts)
		} else {
			groups = append(groups, k.Hosts)
		}
	}
	return groups
}

func (r *run) measureLinks(ctx context.Context, subjects []subject) (*harness.Outcome, error) {
	h := r.Harness
	if h.Machine.Hosts < 2 {
		return nil, harness.ErrOneHost
	}
	plan := links.NewPlan(r.Selection.Preset)
	plan.Limits = judge.LinkLimits
	selection := sweep.Selection{Machine: h.Machine}
	for _, s := range subjects {
		selection.Names = append(selection.Names, s.item.Name())
		if s.limits != nil {
			plan.Rounds = 3 // so that no link misses a limit by one sample
		}
	}
	selected, err := h.Catalog.Select(harness.OnLinks(selection, nil))
	if err != nil {
		return nil, err
	}
	// This keeps every case, but lets a named library that has none, such as a BLAS, be absent.
	selected.Keep(func(sweep.Item) bool { return true })
	return h.EachLink(ctx, selected, bench.Placement{Ranks: h.Machine.Hosts, Hosts: h.Machine.Hosts}, plan)
}

func (r *run) addLinks(o *harness.Outcome, subjects []subject) {
	nameOf := r.schedulersNames()
	found := &r.evidence.Links
	for _, m := range o.Links {
		for i, hostname := range m.Hosts {
			m.Hosts[i] = nameOf(hostname)
		}
		s := subjects[slices.IndexFunc(subjects, func(s subject) bool { return s.item.Name() == sweep.WithoutNodes(m.Case) })]
		found.Figures = append(found.Figures, judge.LinkFigure{Matrix: m, Work: judge.Work{Case: m.Case, Work: workOf(s.item).Work}, Limits: s.limits})
	}
	unjudged := o.Unexplained
	for _, result := range o.Results {
		name, _ := links.ParseName(result.Name)
		detail := result.Property + "\n" + result.Detail
		if result.Status.Failed() {
			found.Faults = append(found.Faults, judge.LinkFault{Case: name.Case, Detail: detail, Hosts: []string{nameOf(name.From), nameOf(name.To)}})
		} else if result.Status != worker.Pass {
			unjudged = append(unjudged, result.Name+": "+detail)
		}
	}
	if len(unjudged) > 0 {
		r.addGap(judge.Linked, judge.OfLink, unjudged[0])
	}
	r.linkOutcome.Results = append(r.linkOutcome.Results, o.Results...)
	r.linkOutcome.Unexplained = append(r.linkOutcome.Unexplained, o.Unexplained...)
	r.linkOutcome.Libraries = o.Libraries
}
