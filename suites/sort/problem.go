package sort

import (
	"fmt"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/array"
)

// A list is keys and, in a sort of pairs, their values.
type list[K array.Key] struct {
	keys   []K
	values []uint32 // nil for keys alone
}

// A problem is this rank's part of a case: one input for each slot, and the
// copy of it that is sorted. An input of over mostSaved keys is not kept, but made
// again for each reset, which leaves the memory to the sort's own buffers.
type problem[K array.Key] struct {
	group        bench.Group
	inputs, work []list[K]
	generate     func(slot int, into list[K])
	fingerprints []uint64 // of the inputs
}

const mostSaved = 1 << 22

func newProblem[K array.Key](env *bench.Env, c bench.Case) *problem[K] {
	n := c.Int("n")
	lo, hi := array.Share(env.Group, n)
	alloc := func(name string) list[K] {
		l := list[K]{keys: bench.Alloc[K](env, name+"keys", hi-lo)}
		if c.Get("op") == "pairs" {
			l.values = bench.Alloc[uint32](env, name+"values", hi-lo)
		}
		return l
	}
	p := &problem[K]{group: env.Group, generate: func(slot int, into list[K]) {
		array.Generate(into.keys, lo, keysOf[K](c.Get("dist"), env.Stream(fmt.Sprint("keys ", slot)), n))
		array.Generate(into.values, lo, valueAt)
	}}
	for slot := range array.Slots(env, c, n) {
		input := alloc("")
		if p.work = append(p.work, input); n <= mostSaved {
			input = alloc("the saved ")
			p.inputs = append(p.inputs, input)
		}
		p.generate(slot, input)
		p.fingerprints = append(p.fingerprints, fingerprint(input))
	}
	return p
}

// trial returns the trial of a kernel whose iteration i sorts p.work[i] in place.
func (p *problem[K]) trial(kernel bench.Kernel) *bench.Trial {
	var outputs []bench.Output
	for _, work := range p.work {
		outputs = append(outputs, bench.Updated(work.keys), bench.Updated(work.values))
	}
	return &bench.Trial{
		Kernel:  kernel,
		Outputs: outputs,
		Slots:   len(p.work),
		Reset: func() {
			for slot, work := range p.work {
				if p.inputs == nil {
					p.generate(slot, work)
					continue
				}
				bench.Copy(work.keys, p.inputs[slot].keys)
				bench.Copy(work.values, p.inputs[slot].values)
			}
		},
		Verify: func(n int) error {
			return array.VerifySlots(n, func(slot int) error { return p.verify(slot, p.work[slot]) })
		},
	}
}

// inGo returns the trial of Go functions.
func inGo[K array.Key](env *bench.Env, c bench.Case, keys func([]K), pairs func([]K, []uint32)) (*bench.Trial, error) {
	p := newProblem[K](env, c)
	if c.Get("op") == "pairs" {
		return p.trial(bench.Loop(func(i int) { pairs(p.work[i].keys, p.work[i].values) })), nil
	}
	return p.trial(bench.Loop(func(i int) { keys(p.work[i].keys) })), nil
}
