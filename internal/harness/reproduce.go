package harness

import (
	"cmp"
	"strconv"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness/launcher"
)

// A Reproduction is what it takes to write and to run the program of a group of failures.
type Reproduction struct {
	bench.Failure
	// Job is the ranks to start. It is zero for an implementation without ranks.
	Job bench.Placement
	// Limit is how long the program may take, with its start and its end.
	Limit time.Duration
}

// unsteadyRepeat is how often a program makes a call that passed when it was run alone.
const unsteadyRepeat = 32

// Reproduction describes the program of a group's shrunk case.
func (h *Harness) Reproduction(o *Outcome, g *Group) Reproduction {
	r := g.Shrunk
	c := r.Item.Case
	if g.Unrepeatable && c.Repeat() < unsteadyRepeat {
		if repeated := c.With("repeat", strconv.Itoa(unsteadyRepeat)); r.Item.Def.Accepts(r.Item.Adapter, repeated) == nil {
			c = repeated
		}
	}
	run := h.newRunner(o, layout{machine: h.Machine})
	job := run.placement(r.Item)
	limit := run.timeout(r, job)
	failure := bench.Failure{
		Case: c, Seed: h.Seed, Library: o.Library(g.Example), Config: r.Item.Target.Config, Threads: cmp.Or(c.Threads(), h.Machine.Cores),
		Property: r.Property, Detail: r.Detail, Refused: r.Refused(),
	}
	if algorithm, err := r.Item.Algorithm(); err == nil && algorithm != nil {
		failure.Settings = algorithm.Settings
	}
	if r.Hung() || r.Property == endlessProperty {
		// This is twice what a case gets from a library that has hung before.
		run.breaker(r).trialsOnly = true
		failure.Hang = 2 * max(run.timeout(r, job), h.Timeout)
	}
	return Reproduction{Failure: failure, Job: job, Limit: 2*limit + h.startLimit(job)}
}

// LaunchOf returns how to start a program where a case ran.
func (h *Harness) LaunchOf(o *Outcome, r *Result, job bench.Placement) (bench.Launch, error) {
	if job.Ranks == 0 {
		return launcher.ComputeNode(), nil
	}
	return h.Launch(*o.libraryOf(r.Item.Target), job)
}
