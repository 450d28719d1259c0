package fft

import (
	"errors"
	"fmt"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/fft"
	"github.com/hpcbench/hpcbench/internal/cast"
	arrays "github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/element"
)

// Complex returns the adapter, for cli.Main, of a complex transform in one
// dimension. The function plan returns the transform of length n, and is timed apart.
// The transform scales nothing and leaves in unchanged. It is never called in place.
func Complex[C fft.Complex](impl *bench.Implementation, plan func(n int, inverse bool) func(out, in []C)) bench.Adapter {
	return custom(impl, element.Of[C](), func(j *job) bench.Kernel {
		start := time.Now()
		transform := plan(j.Shape[0], j.Inverse)
		return customKernel(j, transform, time.Since(start))
	})
}

// Real is [Complex] for the transforms from n real values to n/2+1 bins, and
// back. The inverse may overwrite its input.
//
// It panics if F and C differ in precision.
func Real[F fft.Float, C fft.Complex](impl *bench.Implementation, plan func(n int) (forward func(out []C, in []F), inverse func(out []F, in []C))) bench.Adapter {
	if element.Of[C]().Number() != element.Of[F]().Number() {
		panic(fmt.Sprintf("fft: %T and %T differ in precision", F(0), C(0)))
	}
	return custom(impl, element.Of[F](), func(j *job) bench.Kernel {
		start := time.Now()
		fromReal, toReal := plan(j.Shape[0])
		if j.Inverse {
			return customKernel(j, toReal, time.Since(start))
		}
		return customKernel(j, fromReal, time.Since(start))
	})
}

func custom(impl *bench.Implementation, t element.Type, bind func(*job) bench.Kernel) bench.Adapter {
	return bench.Adapter{
		Suite: Suite.Name,
		Impl:  impl,
		Cases: arrays.Narrowed(Suite.Cases, "type="+t.String()),
		Supports: func(c bench.Case) error {
			p := parse(c)
			hasGaps := p.stride.larger() > 1 || p.pad.larger() > 0 || p.gap.larger() > 0
			if len(p.shape) > 1 || p.batch > 1 || hasGaps || p.place == inPlace {
				return errors.New(impl.Name + " does one transform in one dimension, out of place and without gaps")
			}
			if p.callers > 1 || p.differ != inLength {
				return errors.New(impl.Name + " has one caller, and plans that differ only in length and direction")
			}
			return arrays.Only(c, "type", t.String())
		},
		Prepare: prepare(func(_ *bench.Env, _ bench.Case, j *job) (bench.Kernel, error) { return bind(j), nil }),
	}
}

func customKernel[In, Out fft.Element](j *job, transform func(out []Out, in []In), planning time.Duration) bench.Kernel {
	kernel := bench.Loop(func(i int) {
		slot := i % len(j.in)
		transform(cast.Slice[Out](j.out[slot]), cast.Slice[In](j.in[slot]))
	})
	kernel.Plan = planning
	return kernel
}
