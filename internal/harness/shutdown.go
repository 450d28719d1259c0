package harness

import (
	"context"
	"fmt"
	"slices"

	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// The properties of a case after which the worker cannot end in good order, as
// when a library finds its heap damaged while it shuts down.
const (
	endingProperty  = "the process died as it ended"
	endlessProperty = "the process did not end"
)

// shutDown ends the worker that has served some cases of a workerKey. A library may
// crash or hang in its shutdown. If that recurs, bisection finds a case to fail for
// it, and otherwise the ending is unexplained. A library that has failed already is
// not tried, so one that always ends badly loses one case.
func (c *pool) shutDown(ctx context.Context, served []*Result, request worker.Request) error {
	c.stopWorker(ctx)
	first, tainted := c.ending, c.tainted
	target := served[0].Item.Target
	if first == nil || slices.ContainsFunc(c.outcome.Results, func(r *Result) bool { return r.Item.Target == target && r.Status.Failed() }) {
		return nil
	}
	passed := slices.DeleteFunc(slices.Clone(served), func(r *Result) bool { return r.Status != worker.Pass })
	suspects, ending, err := c.bisect(ctx, passed, request)
	expected := tainted && slices.ContainsFunc(served, func(r *Result) bool { return r.Status == worker.Known })
	switch {
	case err != nil:
		return err
	case ending != nil:
		c.blame(suspects, ending)
	case !expected: // or else a failure that the user expects has damaged the worker
		c.outcome.Unexplained = append(c.outcome.Unexplained,
			fmt.Sprintf("%s: %v\nIt did not recur after the same cases, so none is blamed.", target.Label, first))
	}
	return nil
}

// bisect returns the fewest of some cases after which a fresh worker ends badly,
// and that ending. It is nil if the worker ends well after them all.
func (c *pool) bisect(ctx context.Context, cases []*Result, request worker.Request) (suspects []*Result, ending *worker.BadEnding, err error) {
	// An expected failure takes the blame only if the bad ending needs it.
	unexpected := slices.DeleteFunc(slices.Clone(cases), func(r *Result) bool { return r.Known != nil })
	groups := slices.CompactFunc([][]*Result{unexpected, cases}, slices.Equal)
	for len(groups) > 0 {
		again, err := c.endingAfter(ctx, groups[0], request)
		switch {
		case err != nil:
			return nil, nil, err
		case again == nil:
			groups = groups[1:]
		case len(groups[0]) == 1, again.Hung: // each step after a hang would cost a time-out
			return groups[0], again, nil
		default:
			suspects, ending = groups[0], again
			groups = slices.Collect(slices.Chunk(suspects, (len(suspects)+1)/2))
		}
	}
	return suspects, ending, nil
}

// blame fails one of the cases that lead to a bad ending: an expected failure, or else the last.
func (c *pool) blame(suspects []*Result, ending *worker.BadEnding) {
	last := suspects[len(suspects)-1]
	blamed := last
	if i := slices.IndexFunc(suspects, func(r *Result) bool { return r.Known != nil }); i >= 0 {
		blamed = suspects[i]
	}
	verdict := worker.Verdict{Status: worker.Crash, Property: endingProperty}
	cause := fmt.Sprintf("It takes several of the %d cases from %s to %s.", len(suspects), suspects[0].Name, last.Name)
	if ending.Hung {
		verdict = worker.Verdict{Status: worker.Timeout, Property: endlessProperty}
		cause = fmt.Sprintf("It did so twice, after the cases from %s to %s.", suspects[0].Name, last.Name)
	} else if len(suspects) == 1 {
		cause = "A library that always dies so fails its first case."
	}
	verdict.Detail = ending.Error() + "\n" + cause
	c.judge(blamed, worker.Reply{Verdict: verdict})
}

// endingAfter runs some cases in a fresh worker, and returns its bad ending, or nil.
func (c *pool) endingAfter(ctx context.Context, cases []*Result, request worker.Request) (*worker.BadEnding, error) {
	copies := make([]*Result, len(cases))
	for i, r := range cases {
		copies[i] = &Result{Item: r.Item, Name: r.Name}
	}
	err := c.serve(ctx, copies, request, func(*Result, worker.Reply) {})
	c.stopWorker(ctx)
	return c.ending, err
}
