package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cpu/machine"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// A workerKey is what the cases of one worker have in common.
type workerKey struct {
	target         *sweep.Target
	ranks, threads int
}

func workerKeyOf(item sweep.Item) workerKey {
	return workerKey{item.Target, item.Ranks(), item.Threads()}
}

// byWorker groups the results that are yet to fail or be skipped. Jobs come
// first, so that a wrong launcher shows before any time is spent.
func byWorker(results []*Result) [][]*Result {
	var groups [][]*Result
	index := map[workerKey]int{}
	for _, r := range results {
		if r.Status != "" && r.Status != worker.Pass {
			continue
		}
		p := workerKeyOf(r.Item)
		if _, seen := index[p]; !seen {
			index[p], groups = len(groups), append(groups, nil)
		}
		groups[index[p]] = append(groups[index[p]], r)
	}
	slices.SortStableFunc(groups, func(a, b []*Result) int {
		return min(b[0].Item.Ranks(), 1) - min(a[0].Item.Ranks(), 1)
	})
	return groups
}

// A server takes requests: a worker, or rank 0 of the user's own job.
type server interface {
	Hello() *worker.Hello
	Do(context.Context, worker.Request, worker.Listener) error
}

// A pool keeps one worker alive at a time, and replaces it when it dies.
type pool struct {
	*Harness
	outcome   *Outcome
	process   *worker.Process
	workerKey workerKey
	// tainted is set once the worker has run a case that may have damaged it.
	tainted  bool
	ending   *worker.BadEnding // of the worker that was last dismissed
	started  map[workerKey]bool
	breakers map[*sweep.Binding]*breaker
	relayed  map[string]int // lines of each label's own output that were shown
}

func (h *Harness) pool(o *Outcome) *pool {
	return &pool{Harness: h, outcome: o, started: map[workerKey]bool{}, breakers: map[*sweep.Binding]*breaker{}, relayed: map[string]int{}}
}

// startLimit is how long a worker may take to start. Large jobs take minutes.
func (h *Harness) startLimit() time.Duration { return max(2*time.Minute, h.Timeout) }

// EndLimit is how long a worker may take to end.
func (h *Harness) EndLimit() time.Duration {
	return max(cmp.Or(h.Timeout, 2*time.Minute), 10*time.Second)
}

// Launch returns how to start a number of ranks on a library.
func (h *Harness) Launch(l Library, ranks int) (bench.Launch, error) {
	job := bench.Job{Library: l.Info, Ranks: ranks, CPUs: machine.CPUs()}
	for _, word := range h.Launcher {
		job.Launcher = append(job.Launcher, strings.ReplaceAll(word, "{ranks}", strconv.Itoa(ranks)))
	}
	return l.Target.Impl.Launch(job)
}

// Start starts a worker on a library: a job if ranks is not 0.
func (h *Harness) Start(ctx context.Context, l Library, ranks, threads int) (*worker.Process, error) {
	spec := worker.SpecOf(l.Target)
	spec.Ranks, spec.Threads = ranks, threads
	var launch bench.Launch
	var err error
	if ranks > 0 {
		if launch, err = h.Launch(l, ranks); err != nil {
			return nil, fmt.Errorf("%s: %w", l.Label, err)
		}
	}
	p, err := worker.Start(ctx, spec, launch, h.startLimit(), h.Echo)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", strings.Join(append([]string{l.Label}, launch.Command...), " "), err)
	}
	return p, nil
}

// server returns the server of a workerKey, started if need be.
func (c *pool) server(ctx context.Context, p workerKey) (server, error) {
	if c.Job != nil {
		return c.Job, nil
	}
	if c.process != nil && c.workerKey == p {
		return c.process, nil
	}
	c.stopWorker(ctx)
	for _, name := range worker.ThreadVariables(p.target.Impl) {
		if value := os.Getenv(name); value != "" && p.threads == 0 && value != strconv.Itoa(machine.CPUs()) {
			c.Progress.Say(fmt.Sprintf("%s=%s gives way to the axis threads; say --set threads=%[2]s for that", name, value))
		}
	}
	i := slices.IndexFunc(c.outcome.Libraries, func(l Library) bool { return l.Target == p.target })
	process, err := c.Start(ctx, c.outcome.Libraries[i], p.ranks, p.threads)
	if err != nil && c.started[p] && ctx.Err() == nil {
		// It has started before, so this may be a passing fault, such as a killed rank.
		c.Progress.Say(fmt.Sprintf("starting again after: %v", err))
		process, err = c.Start(ctx, c.outcome.Libraries[i], p.ranks, p.threads)
	}
	if err != nil {
		return nil, err
	}
	// Ranks that are given no path take the MPI that goes with their launcher.
	if l, loaded := &c.outcome.Libraries[i], process.Hello().Info; p.ranks > 0 && loaded.Version != l.Version {
		c.Progress.Say(fmt.Sprintf("%s: the launcher's ranks run %s, not %s; --%s chooses", l.Label, loaded.Version, l.Version, p.target.Impl.Name))
		l.Info = loaded
	}
	c.process, c.workerKey, c.tainted = process, p, false
	c.started[p] = true
	return process, nil
}

// stopWorker ends the worker, and shows the start of what its library printed. It
// keeps the worker's death as it ends, if it has one.
func (c *pool) stopWorker(ctx context.Context) {
	const most = 20
	c.ending = nil
	if c.process == nil {
		return
	}
	label := c.workerKey.target.Label
	if err := c.process.Close(ctx, c.EndLimit()); err != nil && ctx.Err() == nil {
		c.Progress.Say(fmt.Sprintf("%s: %v", label, err))
		c.ending, _ = errors.AsType[*worker.BadEnding](err)
	}
	for _, line := range c.process.Printed() {
		if c.relayed[label]++; c.Echo == nil && c.relayed[label] <= most {
			c.Progress.Say(label + " printed: " + line)
		} else if c.Echo == nil {
			c.Progress.Say(label + " printed more; --verbose shows it all")
		}
	}
	c.process = nil
}

// serve runs cases of one workerKey, and hands each result to done with its reply.
// Of the request it uses all but the tasks.
func (c *pool) serve(ctx context.Context, queue []*Result, request worker.Request, done func(*Result, worker.Reply)) error {
	for len(queue) > 0 {
		var batch []*Result
		request.Tasks = nil
		for size := 0; len(queue) > 0; queue = queue[1:] {
			r := queue[0]
			b := c.breaker(r)
			// A case that passed in an earlier round is not like the deadly ones.
			if v, stopped := b.stops(r.Item); stopped && r.Status != worker.Pass {
				done(r, worker.Reply{Verdict: v})
				continue
			}
			if c.Job != nil && c.expects(r) != nil {
				done(r, worker.Reply{Verdict: worker.Verdict{Status: worker.Skip, Property: "known to fail, which could end this job", Detail: c.expects(r).Reason}})
				continue
			}
			// The time of sampling is the user's choice, and no sign of a hang.
			task := worker.Task{Name: r.Item.Name(), Limit: c.limit(r.Item, b.hasty || b.hangs > 0 && c.Timeout == 0) + request.Sampling()}
			if size += task.Size(); size > worker.MaxRequest && batch != nil {
				break
			}
			batch, request.Tasks = append(batch, r), append(request.Tasks, task)
		}
		if batch == nil {
			break
		}
		left, err := c.request(ctx, batch, request, done)
		if err != nil {
			return err
		}
		if len(left) > 0 {
			queue = slices.Concat(left, queue)
		}
	}
	return nil
}

// request sends one request, and returns the cases that its worker did not live to run.
func (c *pool) request(ctx context.Context, batch []*Result, request worker.Request, done func(*Result, worker.Reply)) ([]*Result, error) {
	start := time.Now()
	s, err := c.server(ctx, workerKeyOf(batch[0].Item))
	if err != nil {
		return nil, err
	}
	restart, hello, died := time.Since(start), s.Hello(), false
	err = s.Do(ctx, request, worker.Listener{
		Preparing: func(what string) {
			if what != "" {
				c.Progress.Say("preparing, for this and later runs: " + what)
			}
		},
		Reply: func(reply worker.Reply) {
			r := batch[0]
			r.Known = c.expects(r)
			// A case that went wrong may have damaged the heap. A death after it
			// counts only if it recurs in a fresh worker, and so does a doubtful one.
			died = reply.Last
			excused := c.tainted && (!reply.Doubtful || reply.Status == worker.Fail)
			if died && r.Known == nil && excused {
				return
			}
			// An expected failure, or a case that is only tried, accuses no one.
			if r.Known == nil && !c.breaker(r).hasty {
				retry := r.doubt.weigh(&reply, hello)
				if retry {
					return
				}
			}
			c.tainted = c.tainted || reply.Status == worker.Fail || r.Known != nil
			if died && r.Known == nil {
				c.breaker(r).record(r.Item, reply.Status, restart)
			}
			if r.Oversubscribed = hello.Oversubscribed; hello.Hosts() > 1 {
				r.Name = r.Item.With("nodes", strconv.Itoa(hello.Hosts())).Name()
			}
			batch = batch[1:]
			done(r, reply)
		},
	})
	if died {
		c.stopWorker(ctx)
	}
	return batch, err
}

func (c *pool) breaker(r *Result) *breaker {
	b := cmp.Or(c.breakers[r.Item.Binding], &breaker{})
	c.breakers[r.Item.Binding] = b
	return b
}

// limit returns a case's time-out. By default it allows for a library that moves
// 50 MB/s and computes at 0.25 GFLOP/s. One that has hung gets less patience,
// unless the user set the time-out.
func (c *pool) limit(item sweep.Item, hasty bool) time.Duration {
	seconds := item.Def.Memory(item.Case) / 50e6
	if work := item.Def.Work(item.Case); work.Unit == "GFLOP/s" {
		seconds += work.Amount / 0.25
	}
	const month = 30 * 24 * 3600
	allowance := time.Duration(min(seconds*float64(item.Repeat()), month)) * time.Second
	limit := cmp.Or(c.Timeout, 30*time.Second+allowance)
	if hasty {
		return min(limit, 3*time.Second+allowance)
	}
	return limit
}
