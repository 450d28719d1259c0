package fft

import (
	"errors"
	"fmt"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/callers"
)

// An ensemble is the trial of a case with several plans or callers. All its members
// are planned first. An iteration then executes each once: plans in turn, and
// callers at the same time.
type ensemble struct {
	c       bench.Case
	noun    string // what a member is called in messages
	members []*bench.Trial
}

func newEnsemble(env *bench.Env, c bench.Case, bind binder) (*bench.Trial, error) {
	p := parse(c)
	e := &ensemble{c: c, noun: "plan"}
	all := &bench.Trial{
		Kernel: bench.Kernel{Run: e.runInTurn, Load: e.load, Store: e.store},
		Slots:  1,
		Reset:  e.reset,
		Verify: e.verify,
	}
	if p.callers > 1 {
		e.noun = "caller"
		all.Run = e.runAtOnce
	}
	common := new(shared)
	for i := range p.members() {
		t, err := newTrial(env, member(c, i), bind, fmt.Sprintf(" of %s %d", e.noun, i+1), common)
		if err != nil {
			return nil, err
		}
		e.members = append(e.members, t)
		all.Plan += t.Plan
		all.Outputs = append(all.Outputs, t.Outputs...)
	}
	return all, nil
}

// each does a step on every member, up to the first error.
func (e *ensemble) each(step func(*bench.Trial) error) error {
	for i, t := range e.members {
		if err := step(t); err != nil {
			return e.naming(i, err)
		}
	}
	return nil
}

// naming adds to a wrong result which member it was.
func (e *ensemble) naming(i int, err error) error {
	wrong, ok := errors.AsType[*bench.Wrong](err)
	if !ok {
		return err
	}
	which := fmt.Sprintf("%s %d of %d", e.noun, i+1, len(e.members))
	if own := member(e.c, i); own.Name() != e.c.Name() {
		which += " (" + own.Problem() + ")"
	}
	return bench.Wrongf(wrong.Property, "%s: %s", which, wrong.Detail)
}

func (e *ensemble) reset() {
	for _, t := range e.members {
		t.Reset()
	}
}

func (e *ensemble) load() error {
	return e.each(func(t *bench.Trial) error { return callIfSet(t.Load) })
}

func (e *ensemble) store() error {
	return e.each(func(t *bench.Trial) error { return callIfSet(t.Store) })
}

func callIfSet(f func() error) error {
	if f == nil {
		return nil
	}
	return f()
}

func (e *ensemble) verify(int) error {
	return e.each(func(t *bench.Trial) error { return t.Verify(1) })
}

func (e *ensemble) runInTurn(int) (time.Duration, error) {
	var total time.Duration
	err := e.each(func(t *bench.Trial) error {
		took, err := t.Run(1)
		total += took
		return err
	})
	return total, err
}

func (e *ensemble) runAtOnce(int) (time.Duration, error) {
	kernels := make([]bench.Kernel, len(e.members))
	for i, t := range e.members {
		kernels[i] = t.Kernel
	}
	return callers.Run(kernels, 1)
}
