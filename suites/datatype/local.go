package datatype

import (
	"errors"
	"fmt"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/reference"
	"github.com/hpcbench/hpcbench/suites/internal/layout"
)

// A committed type is a view as one implementation holds it. Its memory is laid
// out as [layout.View.Bounds] says.
type committed interface {
	// cost is the time that creating and committing the type took.
	cost() time.Duration
	// measures returns those of one element.
	measures() (reference.Measures, error)
	pack(packed, memory []byte) (bench.Kernel, error)
	unpack(memory, packed []byte) (bench.Kernel, error)
	free() error
}

// A committer is an implementation of the methods pack, unpack and commit.
type committer func(*bench.Env, layout.View) (committed, error)

// onlyLocal refuses the cases that send messages.
func onlyLocal(c bench.Case) error {
	if p := parse(c); !p.method.isLocal() {
		return fmt.Errorf("method=%s needs impl=mpi", p.method)
	}
	return nil
}

// keep commits a view for as long as the trial lasts.
func (commit committer) keep(env *bench.Env, v layout.View) (committed, error) {
	t, err := commit(env, v)
	if err == nil {
		env.Defer(t.free)
	}
	return t, err
}

func (commit committer) prepare(env *bench.Env, c bench.Case) (*bench.Trial, error) {
	p := parse(c)
	// The case's own type is made amid the others, which are all verified with it.
	others := p.alive - 1
	before, err := commit.otherTypes(env, 0, others/2)
	if err != nil {
		return nil, err
	}
	trial, err := commit.trial(env, p)
	if err != nil {
		return nil, err
	}
	after, err := commit.otherTypes(env, others/2, others)
	if err != nil {
		return nil, err
	}
	verify := trial.Verify
	trial.Verify = func(n int) error { return errors.Join(verify(n), before.verify(), after.verify()) }
	return trial, nil
}

func (commit committer) trial(env *bench.Env, p params) (*bench.Trial, error) {
	v := p.view()
	if p.method == methodCommit {
		return commit.commitTrial(env, v, p.example), nil
	}
	t, err := commit.keep(env, v)
	if err != nil {
		return nil, err
	}
	v = v.Modelled(env.Assumed)
	from := layout.NewSource(env, v, p.example.fill)
	var trial bench.Trial
	if p.method == methodPack {
		packed := bench.Alloc[byte](env, "the destination", v.Size())
		trial.Kernel, err = t.pack(packed, from.Memory)
		trial.Reset = func() { bench.Poison(packed) }
		trial.Verify = func(int) error { return from.Verify(packed) }
	} else {
		to := layout.NewDestination(env, v, from.Packed)
		trial.Kernel, err = t.unpack(to.Memory, from.Packed)
		trial.Reset = to.Reset
		trial.Verify = func(int) error { return p.example.verify(to) }
	}
	trial.Plan = t.cost()
	return &trial, err
}

// A commitLoop times the making of a type, and judges the measures of the last one made.
type commitLoop struct {
	env    *bench.Env
	commit committer
	view   layout.View
	want   reference.Measures
	last   committed
}

func (commit committer) commitTrial(env *bench.Env, v layout.View, e example) *bench.Trial {
	loop := &commitLoop{env: env, commit: commit, view: v, want: layout.ModelledMeasures(v.Element, env.Assumed)}
	if e.measures != nil {
		loop.want = *e.measures
	}
	env.Defer(loop.freeLast)
	return &bench.Trial{Kernel: bench.Kernel{Run: loop.run}, Verify: loop.verify}
}

func (l *commitLoop) run(n int) (time.Duration, error) {
	var total time.Duration
	for range n {
		if err := l.freeLast(); err != nil {
			return 0, err
		}
		t, err := l.commit(l.env, l.view)
		if err != nil {
			return 0, err
		}
		l.last = t
		total += t.cost()
	}
	return total, nil
}

func (l *commitLoop) freeLast() error {
	if l.last == nil {
		return nil
	}
	err := l.last.free()
	l.last = nil
	return err
}

func (l *commitLoop) verify(int) error {
	got, err := l.last.measures()
	if err != nil {
		return err
	}
	return layout.VerifyMeasures(l.view.Element, got, l.want)
}
