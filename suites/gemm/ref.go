package gemm

import (
	"math/rand/v2"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/reference"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

var refAdapter = bench.Adapter{
	Impl:     impl.Ref,
	Supports: onHost,
	Slow:     func(c bench.Case) bool { return terms(c) > 1<<12 },
	// The projections and the examples are what check the oracle.
	Cases: bench.Cases{Checked: func(_ bench.Preset, _ *bench.Implementation, _ bench.Machine, r *rand.Rand) []bench.Sweep {
		return append(randomSweeps(r, 200, 1<<12), exampleSweeps...)
	}},
	Prepare: func(env *bench.Env, c bench.Case) (*bench.Trial, error) {
		p := newProblem(env, c)
		return p.trial(bench.Loop(func(iteration int) {
			for t := range p.count {
				p.byOracle(t, p.results[iteration%len(p.results)].from(t))
			}
		})), nil
	},
}

// byOracle computes product t in c.
func (p *problem) byOracle(t int, c matrix) {
	g := reference.Gemm{K: p.spec.K, Alpha: p.alpha, Beta: p.beta, A: p.a.from(t).reader(), B: p.b.from(t).reader(), C: c.reader()}
	parts := make([]float64, 2)
	for j := range p.spec.N {
		for i := range p.spec.M {
			z := g.At(i, j)
			parts[0], parts[1] = real(z), imag(z)
			c.write(c.memory[c.Index(i, j)*c.size():], parts[:c.parts])
		}
	}
}
