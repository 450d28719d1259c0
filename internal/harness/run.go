package harness

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// A Schedule says which rounds a run takes.
type Schedule struct {
	// Rounds is how many, and Sample how long each measures a case.
	Rounds int
	Sample time.Duration
	// Continues is set if an earlier run of the same cases has done the
	// verification that is needed only once.
	Continues bool
}

// verifiedCalls is how many single calls of a short case a run verifies, over its
// first rounds. A library that is wrong at random in one call of a hundred then
// passes once in 23,000 runs. At least a hundred of the calls are consecutive.
const verifiedCalls, mostVerifyingRounds = 1000, 10

// request returns that of a round, counted from 0.
func (s Schedule) request(round int, seed uint64) worker.Request {
	request := worker.Request{Seed: seed, Sample: s.Sample}
	if s.Continues {
		return request
	}
	request.Thorough = round == 0
	if verifying := min(s.Rounds, mostVerifyingRounds); round < verifying {
		request.Calls = (verifiedCalls + verifying - 1) / verifying
	}
	return request
}

// Run takes a sample of each case in each of some rounds, with fresh workers
// for every round. With an error comes what was found up to it, if anything was.
func (h *Harness) Run(ctx context.Context, selected *sweep.Selected, schedule Schedule) (*Outcome, error) {
	return h.conduct(ctx, selected, schedule.Rounds, func(c *pool) error {
		for round := range schedule.Rounds {
			title := fmt.Sprintf("round %d of %d: ", round+1, schedule.Rounds)
			if err := c.round(ctx, selected, schedule.request(round, h.Seed), title); err != nil {
				return err
			}
			c.checkpoint()
		}
		return nil
	})
}

func (c *pool) checkpoint() {
	if c.Checkpoint != nil {
		c.Checkpoint(c.outcome)
	}
}

// Check verifies each case once, untimed, and shrinks a failure of each cause.
// With an error comes what was found up to it, if anything was.
func (h *Harness) Check(ctx context.Context, selected *sweep.Selected) (*Outcome, error) {
	o, err := h.conduct(ctx, selected, 1, func(c *pool) error {
		return c.round(ctx, selected, worker.Request{Seed: h.Seed}, "")
	})
	if err == nil {
		start := time.Now()
		o.Stale = stale(h.Known, o.Results)
		err = h.pool(o).shrinkAll(ctx)
		o.Elapsed += time.Since(start)
	}
	return o, err
}

func (h *Harness) conduct(ctx context.Context, selected *sweep.Selected, rounds int, work func(*pool) error) (*Outcome, error) {
	start := time.Now()
	o, err := h.Admit(ctx, selected)
	if err != nil {
		return nil, err
	}
	for _, l := range o.Libraries {
		for _, warning := range l.Warnings {
			h.Progress.Say(l.Label + ": " + warning)
		}
	}
	h.Progress.Begin(rounds * len(o.Results))
	c := h.pool(o)
	for _, r := range o.Results {
		if r.Status != "" {
			c.decided(r)
		}
	}
	err = work(c)
	for _, r := range o.Results {
		r.settleDoubt()
	}
	o.Groups, o.Elapsed = group(o.Results), time.Since(start)
	return o, err
}

// round runs once each case that has not failed.
func (c *pool) round(ctx context.Context, selected *sweep.Selected, request worker.Request, title string) error {
	defer c.stopWorker(ctx)
	var unfit error
	for _, results := range byWorker(c.outcome.Results) {
		err := c.serve(ctx, results, request, func(r *Result, reply worker.Reply) {
			c.judge(r, reply)
			if r.Property == worker.UnfitProperty && selected.Sized {
				unfit = fmt.Errorf("%s: %s", r.Name, r.Detail)
			}
			c.Progress.Step(title + r.Item.Suite() + " on " + r.Item.Impl())
		})
		if err := cmp.Or(err, unfit); err != nil {
			return err
		}
		if err := c.shutDown(ctx, results, request); err != nil {
			return err
		}
	}
	c.outcome.Rounds++
	return nil
}

// judge adds a reply to a result of the outcome, and tells those who keep a record.
func (c *pool) judge(r *Result, reply worker.Reply) {
	hadSamples := len(r.Samples) > 0
	r.take(reply)
	if reply.Sample.Iterations == 0 { // no later round can confirm a doubt
		r.settleDoubt()
	}
	c.decided(r)
	if hadSamples && len(r.Samples) == 0 {
		c.checkpoint()
	}
}

func (c *pool) decided(r *Result) {
	if c.Decided != nil {
		c.Decided(c.outcome, r)
	}
}

// take adds one reply to a result. A case that fails loses all its samples.
func (r *Result) take(reply worker.Reply) {
	r.Verdict = reply.Verdict
	switch {
	case r.Status.Failed() && r.Known != nil:
		r.Status = worker.Known
	case r.Status != worker.Pass:
		r.Samples = nil
	case reply.Sample.Iterations > 0:
		r.Samples = append(r.Samples, reply.Sample)
	}
}
