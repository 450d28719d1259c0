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
	Slow: func(c bench.Case) bool {
		p := parse(c)
		return p.terms() > mostOracleTerms
	},
	Cases: bench.Cases{Checked: checkedOnRef},
	Prepare: func(env *bench.Env, c bench.Case) (*bench.Trial, error) {
		p := newProblem(env, parse(c))
		return p.trial(bench.Loop(func(iteration int) {
			for t := range p.count {
				p.computeByOracle(t, p.result(iteration).from(t))
			}
		})), nil
	},
}

// mostOracleTerms limits the products that the presets give to the oracle.
const mostOracleTerms = 1 << 12

// checkedOnRef checks the oracle against the projections and the examples.
func checkedOnRef(_ bench.Preset, _ *bench.Implementation, _ bench.Machine, r *rand.Rand) []bench.Sweep {
	return append(randomSweeps(r, 200, mostOracleTerms), exampleSweeps...)
}

// computeByOracle computes product t in c.
func (p *problem) computeByOracle(t int, c matrix) {
	g := reference.Gemm{K: p.k, Alpha: p.alpha, Beta: p.beta, A: p.a.from(t).reader(), B: p.b.from(t).reader(), C: c.reader()}
	for j := range p.n {
		for i := range p.m {
			c.set(i, j, g.At(i, j))
		}
	}
}
