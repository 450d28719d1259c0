package worker

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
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

// execute runs the one task of an order, on every rank.
func (r *Rank) execute(order Request, announce func(string)) (reply Reply) {
	defer func() {
		if cause := recover(); cause != nil {
			r.giveUp(Verdict{Crash, panicProperty, fmt.Sprintf("%v\nin %s", cause, panicSite())})
		}
	}()
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	items, err := r.catalog.Resolve(order.Tasks[0].Name)
	if err != nil {
		return Reply{Verdict: r.agree(&bench.Obstacle{Err: err})}
	}
	item := items[0]
	t := attempt{Rank: r, seed: order.Seed, announce: announce}
	if order.Sample == 0 {
		return Reply{Verdict: t.check(item)}
	}
	if order.Thorough && item.Def.Companions != nil {
		for _, c := range item.Def.Companions(item.Case) {
			companion, err := r.catalog.Item(item.Def, item.Target, c.Values())
			if err != nil {
				return Reply{Verdict: r.agree(&bench.Obstacle{Err: fmt.Errorf("its companion cannot run: %w", err)})}
			}
			if v := t.check(companion); v.Status != Pass {
				v.Detail = "on " + c.Name() + ": " + v.Detail
				return Reply{Verdict: v}
			}
		}
	}
	env := t.env(item)
	env.Timed = true
	reply.Verdict = t.with(env, item, func(trial *bench.Trial) (err error) {
		reply.Sample, err = r.measure(env, trial, item.Case, order)
		return err
	})
	if reply.Status != Pass {
		reply.Sample = Sample{}
	}
	return reply
}

// recoverable reports whether the ranks are still in step after an error.
func recoverable(err error) bool {
	_, wrong := errors.AsType[*bench.Wrong](err)
	_, unfit := errors.AsType[*bench.Unfit](err)
	_, obstacle := errors.AsType[*bench.Obstacle](err)
	return err == nil || wrong || unfit || obstacle
}

// An attempt is what the trials of one task have in common.
type attempt struct {
	*Rank
	seed     uint64
	announce func(string)
}

func (a attempt) env(item sweep.Item) *bench.Env {
	env := bench.NewEnv(item.Case, a.seed, &a.arena)
	env.Library, env.Group = a.library, a.group
	env.Threads = cmp.Or(item.Threads(), a.threads)
	env.Preparing = func(what string) func() {
		a.watchdog.stop()
		a.announce(what)
		return func() {
			a.announce("")
			a.watchdog.resume()
		}
	}
	return env
}

// renewTimeout starts a case's time-out afresh, on this rank and in the coordinator,
// by announcing a preparation that has no name and ends at once.
func renewTimeout(env *bench.Env) {
	done := env.Preparing("")
	done()
}

// check verifies a case, untimed, with as many poisons as that takes.
func (a attempt) check(item sweep.Item) Verdict {
	env := a.env(item)
	for {
		verdict := a.with(env, item, env.Check)
		if verdict.Status != Pass {
			return verdict
		}
		a.watchdog.enter(waiting)
		again, err := env.Repoison()
		if err != nil {
			a.giveUp(Verdict{Fail, messagesProperty, err.Error()})
		}
		if !again {
			return verdict
		}
		renewTimeout(env) // the time-out is for one pass
	}
}

// with prepares a case, uses its trial, frees it, and returns the verdict of all ranks.
func (a attempt) with(env *bench.Env, item sweep.Item, use func(*bench.Trial) error) Verdict {
	a.watchdog.enter(preparing)
	trial, err := prepare(env, item)
	ready := a.agree(err)
	if ready.Status == Pass {
		if err = use(a.watched(*trial)); !recoverable(err) {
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

// maxDetail keeps a frame within what launchers pass on in one piece.
const maxDetail = 3000

// agree turns each rank's error into one verdict, the same on all. After an
// error that is not recoverable it does not return.
func (r *Rank) agree(err error) Verdict {
	mine := Verdict{Status: Pass}
	if wrong, ok := errors.AsType[*bench.Wrong](err); ok {
		mine = Verdict{Fail, wrong.Property, wrong.Detail}
	} else if unfit, ok := errors.AsType[*bench.Unfit](err); ok {
		mine = Verdict{Skip, UnfitProperty, unfit.Reason}
	} else if obstacle, ok := errors.AsType[*bench.Obstacle](err); ok {
		mine = Verdict{Error, obstacleProperty, obstacle.Error()}
	} else if err != nil {
		r.giveUp(unlessNearMemoryLimit(Verdict{Fail, errorProperty, err.Error()}))
	}
	if len(mine.Detail) > maxDetail {
		mine.Detail = strings.ToValidUTF8(mine.Detail[:maxDetail], "") + "…"
	}
	gravity := []Status{Pass, Skip, Error, Fail}
	worst := Verdict{Status: Pass}
	var ranks []int
	for rank, v := range exchange(r, mine) {
		if slices.Index(gravity, v.Status) > slices.Index(gravity, worst.Status) {
			worst, ranks = v, nil
		}
		if v.Status == worst.Status {
			ranks = append(ranks, rank)
		}
	}
	if worst.Status == Fail && r.group.Size() > 1 {
		worst.Detail += "\nwrong on " + r.hello.name(ranks...)
	} else if worst.Status == Error && r.group.Size() > 1 {
		worst.Detail += "\non " + r.hello.name(ranks...)
	}
	return worst
}

// panicSite names the function that panicked, from a deferred call.
func panicSite() string {
	callers := make([]uintptr, 32)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	for {
		f, more := frames.Next()
		if !more || !strings.HasPrefix(f.Function, "runtime.") && !strings.Contains(f.Function, "/internal/harness/worker.") {
			return fmt.Sprintf("%s, line %d", f.Function, f.Line)
		}
	}
}
