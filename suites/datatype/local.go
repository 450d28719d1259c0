package datatype

import (
	"errors"
	"fmt"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/reference"
)

// A committed type is a view as one implementation holds it. Its memory is laid
// out as [view.bounds] says.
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
type committer func(*bench.Env, view) (committed, error)

// localAdapter returns the adapter of an implementation that sends no messages.
func localAdapter(impl *bench.Implementation, commit committer) bench.Adapter {
	return bench.Adapter{Impl: impl, Prepare: commit.prepare, Supports: func(c bench.Case) error {
		if !local(c) {
			return fmt.Errorf("method=%s needs impl=mpi", c.Get("method"))
		}
		return nil
	}}
}

// keep commits a view for as long as the trial lasts.
func (commit committer) keep(env *bench.Env, v view) (committed, error) {
	t, err := commit(env, v)
	if err == nil {
		env.Defer(t.free)
	}
	return t, err
}

func (commit committer) prepare(env *bench.Env, c bench.Case) (*bench.Trial, error) {
	v, err := layoutOf(c)
	if err != nil {
		return nil, err
	}
	// The case's own type comes amid the others, which are all verified with it.
	others := c.Int("alive") - 1
	before, err := commit.bystanders(env, 0, others/2)
	if err != nil {
		return nil, err
	}
	trial, err := commit.trial(env, v, c.Get("method"), exampleOf(c))
	if err != nil {
		return nil, err
	}
	after, err := commit.bystanders(env, others/2, others)
	if err != nil {
		return nil, err
	}
	verify := trial.Verify
	trial.Verify = func(n int) error { return errors.Join(verify(n), before(), after()) }
	return trial, nil
}

func (commit committer) trial(env *bench.Env, v view, method string, e example) (*bench.Trial, error) {
	if method == "commit" {
		return commit.committing(env, v, e), nil
	}
	t, err := commit.keep(env, v)
	if err != nil {
		return nil, err
	}
	from := newSource(env, v, e)
	var trial bench.Trial
	if method == "pack" {
		packed := bench.Alloc[byte](env, "the destination", v.size())
		trial.Kernel, err = t.pack(packed, from.memory)
		trial.Reset = func() { bench.Poison(packed) }
		trial.Verify = func(int) error { return from.verify(packed) }
	} else {
		to := newDestination(env, v, from.packed)
		trial.Kernel, err = t.unpack(to.memory, from.packed)
		trial.Reset = to.reset
		trial.Verify = func(int) error { return e.verify(to) }
	}
	trial.Plan = t.cost()
	return &trial, err
}

// committing times making a type, and judges the measures of the last.
func (commit committer) committing(env *bench.Env, v view, e example) *bench.Trial {
	want := reference.Measure(v.element)
	if e.measures != nil {
		want = *e.measures
	}
	var last committed
	free := func() (err error) {
		if last != nil {
			err, last = last.free(), nil
		}
		return err
	}
	env.Defer(free)
	run := func(n int) (total time.Duration, _ error) {
		for range n {
			err := free()
			if err == nil {
				last, err = commit(env, v)
			}
			if err != nil {
				return 0, err
			}
			total += last.cost()
		}
		return total, nil
	}
	return &bench.Trial{Kernel: bench.Kernel{Run: run}, Verify: func(int) error {
		got, err := last.measures()
		if err != nil {
			return err
		}
		return verifyMeasures(v.element, got, want)
	}}
}

// bystanders commits small types number lo to hi, no two alike, and returns the
// check that each still packs its own bytes.
func (commit committer) bystanders(env *bench.Env, lo, hi int) (func() error, error) {
	if lo == hi {
		return func() error { return nil }, nil
	}
	memory, packed := bench.Alloc[byte](env, "the other types' source", hi+1), bench.Alloc[byte](env, "the other types' destination", 2)
	randomize(memory, env.Stream("bystanders"))
	kernels := make([]bench.Kernel, hi-lo)
	for i := range kernels {
		t, err := commit.keep(env, view{datatype.Vector(2, 1, lo+i+1, datatype.Uint8), 1})
		if err == nil {
			kernels[i], err = t.pack(packed, memory)
		}
		if err != nil {
			return nil, err
		}
	}
	return func() error {
		for i, k := range kernels {
			bench.Poison(packed)
			if _, err := k.Run(1); err != nil {
				return err
			}
			if stride := lo + i + 1; packed[0] != memory[0] || packed[1] != memory[stride] {
				return bench.Wrongf("many types alive", "vector(2, 1, %d, u8) packs % x, want %02x %02x", stride, packed, memory[0], memory[stride])
			}
		}
		return nil
	}, nil
}
