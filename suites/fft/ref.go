package fft

import (
	"math/rand/v2"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

func refAdapter() bench.Adapter {
	return bench.Adapter{
		Impl: impl.Ref,
		// The reference judges the other cases itself. These hold it to the probes
		// and to the example, with which it shares no arithmetic.
		Cases: bench.Cases{Checked: func(bench.Preset, *bench.Implementation, bench.Machine, *rand.Rand) []bench.Sweep {
			return []bench.Sweep{sawtoothCase, "type=c128,f64/n=8192,4099,2x2310/dir=forward,inverse", "type=c64,f32/n=1,6,3x4x5/place=out,in/batch=2"}
		}},
		Slow:    func(c bench.Case) bool { return c.Int("batch")*points(c.Shape("n")) > 1024 },
		Prepare: prepare(bindRef),
	}
}

func bindRef(_ *bench.Env, _ bench.Case, j *job) (bench.Kernel, error) {
	in, out := j.arrays()
	sizes := j.sizes()
	return bench.Loop(func(i int) {
		result := j.expected(in.over(j.in[i%len(j.in)]))
		out.over(j.out[i%len(j.out)]).fill(func(values []complex128, at index) { copy(values, result[at.flat(sizes):]) })
	}), nil
}
