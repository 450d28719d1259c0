package harness

import (
	"context"
	"iter"
	"slices"
	"time"

	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// Shrinking stops after this long on one group, and on all.
const (
	groupBudget = 3 * time.Second
	totalBudget = 10 * time.Second
)

// shrinkAll looks for the simplest case of each group of failures.
func (run *runner) shrinkAll(ctx context.Context) error {
	defer run.stopWorker(ctx)
	// The witness of a known fault is small already.
	groups := slices.DeleteFunc(slices.Clone(run.outcome.Groups), func(g *Group) bool { return g.Fault != nil })
	end := time.Now().Add(totalBudget)
	for i, g := range groups {
		// Each step of shrinking a hang would cost a time-out, and a bad ending has been bisected.
		if g.Example.Status == worker.Timeout || g.Example.Property == endingProperty {
			continue
		}
		share := time.Until(end) / time.Duration(len(groups)-i)
		if err := run.shrink(ctx, g, min(groupBudget, share)); err != nil {
			return err
		}
	}
	return nil
}

// shrink runs a group's example alone, as the report's command will. It then moves
// to a simpler case that fails in the same way, for as long as it finds one.
func (run *runner) shrink(ctx context.Context, g *Group, budget time.Duration) error {
	start := time.Now()
	run.stopWorker(ctx)
	s := shrinker{runner: run, group: g, tried: map[string]bool{}, first: run.queues([]*Result{g.Example})[0].workerKey}
	again, err := s.try(ctx, g.Example.Item)
	if err != nil {
		return err
	}
	g.Unrepeatable = again.Status == worker.Pass
	if s.first.shared {
		start = time.Now() // a large job may take longer than the budget to start
	}
	s.end = start.Add(budget)
	for simpler := !g.Unrepeatable; simpler && err == nil; {
		simpler, err = s.step(ctx)
	}
	return err
}

// A shrinker works on one group.
type shrinker struct {
	*runner
	group *Group
	tried map[string]bool
	end   time.Time
	// first is the worker of the group's example. If its job is shared, it holds every simpler case too.
	first workerKey
}

// step reports whether it has found a simpler case that fails as the group does.
func (s *shrinker) step(ctx context.Context) (found bool, err error) {
	for item := range s.simpler(s.group.Shrunk.Item) {
		if s.tried[item.Name()] || !s.group.Example.sharesForcing(item) {
			continue
		}
		if time.Now().After(s.end) {
			return false, nil
		}
		r, err := s.try(ctx, item)
		if err != nil {
			return false, err
		}
		if r.Status != s.group.Example.Status || r.Property != s.group.Example.Property || r.Known != nil {
			continue
		}
		// A new fault must not shrink into a known one.
		if err := s.recognise(ctx, s.first, r); err != nil {
			return false, err
		}
		if r.Fault == "" {
			r.inheritForcing(s.group.Example)
			s.group.Shrunk = r
			return true, nil
		}
	}
	return false, nil
}

func (s *shrinker) try(ctx context.Context, item sweep.Item) (*Result, error) {
	r := &Result{Item: item}
	s.tried[item.Name()] = true
	return r, s.runner.try(ctx, s.first, r, false)
}

// simpler yields the cases that differ from one in a single axis: first with a
// default in place of another value, then with a smaller size.
func (h *Harness) simpler(item sweep.Item) iter.Seq[sweep.Item] {
	type change struct{ axis, value string }
	var defaults, sizes []change
	for _, axis := range item.Axes() {
		value := item.Get(axis.Name)
		if value == axis.Default || h.Job != nil && axis.Name == "ranks" {
			continue
		}
		if axis.Default != "" {
			defaults = append(defaults, change{axis.Name, axis.Default})
		}
		if axis.Shrink != nil {
			for _, smaller := range axis.Shrink(value) {
				sizes = append(sizes, change{axis.Name, smaller})
			}
		}
	}
	return func(yield func(sweep.Item) bool) {
		for _, c := range slices.Concat(defaults, sizes) {
			values := item.Values()
			values[c.axis] = c.value
			candidate, err := h.Catalog.Item(item.Def, item.Target, values)
			if err == nil && !yield(candidate) {
				return
			}
		}
	}
}
