package scan

import (
	"math"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/array"
)

// A problem is this rank's part of a case.
type problem struct {
	op      *array.Operator
	n       int // elements on this rank
	inPlace bool
	x       array.Operands
	// outs has one buffer or, in place, one for each slot.
	outs  [][]byte
	judge array.Judge
}

func newProblem(env *bench.Env, c bench.Case) *problem {
	p := &problem{op: array.OperatorOf(c), inPlace: c.Get("place") == "in"}
	p.x = p.op.Operands(env, c)
	p.n = len(p.x.In) / p.op.Size
	switch c.Get("kind") {
	case "exclusive":
		p.x.First = p.op.Alloc(env, "first", 1)
		p.op.Fill(p.x.First, array.InputOf(env, c), -1)
	case "segmented":
		p.x.Heads = bench.Alloc[uint8](env, "heads", p.n)
		s, threshold := env.Stream("heads"), math.MaxUint64/uint64(c.Int("segment"))
		array.Generate(p.x.Heads, p.x.Lo, func(i int) uint8 {
			if s.At(i) <= threshold {
				return 1
			}
			return 0
		})
		bench.Freeze(env, "heads", p.x.Heads)
	}
	p.outs = make([][]byte, 1)
	if p.inPlace {
		p.outs = make([][]byte, array.Slots(env, c, c.Int("n")))
	}
	for i := range p.outs {
		p.outs[i] = p.op.Alloc(env, "out", p.n)
	}
	p.judge = p.op.Judge(env.Group, p.x)
	return p
}

// slot returns the output and the operands of a slot.
func (p *problem) slot(i int) ([]byte, array.Operands) {
	x := p.x
	if p.inPlace {
		x.In = p.outs[i]
	}
	return p.outs[i], x
}

// trial returns the trial of a kernel that cycles through the slots.
func (p *problem) trial(kernel bench.Kernel) *bench.Trial {
	t := &bench.Trial{Kernel: kernel}
	if p.inPlace {
		t.Slots = len(p.outs)
		t.Reset = func() {
			for _, out := range p.outs {
				bench.Copy(out, p.x.In)
			}
		}
		for _, out := range p.outs {
			t.Outputs = append(t.Outputs, bench.Updated(out))
		}
	} else {
		t.Outputs = []bench.Output{p.op.Written(p.outs[0])}
	}
	t.Verify = func(n int) error {
		return array.VerifySlots(min(n, len(p.outs)), func(slot int) error { return p.judge.Scan(p.outs[slot]) })
	}
	return t
}

// inGo returns the trial of the Go function that bind gives for each slot.
func (p *problem) inGo(bind func(out []byte, x array.Operands) func()) *bench.Trial {
	scans := make([]func(), len(p.outs))
	for i := range scans {
		scans[i] = bind(p.slot(i))
	}
	if p.inPlace {
		return p.trial(bench.Loop(func(i int) { scans[i]() }))
	}
	return p.trial(bench.Loop(func(int) { scans[0]() }))
}
