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

// A problem is this rank's part of a case. Each slot has an input of its own.
type problem[K array.Key] struct {
	params
	env          *bench.Env
	lo           int       // the index of this rank's first key in the whole input
	work         []list[K] // what each slot's call sorts
	saved        []list[K] // each slot's input, or nil if the rank has over mostSaved keys
	fingerprints []uint64  // of each slot's input
}

// mostSaved is the most keys of which a rank keeps a copy. A larger input is made again for
// each reset, which leaves the memory to the sort's own buffers.
const mostSaved = 1 << 22

func newProblem[K array.Key](env *bench.Env, c bench.Case) *problem[K] {
	p := &problem[K]{params: parse(c), env: env}
	lo, hi := array.Share(env.Group, p.n)
	p.lo = lo
	for slot := range array.Slots(env, c, p.n) {
		input := p.alloc("", hi-lo)
		p.work = append(p.work, input)
		if hi-lo <= mostSaved {
			input = p.alloc("the saved ", hi-lo)
			p.saved = append(p.saved, input)
		}
		p.generate(slot, input)
		p.fingerprints = append(p.fingerprints, input.fingerprint())
	}
	return p
}

// alloc returns a list of n elements. The prefix starts the names of its buffers.
func (p *problem[K]) alloc(prefix string, n int) list[K] {
	l := list[K]{keys: bench.Alloc[K](p.env, prefix+"keys", n)}
	if p.op == opPairs {
		l.values = bench.Alloc[uint32](p.env, prefix+"values", n)
	}
	return l
}

// generate fills a list with this rank's part of a slot's input.
func (p *problem[K]) generate(slot int, into list[K]) {
	stream := p.env.Stream(fmt.Sprint("keys ", slot))
	if p.pattern == uniform {
		array.GenerateUniform(into.keys, p.lo, stream)
	} else {
		array.Generate(into.keys, p.lo, keysOf[K](p.pattern, stream, p.n))
	}
	array.Generate(into.values, p.lo, valueAt)
}

// reset puts each slot's input in its work list.
func (p *problem[K]) reset() {
	for slot, work := range p.work {
		if p.saved == nil {
			p.generate(slot, work)
			continue
		}
		bench.Copy(work.keys, p.saved[slot].keys)
		bench.Copy(work.values, p.saved[slot].values)
	}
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
		Reset:   p.reset,
		Verify: func(n int) error {
			return array.VerifySlots(n, func(slot int) error { return p.verify(slot, p.work[slot]) })
		},
	}
}

// goTrial returns the trial of Go functions. Only the function that the case's op names is called.
func (p *problem[K]) goTrial(sortKeys func([]K), sortPairs func([]K, []uint32)) *bench.Trial {
	if p.op == opPairs {
		return p.trial(bench.Loop(func(i int) { sortPairs(p.work[i].keys, p.work[i].values) }))
	}
	return p.trial(bench.Loop(func(i int) { sortKeys(p.work[i].keys) }))
}
