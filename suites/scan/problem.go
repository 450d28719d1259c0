package scan

import (
	"math"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/array"
)

// A problem is this rank's part of a case.
type problem struct {
	params
	operands array.Operands
	// outs has one buffer or, for a scan in place, one for each slot.
	outs     [][]byte
	verifier array.Verifier
}

func newProblem(env *bench.Env, c bench.Case) *problem {
	p := &problem{params: parse(c)}
	p.operands = p.Operands(env)
	length := len(p.operands.In) / p.Op.Size
	switch p.kind {
	case exclusive:
		p.operands.First = p.Op.Alloc(env, "first", 1)
		p.Op.Fill(p.operands.First, p.Input(env), -1)
	case segmented:
		p.operands.Heads = newHeads(env, p.operands.Lo, length, p.segment)
	}
	slots := 1
	if p.place == inPlace {
		slots = array.Slots(env, c, p.N)
	}
	for range slots {
		p.outs = append(p.outs, p.Op.Alloc(env, "out", length))
	}
	p.verifier = p.Op.NewVerifier(env.Group, p.operands)
	return p
}

// newHeads returns the head flags of n elements from index lo on. Each is set with
// a probability of one over the mean length of a segment.
func newHeads(env *bench.Env, lo, n, segment int) []uint8 {
	heads := bench.Alloc[uint8](env, "heads", n)
	s := env.Stream("heads")
	array.Generate(heads, lo, func(i int) uint8 { return headAt(s, segment, i) })
	bench.Freeze(env, "heads", heads)
	return heads
}

func headAt(s bench.Stream, segment, i int) uint8 {
	if s.At(i) <= math.MaxUint64/uint64(segment) {
		return 1
	}
	return 0
}

// slot returns the output and the operands of a slot.
func (p *problem) slot(i int) ([]byte, array.Operands) {
	x := p.operands
	if p.place == inPlace {
		x.In = p.outs[i]
	}
	return p.outs[i], x
}

func (p *problem) verify(iterations int) error {
	return array.VerifySlots(min(iterations, len(p.outs)), func(slot int) error { return p.verifier.Scan(p.outs[slot]) })
}

// trial returns the trial of a kernel that cycles through the slots.
func (p *problem) trial(kernel bench.Kernel) *bench.Trial {
	t := &bench.Trial{Kernel: kernel, Verify: p.verify}
	if p.place == outOfPlace {
		t.Outputs = []bench.Output{p.Op.Written(p.outs[0])}
		return t
	}
	t.Slots = len(p.outs)
	t.Reset = func() {
		for _, out := range p.outs {
			bench.Copy(out, p.operands.In)
		}
	}
	for _, out := range p.outs {
		t.Outputs = append(t.Outputs, bench.Updated(out))
	}
	return t
}

// A binder returns the call of a Go function on the buffers of one slot.
type binder func(out []byte, x array.Operands) func()

// goTrial returns the trial of a Go function.
func (p *problem) goTrial(bind binder) *bench.Trial {
	scans := make([]func(), len(p.outs))
	for i := range scans {
		scans[i] = bind(p.slot(i))
	}
	if p.place == inPlace {
		return p.trial(bench.Loop(func(i int) { scans[i]() }))
	}
	return p.trial(bench.Loop(func(int) { scans[0]() }))
}
