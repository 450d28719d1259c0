// Package harness runs selected cases in workers and gathers their outcomes.
//
// [Harness.Run] times cases in rounds, and [Harness.Check] verifies each once and
// explains the failures. Both give an [Outcome], which package report prints.
//
// On the way, an admission drops the cases that this machine cannot run, a layout
// sorts the rest by the worker that they need, a pool starts those workers, and a
// runner sends them the cases and weighs their replies.
package harness

import (
	"io"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/faults"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// A Harness holds what the user chose beside the cases.
type Harness struct {
	Catalog *sweep.Catalog
	Seed    uint64
	// Machine is what jobs are started on. RanksGiven is set if the user stated its ranks.
	Machine    bench.Machine
	RanksGiven bool
	// Timeout limits each case; 0 gives a limit that grows with the case.
	Timeout time.Duration
	// Deadline, if set, is when a check leaves its remaining cases. It still explains its failures.
	Deadline time.Time
	// Launcher is the user's command, in words that may hold {ranks}.
	Launcher []string
	// Avoid names the hosts of the allocation on which no job is to be started.
	Avoid []string
	// Job is rank 0 of the job that the user started. If it is set, it runs the
	// cases, and no worker is started.
	Job *worker.Rank
	// Known lists the expected failures.
	Known []*Known
	// Faults is the catalogue in which a check looks for the causes of other failures.
	// With NewOnly, a failure that it explains counts as expected.
	Faults  []*faults.Fault
	NewOnly bool
	// Decided, if set, gets each result as a reply changes it.
	Decided func(*Outcome, *Result)
	// Checkpoint, if set, gets what a run has found so far: after each round, and
	// whenever a case has lost its samples.
	Checkpoint func(*Outcome)
	// Echo, if set, gets all that workers print, as they print it.
	Echo     io.Writer
	Progress Progress

	// failedLaunches counts, for the label of each MPI, the ways to launch it that come before the one that works.
	failedLaunches map[string]int
	// probed holds the libraries that have been loaded once, and need not be again.
	probed map[*sweep.Target]bench.Info
}

// Progress is told what is going on.
type Progress interface {
	// Show says what was last done, and how long the rest will take: 0 if that is unknown.
	Show(doing string, left time.Duration)
	// Say shows a message. It may be given the same one again.
	Say(message string)
}
