package bench

import (
	"cmp"
	"errors"
	"runtime"
	"slices"
)

// Env is what a worker gives to one trial, and takes back when it ends.
type Env struct {
	// Library is what the implementation's Open returned; nil without one.
	Library Library
	// Group is [Alone] unless the implementation is distributed.
	Group Group
	// Device is the worker's GPU. It is nil unless the case uses one.
	Device Device
	// Threads is the case's threads as a number. For all, the ranks on a host
	// share its CPUs.
	Threads int
	// Timed is set when the trial will be timed, not only verified.
	Timed bool
	// Assumed is empty unless the harness asks whether known faults explain a failure.
	Assumed Assumptions
	// Preparing tells the user of slow work that later runs find in a cache,
	// and stops the case's time-out until done is called.
	Preparing func(what string) (done func())

	c        Case
	seed     uint64
	arena    *Arena
	modes    modes // that the trial must leave
	buffers  []buffer
	deferred []func() error

	poison int // the index of the present one among the poisons
	// poisonSurvived is set if a verified output still held the poison: in a
	// check after any call, and in a timed trial after the last.
	poisonSurvived bool
}

// NewEnv returns the environment of a case in a process that is alone. Its
// buffers come from the arena, which serves one Env at a time. The goroutine
// that makes and uses it must be locked to its thread.
func NewEnv(c Case, seed uint64, arena *Arena) *Env {
	threads := c.Threads()
	if threads == 0 {
		threads = runtime.NumCPU()
	}
	return &Env{
		Group: Alone{}, Threads: threads, Preparing: func(string) func() { return func() {} },
		c: c, seed: seed, arena: arena, modes: currentModes(),
	}
}

// Stream returns the random words of the named input. They depend only on the
// seed, the case's problem and the name.
func (e *Env) Stream(name string) Stream { return NewStream(e.seed, e.c.Problem()+" "+name) }

// Defer adds a function for Close to call, such as one that frees a plan.
func (e *Env) Defer(f func() error) { e.deferred = append(e.deferred, f) }

// Close calls the deferred functions, the last first, and frees the buffers.
func (e *Env) Close() error {
	var err error
	for _, f := range slices.Backward(e.deferred) {
		err = errors.Join(err, f())
	}
	e.deferred = nil
	e.buffers = nil
	return errors.Join(err, e.arena.recycle())
}

// Reset readies a trial for a run. A timed trial whose right result looks like
// the poison gets another poison each time.
func (e *Env) Reset(t *Trial) error {
	if t.Reset != nil {
		t.Reset()
	}
	if e.Timed && e.poisonSurvived {
		e.poison = (e.poison + 1) % len(poisons)
	}
	for _, output := range t.Outputs {
		output.poison(poisons[e.poison])
	}
	if t.Load != nil {
		return t.Load()
	}
	return nil
}

// Verify judges a trial after a run of n iterations: all that [Env.Intact] does,
// and its result.
func (e *Env) Verify(t *Trial, n int) error {
	damage := e.Intact(t)
	if _, wrong := errors.AsType[*Wrong](damage); damage != nil && !wrong {
		return damage
	}
	// The trial's own check may talk to other ranks, so it runs whatever this
	// rank's buffers show. Damaged buffers explain a wrong result, so they win.
	result := t.Verify(n)
	e.notePoison(t)
	return cmp.Or(damage, result)
}

// Intact judges what a run must leave as it was: the guard zones, the frozen
// buffers and the thread's floating-point modes.
func (e *Env) Intact(t *Trial) error {
	if t.Store != nil {
		if err := t.Store(); err != nil {
			return err
		}
	}
	for i := range e.buffers {
		if err := e.buffers[i].intact(); err != nil {
			return err
		}
	}
	return e.ModesKept()
}

// Check resets, runs and verifies a trial as many times as its case's repeat
// says, and returns the first fault. After a wrong result it goes on to the
// end, so that ranks stay in step.
func (e *Env) Check(t *Trial) error {
	var first error
	for call := range e.c.Repeat() {
		err := e.Reset(t)
		if err == nil {
			_, err = t.Run(1)
		}
		if err == nil {
			err = e.Verify(t, 1)
		}
		wrong, isWrong := errors.AsType[*Wrong](err)
		switch {
		case err != nil && !isWrong:
			return err
		case isWrong && first == nil && call > 0:
			first = Wrongf(wrong.Property, "call %d on one plan or handle: %s", call+1, wrong.Detail)
		case isWrong && first == nil:
			first = err
		}
	}
	return first
}
