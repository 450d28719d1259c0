package vector

import (
	"fmt"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/suites/internal/array"
)

// Operands are the arguments of one call. Those that its operation lacks are nil.
type Operands[T array.Key] struct {
	N           int
	In, Factor  []T
	Index       []uint32
	Value, Step T

	// Out is the output. For foreach it starts as a copy of In.
	Out []T
	// Position has one element, for the length that unique gives, or the index
	// that a search does: N if it finds nothing.
	Position []int64
	// Total has one element, for the sum that counting and innerproduct give.
	Total []T
}

// A problem is a case's operands for each slot, and what the oracle makes of them.
type problem[T array.Key] struct {
	c           bench.Case
	slots, want []Operands[T]
	// consumes is set if a slot serves one iteration between resets.
	consumes bool
	rove     func() int // nil unless the answer of a search moves
}

func newProblem[T array.Key](env *bench.Env, c bench.Case) *problem[T] {
	// foreach overwrites its input, and the branches of unique depend on it.
	p := &problem[T]{c: c, consumes: has(c, inPlace) || c.Get("op") == "unique"}
	slots := 1
	if p.consumes {
		slots = array.Slots(env, c, c.Int("n"))
	}
	for slot := range slots {
		x := inputs[T](env, c, slot)
		p.slots, p.want = append(p.slots, x.withOutputs(env, c)), append(p.want, x.withOutputs(env, c))
		p.want[slot].reset(c)
		oracle(c.Get("op"), p.want[slot], 1<<16)()
	}
	if c.Get("at") == "roving" && !env.Timed {
		p.rove = array.Rove(env.Stream("place"), cast.Bytes(p.slots[0].In), array.Bits[T]()/8, c.Int("n")-1)
	}
	return p
}

func inputs[T array.Key](env *bench.Env, c bench.Case, slot int) Operands[T] {
	x, op := Operands[T]{N: c.Int("n")}, c.Get("op")
	stream := func(name string) bench.Stream { return env.Stream(fmt.Sprint(name, " ", slot)) }
	x.Value, x.Step = scalars[T](op, stream("value"))
	if has(c, reads) {
		x.In = bench.Alloc[T](env, "in", x.N)
		array.Generate(x.In, 0, elements[T](c, stream("in"), false))
		if has(c, searches) {
			plant(c, stream("place"), x.In, x.Value)
		}
		if c.Get("at") != "roving" {
			bench.Freeze(env, "in", x.In)
		}
	}
	if has(c, factor) {
		x.Factor = bench.Alloc[T](env, "the second factor", x.N)
		array.Generate(x.Factor, 0, elements[T](c, stream("factor"), true))
		bench.Freeze(env, "the second factor", x.Factor)
	}
	if has(c, indices) {
		x.Index = bench.Alloc[uint32](env, "the indices", x.N)
		array.Generate(x.Index, 0, places(op, stream("indices"), x.N))
		bench.Freeze(env, "the indices", x.Index)
	}
	return x
}

func (x Operands[T]) withOutputs(env *bench.Env, c bench.Case) Operands[T] {
	if has(c, writes) {
		x.Out = bench.Alloc[T](env, "out", x.N)
	}
	if has(c, position) {
		x.Position = bench.Alloc[int64](env, "the result", 1)
	}
	if has(c, total) {
		x.Total = bench.Alloc[T](env, "the result", 1)
	}
	return x
}

// reset restores the output that a call reads, or that it leaves in part unwritten.
func (x Operands[T]) reset(c bench.Case) {
	if has(c, inPlace) {
		bench.Copy(x.Out, x.In)
	} else if c.Get("op") == "unique" {
		bench.Poison(x.Out)
	}
}

// outputs returns those of a call whose right result is want.
func (x Operands[T]) outputs(c bench.Case, want Operands[T]) []bench.Output {
	written := len(x.Out)
	if has(c, inPlace) {
		written = 0
	} else if c.Get("op") == "unique" {
		written = int(want.Position[0])
	}
	return []bench.Output{bench.Written(x.Out[:written]), bench.Updated(x.Out[written:]), bench.Written(x.Position), bench.Written(x.Total)}
}

// trial returns the trial of a kernel that cycles through the slots.
func (p *problem[T]) trial(kernel bench.Kernel) *bench.Trial {
	t := &bench.Trial{Kernel: kernel, Verify: p.verify, Reset: func() {
		for _, x := range p.slots {
			x.reset(p.c)
		}
		if p.rove != nil {
			p.want[0].Position[0] = int64(p.rove())
		}
	}}
	for slot, x := range p.slots {
		t.Outputs = append(t.Outputs, x.outputs(p.c, p.want[slot])...)
	}
	if p.consumes {
		t.Slots = len(p.slots)
	}
	return t
}

// A binder returns the call of an operation on some operands.
type binder[T array.Key] func(op string, threads int, x Operands[T]) func()

// inGo returns the Prepare of Go code.
func inGo[T array.Key](bind binder[T]) array.Prepare {
	return func(env *bench.Env, c bench.Case) (*bench.Trial, error) {
		p := newProblem[T](env, c)
		calls := make([]func(), len(p.slots))
		for i, x := range p.slots {
			calls[i] = bind(c.Get("op"), env.Threads, x)
		}
		if p.consumes {
			return p.trial(bench.Loop(func(i int) { calls[i]() })), nil
		}
		return p.trial(bench.Loop(func(int) { calls[0]() })), nil
	}
}
