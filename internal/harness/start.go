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
	"github.com/hpcbench/hpcbench/internal/cpu/machine"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
	"github.com/hpcbench/hpcbench/native"
)

// startLimit is how long a worker may take to start. Large jobs take minutes, and
// so do ranks that share a CPU.
func (h *Harness) startLimit(job bench.Placement) time.Duration {
	limit := 2 * time.Minute
	if job.Ranks > 0 {
		limit += time.Duration(job.Ranks) * 5 * time.Millisecond
		limit += time.Duration(job.RanksPerHost()/h.Machine.Cores) * 5 * time.Second
	}
	return max(limit, h.Timeout)
}

// EndLimit is how long a worker may take to end.
func (h *Harness) EndLimit() time.Duration {
	return max(cmp.Or(h.Timeout, 2*time.Minute), 10*time.Second)
}

// Launch returns how to start a job on a library.
func (h *Harness) Launch(l Library, p bench.Placement) (bench.Launch, error) {
	job := bench.Job{Library: l.Info, Ranks: p.Ranks, CPUs: machine.CPUs()}
	for _, word := range h.Launcher {
		job.Launcher = append(job.Launcher, strings.ReplaceAll(word, "{ranks}", strconv.Itoa(p.Ranks)))
	}
	return l.Target.Impl.Launch(job)
}

// Start starts a worker on a library: a job, unless the placement is zero.
func (h *Harness) Start(ctx context.Context, l Library, job bench.Placement, threads int) (*worker.Process, error) {
	spec := worker.SpecOf(l.Target)
	spec.Ranks = job.Ranks
	spec.Threads = threads
	var launch bench.Launch
	if job.Ranks > 0 {
		var err error
		launch, err = h.Launch(l, job)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", l.Label, err)
		}
	}
	p, err := worker.Start(ctx, spec, launch, h.startLimit(job), h.Echo)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", strings.Join(append([]string{l.Label}, launch.Command...), " "), err)
	}
	return p, nil
}

// Probe loads a target in a worker of its own, and describes it. The error for
// an absent library is a *[bench.Missing].
func (h *Harness) Probe(ctx context.Context, t *sweep.Target) (bench.Info, error) {
	switch {
	case t.Impl.Open == nil:
		return bench.Info{}, nil
	case h.Job != nil && t.Impl.Distributed():
		return h.Job.Hello().Info, nil
	}
	p, err := worker.Start(ctx, worker.SpecOf(t), bench.Launch{}, h.startLimit(bench.Placement{}), h.Echo)
	if _, absent := errors.AsType[*bench.Missing](err); absent && !native.Supported {
		err = &bench.Missing{Reason: "this build loads no libraries", Fix: "build it on Linux with a C compiler and CGO_ENABLED=1"}
	}
	if err != nil {
		return bench.Info{}, err
	}
	return p.Hello().Info, p.Close(ctx, h.EndLimit())
}
