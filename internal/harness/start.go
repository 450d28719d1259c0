package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness/launcher"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
	"github.com/hpcbench/hpcbench/native"
)

// patience returns the time that a job's size adds to its start and to its end. Large
// jobs take minutes, and so do ranks that share a CPU.
func (h *Harness) patience(job bench.Placement) time.Duration {
	if job.Ranks == 0 {
		return 0
	}
	return time.Duration(job.Ranks)*5*time.Millisecond + time.Duration((job.RanksPerHost()-1)/h.Machine.Cores)*5*time.Second
}

// startLimit is how long a worker may take to start.
func (h *Harness) startLimit(job bench.Placement) time.Duration {
	return max(2*time.Minute, h.Timeout) + h.patience(job)
}

// EndLimit is how long a worker may take to end.
func (h *Harness) EndLimit(job bench.Placement) time.Duration {
	return max(cmp.Or(h.Timeout, 2*time.Minute), 10*time.Second) + h.patience(job).Truncate(10*time.Second)
}

// Launch returns how to start a job on a library: the way that last worked, or else
// the likeliest.
func (h *Harness) Launch(l Library, p bench.Placement) (bench.Launch, error) {
	job := bench.Job{Library: l.Info, Ranks: p.Ranks, Hosts: p.Hosts, CPUs: h.Machine.Cores, Avoid: h.Avoid}
	for _, word := range h.Launcher {
		job.Launcher = append(job.Launcher, strings.ReplaceAll(word, "{ranks}", strconv.Itoa(p.Ranks)))
	}
	launch, err := l.Target.Impl.Launch(job)
	for passed := 0; passed < h.failedLaunches[l.Target.Label] && launch.Fallback != nil; passed++ {
		launch = *launch.Fallback
	}
	return launch, err
}

// ProvenLaunch is Launch for a command that cannot be tried twice. If there are several
// ways to start the job, it first finds one that works.
func (h *Harness) ProvenLaunch(ctx context.Context, l Library, p bench.Placement) (bench.Launch, error) {
	launch, err := h.Launch(l, p)
	if err != nil || launch.Fallback == nil {
		return launch, err
	}
	trial, err := h.Start(ctx, l, p, 0)
	if err != nil {
		return bench.Launch{}, err
	}
	if err := trial.Close(ctx, h.EndLimit(p)); err != nil {
		return bench.Launch{}, err
	}
	return h.Launch(l, p)
}

// Start starts a worker on a library: a job, unless the placement is zero. If no way
// to launch the job works, the error tells of each. The settings, each as NAME=value, go
// into the environment of every rank.
func (h *Harness) Start(ctx context.Context, l Library, job bench.Placement, threads int, settings ...string) (*worker.Process, error) {
	spec := worker.SpecOf(l.Target)
	spec.Ranks = job.Ranks
	spec.Threads = threads
	spec.Settings = settings
	first := launcher.ComputeNode()
	if job.Ranks > 0 {
		var err error
		first, err = h.Launch(l, job)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", l.Label, err)
		}
	}
	var failures []error
	for launch := &first; launch != nil; launch = launch.Fallback {
		p, err := worker.Start(ctx, spec, *launch, h.startLimit(job), h.Echo)
		if err == nil {
			h.passOver(l.Target, failures)
			return p, nil
		}
		failures = append(failures, fmt.Errorf("%s: %w", strings.Join(append([]string{l.Label}, launch.Command...), " "), err))
		if ctx.Err() != nil {
			break
		}
	}
	return nil, errors.Join(failures...)
}

// passOver has later jobs skip the launches that failed before one worked.
func (h *Harness) passOver(t *sweep.Target, failures []error) {
	for _, failure := range failures {
		if h.failedLaunches == nil {
			h.failedLaunches = map[string]int{}
		}
		h.failedLaunches[t.Label]++
		summary, _, _ := strings.Cut(failure.Error(), "\n")
		h.Progress.Say("using another launcher after " + summary)
	}
}

// Probe loads a target in a worker of its own, and describes it. The error for
// an absent library is a *[bench.Missing].
func (h *Harness) Probe(ctx context.Context, t *sweep.Target) (bench.Info, error) {
	switch {
	case t.Impl.Open == nil:
		return bench.Info{}, nil
	case h.Job != nil && t.Impl.Launch != nil:
		return h.Job.Hello().Info, nil
	}
	if info, known := h.probed[t]; known {
		return info, nil
	}
	p, err := worker.Start(ctx, worker.SpecOf(t), launcher.ComputeNode(), h.startLimit(bench.Placement{}), h.Echo)
	if _, absent := errors.AsType[*bench.Missing](err); absent && !native.Supported {
		err = &bench.Missing{Reason: "this build loads no libraries", Fix: "build it on Linux with a C compiler and CGO_ENABLED=1"}
	}
	if err != nil {
		return bench.Info{}, err
	}
	if err := p.Close(ctx, h.EndLimit(bench.Placement{})); err != nil {
		return p.Hello().Info, err
	}
	if h.probed == nil {
		h.probed = map[*sweep.Target]bench.Info{}
	}
	h.probed[t] = p.Hello().Info
	return p.Hello().Info, nil
}
