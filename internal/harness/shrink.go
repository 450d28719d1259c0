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

func (c *pool) shrinkAll(ctx context.Context) error {
	defer c.stopWorker(ctx)
	end := time.Now().Add(totalBudget)
	for i, g := range c.outcome.Groups {
		// Each step of shrinking a hang would cost a time-out, and a bad ending has been narrowed.
		if g.Example.Status == worker.Timeout || g.Example.Property == endingProperty {
			continue
		}
		share := time.Until(end) / time.Duration(len(c.outcome.Groups)-i)
		if err := c.shrink(ctx, g, time.Now().Add(min(groupBudget, share))); err != nil {
			return err
		}
	}
	return nil
}

// shrink takes the first simpler case that fails as the group does, again and again.
func (c *pool) shrink(ctx context.Context, g *Group, end time.Time) error {
	try := func(item sweep.Item) (*Result, bool, error) {
		r := &Result{Item: item, Name: item.Name()}
		c.breakers[item.Binding] = &breaker{hasty: true}
		err := c.serve(ctx, []*Result{r}, worker.Request{Seed: c.Seed}, (*Result).take)
		return r, r.Status == g.Example.Status && r.Property == g.Example.Property, err
	}
	// The report's command runs the case alone, so try that.
	c.stopWorker(ctx)
	again, _, err := try(g.Example.Item)
	if g.Unrepeatable = again.Status == worker.Pass; err != nil || g.Unrepeatable {
		return err
	}
	tried := map[string]bool{g.Example.Item.Name(): true}
	for progress := true; progress; {
		progress = false
		for item := range c.simpler(g.Shrunk.Item) {
			if tried[item.Name()] {
				continue
			}
			if tried[item.Name()] = true; time.Now().After(end) {
				return nil
			}
			r, same, err := try(item)
			if err != nil {
				return err
			}
			if same {
				g.Shrunk, progress = r, true
				break
			}
		}
	}
	return nil
}

// simpler yields the cases that differ from one in a single axis: first with a
// default in place of another value, then with a smaller size.
func (c *pool) simpler(item sweep.Item) iter.Seq[sweep.Item] {
	var defaults, sizes [][2]string
	for _, axis := range item.Axes() {
		value := item.Get(axis.Name)
		if value == axis.Default || c.Job != nil && axis.Name == "ranks" {
			continue
		}
		if axis.Default != "" {
			defaults = append(defaults, [2]string{axis.Name, axis.Default})
		}
		if axis.Shrink != nil {
			for _, smaller := range axis.Shrink(value) {
				sizes = append(sizes, [2]string{axis.Name, smaller})
			}
		}
	}
	return func(yield func(sweep.Item) bool) {
		for _, change := range slices.Concat(defaults, sizes) {
			values := item.Values()
			values[change[0]] = change[1]
			if candidate, err := c.Catalog.Item(item.Def, item.Target, values); err == nil && !yield(candidate) {
				return
			}
		}
	}
}
