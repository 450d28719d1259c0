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
	// Position has one element. It takes the length of unique's result, or the index
	// of a search's match, which is N if there is none.
	Position []int64
	// Total has one element, for the sum that counting and innerproduct give.
	Total []T
}

// A problem is a case's operands for each slot, and the oracle's results on them.
type problem[T array.Key] struct {
	params
	env *bench.Env
	// slots and want share their inputs. The outputs of want are the oracle's.
	slots, want []Operands[T]
	winner      *array.MovingWinner // nil unless the answer of a search moves
}

// oracleGrain is the least number of elements for each CPU that computes the right result.
const oracleGrain = 1 << 16

func newProblem[T array.Key](env *bench.Env, c bench.Case) *problem[T] {
	p := &problem[T]{params: parse(c), env: env}
	slots := 1
	if p.needsSlots() {
		slots = array.Slots(env, c, p.n)
	}
	for slot := range slots {
		inputs := p.newInputs(slot)
		p.slots = append(p.slots, p.withOutputs(inputs))
		want := p.withOutputs(inputs)
		p.resetOutput(want)
		oracle(p.op, want, oracleGrain)()
		p.want = append(p.want, want)
	}
	if p.at == moving && !env.Timed {
		p.winner = array.NewMovingWinner(env.Stream("place"), cast.Bytes(p.slots[0].In), cast.Size[T](), p.n-1)
	}
	return p
}

// needsSlots reports whether each iteration between two resets needs operands of its own.
// The operation foreach overwrites its input, and a predictor would learn the branches of unique.
func (p params) needsSlots() bool { return p.has.inPlace || p.op == opUnique }

func streamOfSlot(env *bench.Env, name string, slot int) bench.Stream {
	return env.Stream(fmt.Sprint(name, " ", slot))
}

// newInputs returns the operands of a slot, without outputs.
func (p *problem[T]) newInputs(slot int) Operands[T] {
	stream := func(name string) bench.Stream { return streamOfSlot(p.env, name, slot) }
	x := Operands[T]{N: p.n}
	x.Value, x.Step = scalars[T](p.params, stream("value"))
	if p.has.in {
		x.In = bench.Alloc[T](p.env, "in", p.n)
		if p.dist == uniform && p.op != opUnique {
			array.GenerateUniform(x.In, 0, stream("in"))
		} else {
			array.Generate(x.In, 0, inputElements[T](p.params, stream("in")))
		}
		if p.has.search {
			plantAnswer(p.params, stream("place"), x.In, x.Value)
		}
		if p.at != moving {
			bench.Freeze(p.env, "in", x.In)
		}
	}
	if p.has.factor {
		x.Factor = bench.Alloc[T](p.env, "the second factor", p.n)
		array.Generate(x.Factor, 0, factorElements[T](p.params, stream("factor")))
		bench.Freeze(p.env, "the second factor", x.Factor)
	}
	if p.has.index {
		x.Index = bench.Alloc[uint32](p.env, "the indices", p.n)
		array.Generate(x.Index, 0, indices(p.params, stream("indices")))
		bench.Freeze(p.env, "the indices", x.Index)
	}
	return x
}

// withOutputs returns the operands with new buffers for the outputs.
func (p *problem[T]) withOutputs(x Operands[T]) Operands[T] {
	if p.has.out {
		x.Out = bench.Alloc[T](p.env, "out", p.n)
	}
	if p.has.position {
		x.Position = bench.Alloc[int64](p.env, "the result", 1)
	}
	if p.has.total {
		x.Total = bench.Alloc[T](p.env, "the result", 1)
	}
	return x
}

// resetOutput restores an output that the call reads, or that it leaves in part unwritten.
func (p *problem[T]) resetOutput(x Operands[T]) {
	if p.has.inPlace {
		bench.Copy(x.Out, x.In)
	} else if p.op == opUnique {
		bench.Poison(x.Out)
	}
}

func (p *problem[T]) reset() {
	for _, x := range p.slots {
		p.resetOutput(x)
	}
	if p.winner != nil {
		p.want[0].Position[0] = int64(p.winner.Move())
	}
}

// outputs describes the outputs of a slot to the harness.
func (p *problem[T]) outputs(slot int) []bench.Output {
	x := p.slots[slot]
	written := len(x.Out)
	if p.has.inPlace {
		written = 0
	} else if p.op == opUnique {
		written = int(p.want[slot].Position[0])
	}
	return []bench.Output{bench.Written(x.Out[:written]), bench.Updated(x.Out[written:]), bench.Written(x.Position), bench.Written(x.Total)}
}

// trial returns the trial of a kernel that cycles through the slots.
func (p *problem[T]) trial(kernel bench.Kernel) *bench.Trial {
	t := &bench.Trial{Kernel: kernel, Verify: p.verify, Reset: p.reset}
	for slot := range p.slots {
		t.Outputs = append(t.Outputs, p.outputs(slot)...)
	}
	if p.needsSlots() {
		t.Slots = len(p.slots)
	}
	return t
}

// A binder returns the call of an operation on some operands.
type binder[T array.Key] func(op operation, threads int, x Operands[T]) func()

// inGo returns the Prepare of an implementation in Go.
func inGo[T array.Key](bind binder[T]) array.Prepare {
	return func(env *bench.Env, c bench.Case) (*bench.Trial, error) {
		p := newProblem[T](env, c)
		calls := make([]func(), len(p.slots))
		for i, x := range p.slots {
			calls[i] = bind(p.op, env.Threads, x)
		}
		if p.needsSlots() {
			return p.trial(bench.Loop(func(i int) { calls[i]() })), nil
		}
		return p.trial(bench.Loop(func(int) { calls[0]() })), nil
	}
}
