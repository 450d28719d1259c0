package worker

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
)

// The properties of the failures that no suite reports.
const (
	timeoutProperty  = "no answer"
	crashProperty    = "the process died"
	panicProperty    = "panic"
	errorProperty    = "the call returned an error"
	messagesProperty = "messages between ranks"
)

// obstacleProperty is that of a case which a [bench.Obstacle] left without a verdict.
const obstacleProperty = "hpcbench could not run the case"

// UnfitProperty is the property of a case that is skipped for its size.
const UnfitProperty = "does not fit"

// execute runs the task of an order, on every rank of the group. The function announce
// tells the coordinator of slow preparations.
func (r *Rank) execute(o order, announce func(string)) (reply Reply) {
	defer func() {
		if cause := recover(); cause != nil {
			r.giveUp(Verdict{Crash, panicProperty, fmt.Sprintf("%v\nin %s", cause, panicSite())})
		}
	}()
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	items, err := r.catalog.Resolve(o.Task.Name)
	if err != nil {
		return Reply{Verdict: r.agree(&bench.Obstacle{Err: err})}
	}
	item := items[0]
	if v := r.equip(item); v.Status != Pass {
		return Reply{Verdict: v}
	}
	a := attempt{Rank: r, seed: o.Seed, assumed: o.Task.Assumed, announce: announce}
	if o.Sample == 0 {
		return Reply{Verdict: a.check(item)}
	}
	if o.Thorough {
		if v := a.checkCompanions(item); v.Status != Pass {
			return Reply{Verdict: v}
		}
	}
	env := a.env(item)
	env.Timed = true
	reply.Verdict = a.with(env, item, func(trial *bench.Trial) (err error) {
		if o.Soak {
			reply.Sample, err = r.soak(env, trial, o.Sample)
		} else {
			reply.Sample, err = r.measure(env, trial, item.Case, o)
		}
		return err
	})
	switch {
	case reply.Status == Pass:
	case o.Soak: // The count says how rare the failure is.
		reply.Sample = Sample{Verified: reply.Sample.Verified}
	default:
		reply.Sample = Sample{}
	}
	return reply
}

// An attempt is what the trials of one task have in common.
type attempt struct {
	*Rank
	seed     uint64
	assumed  bench.Assumptions
	announce func(string)
}

func (a attempt) env(item sweep.Item) *bench.Env {
	env := bench.NewEnv(item.Case, a.seed, &a.arena)
	a.lend(env, item)
	env.Group = a.group
	env.Assumed = a.assumed
	env.Threads = cmp.Or(item.Threads(), a.threads)
	env.Preparing = a.preparing(a.announce)
	return env
}

// preparing returns the function for [bench.Env.Preparing]. It stops the time-out on
// this rank and, through announce, in the coordinator.
func (r *Rank) preparing(announce func(string)) func(what string) (done func()) {
	return func(what string) func() {
		r.watchdog.stop()
		announce(what)
		return func() {
			announce("")
			r.watchdog.resume()
		}
	}
}

// renewTimeout starts a case's time-out afresh, by a preparation that has no name
// and ends at once.
func renewTimeout(preparing func(what string) (done func())) {
	done := preparing("")
	done()
}

// checkCompanions verifies the cases that must pass before a timing counts.
func (a attempt) checkCompanions(item sweep.Item) Verdict {
	if item.Def.Companions == nil {
		return Verdict{Status: Pass}
	}
	for _, c := range item.Def.Companions(item.Case) {
		companion, err := a.catalog.Item(item.Def, item.Target, c.Values())
		if err != nil {
			return a.agree(&bench.Obstacle{Err: fmt.Errorf("its companion cannot run: %w", err)})
		}
		if v := a.check(companion); v.Status != Pass {
			v.Detail = "on " + c.Name() + ": " + v.Detail
			return v
		}
	}
	return Verdict{Status: Pass}
}

// check verifies a case, untimed, with as many poisons as that takes.
func (a attempt) check(item sweep.Item) Verdict {
	env := a.env(item)
	for {
		verdict := a.with(env, item, env.Check)
		if verdict.Status != Pass {
			return verdict
		}
		var again bool
		a.communicate(func() (err error) {
			again, err = env.Repoison()
			return err
		})
		if !again {
			return verdict
		}
		renewTimeout(env.Preparing) // the time-out is for one pass
	}
}

// with prepares a case, uses its trial, frees it, and returns the verdict of all ranks.
func (a attempt) with(env *bench.Env, item sweep.Item, use func(*bench.Trial) error) Verdict {
	a.watchdog.enter(preparing)
	trial, err := prepare(env, item)
	ready := a.agree(err)
	if ready.Status == Pass {
		err = onOwnDevice(env, use(a.watched(*trial)))
		if !recoverable(err) {
			return a.agree(err)
		}
	}
	a.watchdog.enter(releasing)
	if closed := env.Close(); closed != nil && (err == nil || !recoverable(closed)) {
		err = closed
	}
	if changed, ok := errors.AsType[*bench.Wrong](env.ModesKept()); ok {
		a.giveUp(Verdict{Fail, changed.Property, changed.Detail}) // or later cases would compute in those modes
	}
	return a.agree(err)
}

// prepare calls the adapter. It turns the panic of a failed allocation into an error.
func prepare(env *bench.Env, item sweep.Item) (trial *bench.Trial, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			unfit, ok := cause.(*bench.Unfit)
			if !ok {
				panic(cause)
			}
			err = unfit
		}
	}()
	return item.Adapter.Prepare(env, item.Case)
}

// watched returns the trial with its calls told to the watchdog.
func (r *Rank) watched(t bench.Trial) *bench.Trial {
	run := t.Run
	t.Run = func(n int) (time.Duration, error) {
		r.watchdog.enter(running)
		defer r.watchdog.enter(verifying)
		return run(n)
	}
	return &t
}

// panicSite names the function that panicked, from a deferred call.
func panicSite() string {
	callers := make([]uintptr, 32)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	for {
		f, more := frames.Next()
		ours := strings.HasPrefix(f.Function, "runtime.") || strings.Contains(f.Function, "/internal/harness/worker.")
		if !ours || !more {
			return fmt.Sprintf("%s, line %d", f.Function, f.Line)
		}
	}
}
