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

// shutDown ends the worker that has served a queue, and recognises its failures. A library
// may crash or hang in its shutdown. If that recurs, bisection finds the case that causes it,
// and otherwise the ending is unexplained. A library that has a new failure already is not
// bisected, so a library that always ends badly loses one case.
func (run *runner) shutDown(ctx context.Context, q *queue) error {
	first := run.pool.stop(ctx)
	tainted := run.tainted
	if err := run.recogniseAll(ctx, q.workerKey); err != nil {
		return err
	}
	if first == nil || slices.ContainsFunc(run.outcome.Results, func(r *Result) bool { return r.Item.Target.Carrier() == q.target && r.isNewFailure() }) {
		return nil
	}
	// A failure that is known may have damaged the worker.
	expected := tainted && slices.ContainsFunc(q.results, func(r *Result) bool { return r.Status == worker.Known || r.Fault != "" })
	passed := slices.DeleteFunc(slices.Clone(q.results), func(r *Result) bool { return r.Status != worker.Pass })
	suspects, ending, err := run.bisect(ctx, q.workerKey, passed)
	switch {
	case err != nil:
		return err
	case ending != nil:
		run.blame(suspects, ending)
		return run.recogniseAll(ctx, q.workerKey)
	case !expected:
		run.outcome.Unexplained = append(run.outcome.Unexplained,
			fmt.Sprintf("%s: %v\nIt did not recur after the same cases, so none is blamed.", q.target.Label, first))
	}
	return nil
}

// bisect returns the fewest of some cases after which a fresh worker ends badly,
// and that ending. The ending is nil if the worker ends well after them all.
func (run *runner) bisect(ctx context.Context, key workerKey, cases []*Result) (suspects []*Result, ending *worker.BadEnding, err error) {
	// An expected failure takes the blame only if the bad ending needs it.
	unexpected := slices.DeleteFunc(slices.Clone(cases), func(r *Result) bool { return r.Known != nil })
	candidates := slices.CompactFunc([][]*Result{unexpected, cases}, slices.Equal)
	for len(candidates) > 0 {
		tried := candidates[0]
		again, err := run.endingAfter(ctx, key, tried)
		switch {
		case err != nil:
			return nil, nil, err
		case again == nil:
			candidates = candidates[1:]
		case len(tried) == 1, again.Hung: // each step after a hang would cost a time-out
			return tried, again, nil
		default:
			suspects = tried
			ending = again
			candidates = slices.Collect(slices.Chunk(tried, (len(tried)+1)/2)) // the two halves
		}
	}
	return suspects, ending, nil
}

// blame fails one of the cases that lead to a bad ending: an expected failure, or else the last.
func (run *runner) blame(suspects []*Result, ending *worker.BadEnding) {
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
	run.judge(blamed, worker.Reply{Verdict: verdict})
}

// endingAfter runs some cases in a fresh worker, and returns its bad ending, or nil.
func (run *runner) endingAfter(ctx context.Context, key workerKey, cases []*Result) (*worker.BadEnding, error) {
	copies := make([]*Result, len(cases))
	for i, r := range cases {
		copies[i] = &Result{Item: r.Item, Name: r.Name}
	}
	err := run.serve(ctx, key, copies, func(*Result, worker.Reply) {})
	return run.pool.stop(ctx), err
}
