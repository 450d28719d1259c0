package scan

import (
	"github.com/hpcbench/hpcbench/algos/thrust"
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/shim"
)

var thrustAdapters = shim.Suite{
	Family:    thrust.Scan,
	Cases:     presets,
	Threaded:  "op=sum/type=u32/n=70001/" + allKinds,
	Prepare:   onThrust,
	Reproduce: reproduceOnThrust,
}.Adapters()

func onThrust(env *bench.Env, c bench.Case) (*bench.Trial, error) {
	p := newProblem(env, c)
	slots := make([]shim.Buffers, len(p.outs))
	for i := range slots {
		out, x := p.slot(i)
		slots[i] = shim.Buffers{Out: out, In: x.In, In2: x.Heads, Scalars: x.First}
	}
	kernel, err := shim.Kernel(env, c, thrust.Scan, string(p.kind), slots...)
	return p.trial(kernel), err
}
