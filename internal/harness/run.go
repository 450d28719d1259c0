package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hpcbench/hpcbench/internal/cpu/machine"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// Run takes a sample of each case in each of some rounds, with fresh workers
// for every round. With an error comes what was found up to it, if anything was.
func (h *Harness) Run(ctx context.Context, selected *sweep.Selected, schedule Schedule) (*Outcome, error) {
	start := time.Now()
	run, admission, err := h.begin(ctx, selected, true)
	if err != nil {
		return nil, err
	}
	o := run.outcome
	o.Results, err = admission.admit(slices.Collect(selected.All()), selected)
	if err := cmp.Or(selected.Err(), err); err != nil {
		return nil, err
	}
	run.forecast.model = run.sampleTime(schedule.Sample)
	run.forecast.plan(run.expectedOf(o.Results, schedule.roundsOf))
	run.calls = schedule.calls
	run.announce()
	for round := range schedule.Rounds {
		run.method = schedule.method(round, h.Seed)
		due := slices.DeleteFunc(slices.Clone(o.Results), func(r *Result) bool { return !schedule.includes(round, r.Item) })
		err = run.round(ctx, selected, due, fmt.Sprintf("round %d of %d: ", round+1, schedule.Rounds))
		if err != nil {
			break
		}
		o.Rounds++
		run.checkpoint()
	}
	for _, r := range o.Results {
		r.settleDoubt()
	}
	if err == nil {
		err = run.explainForcing(ctx)
	}
	o.Groups = o.group()
	o.Elapsed = time.Since(start)
	return o, err
}

// Check verifies each case once, untimed. It names the known faults among the failures,
// and shrinks a failure of each other cause.
// With an error comes what was found up to it, if anything was.
func (h *Harness) Check(ctx context.Context, selected *sweep.Selected) (*Outcome, error) {
	start := time.Now()
	run, admission, err := h.begin(ctx, selected, false)
	if err != nil {
		return nil, err
	}
	o := run.outcome
	o.Faults = h.Faults
	run.forecast.model = run.checkTime
	run.admission = admission
	run.triggers, err = compileTriggers(h.Faults)
	if err != nil {
		return nil, err
	}
	err = run.checkBatches(ctx, selected, admission)
	run.release()
	if errors.Is(err, errDeadline) {
		err = nil
	}
	if o.Results == nil {
		return nil, err
	}
	if err == nil {
		err = run.explainForcing(ctx)
	}
	o.Groups = o.group()
	if err == nil {
		o.Rounds = 1
		o.Stale = stale(h.Known, o.Results)
		err = run.shrinkAll(ctx)
	}
	o.Elapsed = time.Since(start)
	return o, err
}

// begin finds the libraries, and returns what is needed to run cases on them.
func (h *Harness) begin(ctx context.Context, selected *sweep.Selected, timed bool) (*runner, *admission, error) {
	o, err := h.findLibraries(ctx, selected)
	if err != nil {
		return nil, nil, err
	}
	for _, l := range o.Libraries {
		for _, warning := range l.Warnings {
			h.Progress.Say(l.Label + ": " + warning)
		}
	}
	l := layout{machine: h.Machine, timed: timed, exact: h.Launcher != nil && selected.OwnRanks}
	return h.newRunner(o, l), h.newAdmission(l, o.Libraries, selected), nil
}

// checkBatches runs the cases of a check. Of a streamed selection it holds one batch
// at a time, and the cases that did not pass.
func (run *runner) checkBatches(ctx context.Context, selected *sweep.Selected, admission *admission) error {
	o := run.outcome
	if selected.Streamed() {
		counting, cancel := context.WithCancel(ctx)
		defer cancel()
		go run.planStream(counting, selected, admission)
		run.Progress.Say("starting on " + run.describeMachine(run.Machine.Job()) + "; the cases are still being counted")
	}
	for items := range selected.Batches() {
		results, err := admission.admit(items, selected)
		if err != nil {
			return err
		}
		o.Results = append(o.Results, results...)
		if !selected.Streamed() {
			run.forecast.plan(run.expectedOf(results, func(sweep.Item) int { return 1 }))
			run.announce()
		}
		for _, r := range results {
			if !r.isOpen() {
				run.decided(r)
			}
		}
		left, err := run.screen(ctx, results)
		if err == nil {
			err = run.round(ctx, selected, left, "")
		}
		if err != nil {
			if selected.Streamed() {
				o.Unlisted = max(0, run.forecast.cases()-o.cases())
			}
			return err
		}
		if selected.Streamed() {
			o.omitPasses()
		}
	}
	return selected.Err()
}

// errDeadline ends the cases of a check at [Harness.Deadline].
var errDeadline = errors.New("the time for the cases is spent")

// untilDeadline returns the context for running cases.
func (h *Harness) untilDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	if h.Deadline.IsZero() {
		return context.WithCancel(ctx)
	}
	return context.WithDeadlineCause(ctx, h.Deadline, errDeadline)
}

// round runs once each of some cases that has not failed.
func (run *runner) round(ctx context.Context, selected *sweep.Selected, results []*Result, title string) error {
	defer run.stopWorker(ctx)
	open := slices.DeleteFunc(slices.Clone(results), func(r *Result) bool { return !r.isOpen() })
	limited, cancel := run.untilDeadline(ctx)
	defer cancel()
	for _, q := range run.queues(open) {
		var unfit error
		err := run.serve(limited, q.workerKey, q.results, func(r *Result, reply worker.Reply) {
			run.judge(r, reply)
			if r.Property == worker.UnfitProperty && selected.Sized {
				unfit = fmt.Errorf("%s: %s", r.Name, r.Detail)
			}
			run.step(r, title)
		})
		if errors.Is(err, errDeadline) {
			return cmp.Or(run.shutDown(ctx, q), err)
		}
		if _, unstarted := errors.AsType[startError](err); unstarted && run.mayLackRoom(q, selected, err) {
			run.skipAll(q, err)
			continue
		}
		if err := cmp.Or(err, unfit); err != nil {
			return err
		}
		if err := run.shutDown(ctx, q); err != nil {
			return err
		}
	}
	return nil
}

// mayLackRoom reports whether a job may have failed to start only because its size was
// a guess: the user's own launcher was to start it, and nothing says how many ranks that can.
func (run *runner) mayLackRoom(q *queue, selected *sweep.Selected, failure error) bool {
	large := q.shared || q.job.Ranks > 2 && run.timed
	stated := run.RanksGiven || selected.OwnRanks || machine.ThisAllocation().Hosts > 0
	// The error has come from another process, as text.
	mixed := strings.Contains(failure.Error(), worker.ErrMixedLibraries.Error())
	return large && run.Launcher != nil && !stated && !mixed
}

// skipAll skips the cases of a job that did not start.
func (run *runner) skipAll(q *queue, why error) {
	verdict := worker.Verdict{Status: worker.Skip, Property: "the launcher did not start so many ranks; --ranks gives the job's size", Detail: why.Error()}
	for _, r := range q.results {
		run.judge(r, worker.Reply{Verdict: verdict})
	}
}

// judge adds a reply to a result of the outcome, and tells those who keep a record.
func (run *runner) judge(r *Result, reply worker.Reply) {
	hadSamples := len(r.Samples) > 0
	if reply.Sample.Iterations > 0 && run.isDuplicate(r) {
		reply = worker.Reply{Verdict: worker.Verdict{Status: worker.Skip, Property: "placed as another case is", Detail: r.Item.Name() + " ran with these nodes too"}}
	}
	r.take(reply)
	if reply.Sample.Iterations == 0 { // no later round can confirm a doubt
		r.settleDoubt()
	}
	if r.Status.Failed() && (r.hazards != nil || run.suspects(r.Item, r.Verdict) != nil) {
		r.Unexamined = true
		run.held = append(run.held, r)
	} else {
		run.decided(r)
	}
	if hadSamples && len(r.Samples) == 0 {
		run.checkpoint()
	}
}

// isDuplicate reports whether the launcher has placed a case so that it has the name of another.
func (run *runner) isDuplicate(r *Result) bool {
	if r.Name == r.Item.Name() {
		return false
	}
	return slices.ContainsFunc(run.outcome.Results, func(other *Result) bool { return other != r && other.Name == r.Name && other.isOpen() })
}

func (run *runner) decided(r *Result) {
	if run.Decided != nil {
		run.Decided(run.outcome, r)
	}
}

func (run *runner) checkpoint() {
	if run.Checkpoint != nil {
		run.Checkpoint(run.outcome)
	}
}
