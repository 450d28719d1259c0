package harness

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// A runner has workers run the cases of one command, and builds its outcome.
type runner struct {
	*Harness
	layout
	pool     pool
	outcome  *Outcome
	forecast *forecast
	// method and calls are those of the present round: see [worker.Request] and [worker.Task].
	method worker.Method
	calls  func(*Result) int
	// tainted is set once the present worker has run a case that may have damaged it.
	tainted  bool
	breakers map[*sweep.Binding]*breaker

	// The rest is for a check, which recognises known faults.
	admission     *admission
	triggers      []*trigger
	faultBreakers []*faultBreaker
	samples       map[sampleKey]*Result
	// hazards are the triggers that the present worker has met, of faults that damage memory.
	hazards []*trigger
	// held lists the failures that nobody is told of until it is known whether they are new.
	held []*Result
}

func (h *Harness) newRunner(o *Outcome, l layout) *runner {
	return &runner{
		Harness: h, layout: l, pool: h.newPool(o), outcome: o, forecast: newForecast(),
		method: worker.Method{Seed: h.Seed}, calls: func(*Result) int { return 0 },
		breakers: map[*sweep.Binding]*breaker{}, samples: map[sampleKey]*Result{},
	}
}

// stopWorker ends the present worker where its shutdown is not judged. The pool
// still tells the user of a bad one.
func (run *runner) stopWorker(ctx context.Context) { _ = run.pool.stop(ctx) }

// A replyFunc takes the reply that counts for a case.
type replyFunc func(*Result, worker.Reply)

// serve runs cases on the worker of a key, and on a fresh one whenever that dies.
func (run *runner) serve(ctx context.Context, key workerKey, waiting []*Result, done replyFunc) error {
	for len(waiting) > 0 {
		var b batch
		for len(waiting) > 0 {
			r := waiting[0]
			if verdict, withheld := run.withhold(r); withheld {
				done(r, worker.Reply{Verdict: verdict})
			} else if !b.add(r, run.taskFor(key, r)) {
				break
			}
			waiting = waiting[1:]
		}
		if b.results == nil {
			break
		}
		unanswered, err := run.send(ctx, key, b, done)
		if err != nil {
			return err
		}
		if len(unanswered) > 0 {
			waiting = slices.Concat(unanswered, waiting)
		}
	}
	return nil
}

// A batch is the cases of one request.
type batch struct {
	results []*Result
	tasks   []worker.Task
	bytes   int
}

// add reports whether the batch had room for a case.
func (b *batch) add(r *Result, task worker.Task) bool {
	b.bytes += task.Size()
	if b.bytes > worker.MaxRequest && b.results != nil {
		return false
	}
	b.results = append(b.results, r)
	b.tasks = append(b.tasks, task)
	return true
}

// withhold returns the verdict on a case that is too dangerous to run.
func (run *runner) withhold(r *Result) (worker.Verdict, bool) {
	if verdict := unforceable(r.Item); verdict.Status != "" { // Shrinking makes cases that were never admitted.
		return verdict, true
	}
	// A case that passed in an earlier round is not like those that hung or crashed.
	if verdict, stopped := run.stoppedByBreaker(r); stopped && r.Status != worker.Pass {
		return verdict, true
	}
	if run.Job == nil {
		return worker.Verdict{}, false
	}
	if known := run.expects(run.outcome, r); known != nil {
		return worker.Verdict{Status: worker.Skip, Property: "known to fail, which could end this job", Detail: known.Reason}, true
	}
	for _, t := range run.triggers {
		if (run.NewOnly || r.trial != nil) && t.Fatal() && t.isIn(r.Item) {
			return worker.Verdict{Status: worker.Skip, Property: "a known fault could end this job", Detail: t.fault.Name}, true
		}
	}
	return worker.Verdict{}, false
}

func (run *runner) taskFor(key workerKey, r *Result) worker.Task {
	task := run.task(key, r)
	if run.Job != nil {
		task = worker.Task{Name: task.Name} // every case has all the job's ranks
	}
	// The time of sampling is the user's choice, and no sign of a hang.
	task.Limit = run.timeout(r, key.job) + run.method.Sampling()
	task.Calls = run.calls(r)
	task.Assumed = r.assumed
	return task
}

// send makes one request, and returns the cases that its worker did not live to answer.
func (run *runner) send(ctx context.Context, key workerKey, b batch, done replyFunc) (unanswered []*Result, err error) {
	start := time.Now()
	s, fresh, err := run.pool.get(ctx, key)
	if err != nil {
		return nil, err
	}
	if fresh {
		run.tainted = false
		run.hazards = nil
	}
	startup := time.Since(start)
	answered := 0
	died := false
	err = s.Do(ctx, worker.Request{Tasks: b.tasks, Method: run.method}, worker.Listener{
		Preparing: func(what string) {
			run.forecast.preparing(what != "")
			if what != "" {
				run.Progress.Say("preparing, for this and later runs: " + what)
			}
		},
		Reply: func(reply worker.Reply) {
			r := b.results[answered]
			died = reply.Last
			if !run.counts(r, &reply, s.Hello(), startup) {
				return
			}
			run.place(r, s.Hello().Team(b.tasks[answered].Placement))
			answered++
			done(r, reply)
		},
	})
	if died {
		run.stopWorker(ctx)
	}
	return b.results[answered:], err
}

// counts reports whether a reply stands. If it does not, the worker has died, and
// the case is to run again in a fresh one. That took startup to start.
func (run *runner) counts(r *Result, reply *worker.Reply, from *worker.Hello, startup time.Duration) bool {
	r.fatal = reply.Last
	run.noteHazards(r, reply.Status)
	r.Known = run.expects(run.outcome, r)
	if r.Known != nil {
		run.tainted = true
		return true
	}
	// A case that went wrong may have damaged the heap, so a death after it counts
	// only if it recurs. A time-out or a kill is weighed as a doubt instead.
	if reply.Last && run.tainted && (!reply.Doubtful || reply.Status == worker.Fail) {
		return false
	}
	b := run.breaker(r)
	if !b.trialsOnly {
		retry := r.doubt.weigh(reply, from)
		if retry {
			return false
		}
	}
	if reply.Status == worker.Fail {
		run.tainted = true
	}
	if reply.Last {
		b.hasHung = b.hasHung || reply.Status == worker.Timeout
		run.breakerOfDeath(r, reply.Verdict).record(r.Item, reply.Status, startup)
	}
	return true
}

// place records where a case has run. Its name gets the hosts that its ranks spanned.
func (run *runner) place(r *Result, team *worker.Team) {
	r.Oversubscribed = team.Oversubscribed
	if team.Hosts < r.Item.Nodes() {
		run.Progress.Say("the launcher gave fewer hosts than some cases ask for; each is named by the hosts that it really had")
	}
	if r.Item.Ranks() > 0 && team.Hosts != r.Item.Nodes() {
		r.Name = r.Item.With("nodes", strconv.Itoa(team.Hosts)).Name()
	}
}

func (run *runner) breaker(r *Result) *breaker {
	if r.trial != nil {
		return r.trial
	}
	if run.breakers[r.Item.Binding] == nil {
		run.breakers[r.Item.Binding] = &breaker{}
	}
	return run.breakers[r.Item.Binding].of(r.Item)
}

// timeout returns a case's limit. By default that allows for a library that moves
// 50 MB/s and computes at 0.25 GFLOP/s on each rank. A library that has hung gets
// less patience, unless the user set the time-out.
func (run *runner) timeout(r *Result, job bench.Placement) time.Duration {
	const month = 30 * 24 * 3600
	bytes, gigaflops := demand(r.Item)
	seconds := (bytes/50e6 + gigaflops/0.25) * float64(r.Item.Repeat()) * run.crowding(run.placement(r.Item))
	// A message may wait for every rank that shares the CPU, or cross a large job. That
	// holds for the whole job, since all its ranks meet to form the case's group.
	seconds += (run.crowding(job) - 1) + float64(job.Ranks)/1000
	if r.Item.Target.Over != nil { // The first case of a group also waits for its library to connect the ranks.
		seconds += 30 + float64(r.Item.Ranks())/50
	}
	allowance := time.Duration(min(seconds, month)) * time.Second
	limit := cmp.Or(run.Timeout, 30*time.Second+allowance)
	b := run.breaker(r)
	if b.hasHung && (b.trialsOnly || run.Timeout == 0) {
		return min(limit, 3*time.Second+allowance)
	}
	return limit
}

// demand returns the memory and the arithmetic of one of a case's processes.
func demand(item sweep.Item) (bytes, gigaflops float64) {
	if work := item.Def.Work(item.Case); work.Unit == bench.GigaflopRate {
		gigaflops = work.Amount / float64(max(item.Ranks(), 1))
	}
	return item.Def.Memory(item.Case), gigaflops
}
