package fft

import (
	"math/rand/v2"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

func refAdapter() bench.Adapter {
	return bench.Adapter{Impl: impl.Ref, Cases: bench.Cases{Checked: refChecked}, Slow: refIsSlow, Prepare: prepare(bindRef)}
}

// refChecked checks the reference against the probes and the example, with which it
// shares no arithmetic. In most other cases it would only be compared with itself.
func refChecked(bench.Preset, *bench.Implementation, bench.Machine, *rand.Rand) []bench.Sweep {
	return []bench.Sweep{
		sawtoothCase,
		"type=c128,f64/n=8192,4099,2x2310/dir=forward,inverse",
		"type=c64,f32/n=1,6,3x4x5/place=out,in/batch=2",
	}
}

func refIsSlow(c bench.Case) bool {
	p := parse(c)
	return p.batch*points(p.shape) > 1024
}

func bindRef(_ *bench.Env, _ bench.Case, j *job) (bench.Kernel, error) {
	in, out := j.arrays()
	sizes := j.sizes()
	return bench.Loop(func(i int) {
		slot := i % len(j.in)
		result := j.expected(in.over(j.in[slot]))
		out.over(j.out[slot]).fill(func(values []complex128, at index) { copy(values, result[at.flat(sizes):]) })
	}), nil
}
