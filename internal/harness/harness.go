// Package harness runs selected cases in workers and gathers their outcomes.
//
// [Harness.Admit] drops the cases that this machine cannot run. [Harness.Run]
// times the rest in rounds, and [Harness.Check] verifies each once and explains
// the failures. Both give an [Outcome], which package report prints.
package harness

import (
	"io"
	"slices"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// A Harness holds what the user chose beside the cases.
type Harness struct {
	Catalog *sweep.Catalog
	Seed    uint64
	// Timeout limits each case; 0 gives a limit that grows with the case.
	Timeout time.Duration
	// Launcher is the user's command, in words that may hold {ranks}.
	Launcher []string
	// Job is rank 0 of the job that the user started. If it is set, it runs the
	// cases, and no worker is started.
	Job *worker.Rank
	// Known lists the expected failures.
	Known []*Known
	// Decided, if set, gets each result as a reply changes it.
	Decided func(*Outcome, *Result)
	// Checkpoint, if set, gets what a run has found so far: after each round, and
	// whenever a case has lost its samples.
	Checkpoint func(*Outcome)
	// Echo, if set, gets all that workers print, as they print it.
	Echo     io.Writer
	Progress Progress
}

// Progress is told what is going on.
type Progress interface {
	// Begin announces a number of steps, and Step that one is done.
	Begin(steps int)
	Step(doing string)
	// Say shows a message. It may be given the same one again.
	Say(message string)
}

// A Result is the outcome of one case.
type Result struct {
	Item sweep.Item `json:"-"`
	// Name is the item's, with the nodes that its ranks spanned.
	Name string
	// Host is set in a run on each node.
	Host string
	// Verdict has no status if the run was cut short before the case.
	worker.Verdict
	// Samples is empty unless the case passed in every round.
	Samples        []worker.Sample
	Oversubscribed bool
	// Known is the expected failure that covers the case, if one does.
	Known *Known `json:"-"`

	doubt doubt
}

// Verified counts the calls of a timed case whose results were verified one by one.
func (r *Result) Verified() (calls int) {
	for _, s := range r.Samples {
		calls += s.Verified
	}
	return calls
}

// Times returns the nanoseconds an iteration of each sample.
func (r *Result) Times() []float64 {
	times := make([]float64, len(r.Samples))
	for i, s := range r.Samples {
		times[i] = s.Nanoseconds
	}
	return times
}

// A Library is a target as a worker found it.
type Library struct {
	Target *sweep.Target `json:"-"`
	Label  string
	Host   string // set in a run on each node
	bench.Info
}

// An Absence is some implementations that are missing for one reason.
type Absence struct {
	Labels []string
	bench.Missing
}

// An Outcome is all that a run or a check found.
type Outcome struct {
	Results   []*Result
	Libraries []Library
	Absent    []Absence
	// Groups holds the failures, by cause.
	Groups []*Group `json:"-"`
	// Stale lists the expected failures that no longer fail.
	Stale []*Known `json:"-"`
	// Unexplained lists the bad endings of workers that no case could be blamed for.
	Unexplained []string
	// Hosts is set in a run on each node.
	Hosts []Host `json:"-"`
	// Rounds counts those that were completed.
	Rounds  int
	Elapsed time.Duration
}

// Failed reports whether some case gave a wrong result, crashed or hung.
func (o *Outcome) Failed() bool {
	return slices.ContainsFunc(o.Results, func(r *Result) bool { return r.Status.Failed() })
}

// Unjudged reports whether something went wrong that no verdict accounts for.
func (o *Outcome) Unjudged() bool {
	return len(o.Unexplained) > 0 || slices.ContainsFunc(o.Results, func(r *Result) bool { return r.Status == worker.Error })
}

// Library returns what is known of the library that ran a case.
func (o *Outcome) Library(r *Result) bench.Info {
	for _, l := range o.Libraries {
		if l.Label == r.Item.Impl() && l.Host == r.Host {
			return l.Info
		}
	}
	return bench.Info{}
}
