// Package accept answers whether a machine is fit for use: whether its hosts are alike, right,
// healthy and well linked, keep to some limits, and hold under load.
//
// [Run] takes the stages in turn. The agents of a fleet run the cases of each host, and the
// coordinator's own harness those on MPI. What they find is evidence for package judge, and
// package show writes its verdict.
package accept

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/accept/fleet"
	"github.com/hpcbench/hpcbench/internal/accept/judge"
	"github.com/hpcbench/hpcbench/internal/accept/limit"
	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/report"
)

// Options say what to accept.
type Options struct {
	Harness *harness.Harness
	// Selected are the cases of a check with the user's Selection.
	Selection sweep.Selection
	Selected  *sweep.Selected
	// Cases returns those of an acceptance, and LinkCases are those that describe a link.
	Cases     func(bench.Preset, bench.Machine) bench.Acceptance
	LinkCases []string
	Limits    []*limit.Limit
	// Duration is that of the load, or 0 for none.
	Duration time.Duration
	// GPU is the one to use on each host, or agent.AllGPUs.
	GPU int
	// Remote is the command that reaches a host where Slurm does not. The host's name follows it.
	Remote []string
	Again  report.Again
	// Checkpoint, if set, gets what has been found so far, for a job that is killed.
	Checkpoint func(*Outcome)
}

// An Outcome is the evidence of an acceptance, and the verdict on it.
type Outcome struct {
	*judge.Evidence
	*judge.Verdict
	Elapsed time.Duration

	run *run
}

// A run is one acceptance.
type run struct {
	Options
	start    time.Time
	progress *progress
	fleet    *fleet.Fleet
	// targets are those that the hosts look for, and checked those of them that are checked.
	targets, checked []*sweep.Target

	// mu guards the evidence during a load, which alone has several goroutines, and stopped.
	mu       sync.Mutex
	evidence *judge.Evidence
	hosts    map[string]*judge.Host
	// jobSubjects are the cases that the coordinator times, and linkOutcome is what it found on links.
	jobSubjects []subject
	linkOutcome harness.Outcome
	// stopped is when the context ended, or the zero time.
	stopped time.Time
}

// A stage is one step, after which some questions are answered.
type stage struct {
	work    func(context.Context) error
	answers []judge.Question
}

// Run accepts a machine. An error is a refusal, before anything was measured. If the
// context ends, the outcome is marked as incomplete.
func Run(ctx context.Context, options Options) (*Outcome, error) {
	r := &run{Options: options, start: time.Now(), progress: newProgress(options.Harness)}
	r.Harness.Progress = r.progress
	r.evidence = &judge.Evidence{Limits: r.Limits, Again: r.again, Open: r.questions()}
	if err := r.chooseTargets(); err != nil {
		return nil, err
	}
	if err := r.startFleet(ctx); err != nil {
		return nil, err
	}
	defer r.fleet.Close()
	defer context.AfterFunc(ctx, r.noteStop)()
	if err := r.takeInventory(ctx); err != nil && ctx.Err() == nil {
		return nil, err
	}
	err := r.takeStages(ctx, []stage{
		{func(context.Context) error { return nil }, []judge.Question{judge.Alike}},
		{r.checkHosts, nil},
		{r.timeHosts, []judge.Question{judge.Healthy}},
		// The links come before any other job, so that MPI is not blamed for a broken one.
		{r.timeLinks, nil},
		{r.checkJob, nil},
		{r.timeJob, []judge.Question{judge.Linked, judge.Promised}},
		{r.checkFurther, nil},
		{r.tryElsewhere, []judge.Question{judge.Right}},
		{r.load, []judge.Question{judge.Loaded}},
	})
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.outcome(err), nil
}

// questions returns those that the options ask.
func (r *run) questions() []judge.Question {
	return slices.DeleteFunc(slices.Clone(judge.Questions), func(q judge.Question) bool {
		return q == judge.Promised && len(r.Limits) == 0 || q == judge.Loaded && r.Duration == 0
	})
}

var errUnfinished = errors.New("the acceptance had not ended when this was written; it is still running, or was killed")

// takeStages returns the error that has cut the stages short.
func (r *run) takeStages(ctx context.Context, stages []stage) error {
	for _, s := range stages {
		err := context.Cause(ctx)
		if err == nil {
			err = s.work(ctx)
		}
		if err == nil {
			err = r.mayGoOn(ctx)
		}
		if err != nil {
			return err
		}
		r.evidence.Open = slices.DeleteFunc(r.evidence.Open, func(q judge.Question) bool { return slices.Contains(s.answers, q) })
		r.checkpoint()
	}
	return nil
}

// killOrder is how much earlier than the coordinator the agents may end, when a scheduler kills the job.
const killOrder = 3 * time.Second

// mayGoOn returns an error if the job is being killed, or has no host left.
func (r *run) mayGoOn(ctx context.Context) error {
	lost := r.fleet.Lost()
	for _, loss := range lost {
		select {
		case <-ctx.Done():
		case <-time.After(time.Until(loss.When.Add(killOrder))):
		}
	}
	if ctx.Err() == nil && len(lost) == len(r.hosts) {
		first := r.evidence.Hosts[0].Name
		return fmt.Errorf("no host is left; %s %s", first, lost[first].Why)
	}
	return context.Cause(ctx)
}

func (r *run) noteStop() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stopped = time.Now()
}

func (r *run) checkpoint() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.Checkpoint != nil {
		r.Checkpoint(r.outcome(errUnfinished))
	}
}

// outcome judges the evidence. A host is not blamed for a loss that may be the end of the whole job.
// The caller holds the mutex.
func (r *run) outcome(cut error) *Outcome {
	now := time.Now()
	if !r.stopped.IsZero() {
		now = r.stopped
	}
	lost := r.fleet.Lost()
	for name, loss := range lost {
		r.hosts[name].Lost = ""
		if len(lost) < len(r.hosts) && now.Sub(loss.When) >= killOrder {
			r.hosts[name].Lost = loss.Why
		}
	}
	r.evidence.Cut = ""
	if cut != nil {
		r.evidence.Cut = cut.Error()
	}
	return &Outcome{Evidence: r.evidence, Verdict: judge.Judge(r.evidence), Elapsed: time.Since(r.start), run: r}
}

func (r *run) addGap(q judge.Question, kind judge.Kind, detail string, hosts ...string) {
	r.evidence.Gaps = append(r.evidence.Gaps, judge.Gap(q, kind, detail, hosts...))
}

// again returns the command that repeats a case on a GPU, or on the CPUs.
func (r *run) again(name string, gpu int) string {
	items, err := r.Harness.Catalog.Resolve(name)
	if err != nil {
		return ""
	}
	command := r.Again(&harness.Result{Item: items[0], Name: name})
	if gpu > 0 && gpu != r.GPU {
		command += fmt.Sprintf(" --device %d", gpu)
	}
	return command
}

// budget is the time from the start within which the optional work is to end. The rest
// of ten minutes, or of one, is for explaining failures and for starting and ending jobs.
func (r *run) budget() time.Duration {
	return bench.Pick(r.Selection.Preset, 30*time.Second, 7*time.Minute, 1000*time.Hour)
}

func (r *run) timeLeft() time.Duration { return r.budget() - time.Since(r.start) }
