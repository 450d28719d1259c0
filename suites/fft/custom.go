package fft

import (
	"errors"
	"fmt"
	"time"
	"unsafe"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/fft"
	"github.com/hpcbench/hpcbench/internal/cast"
	arrays "github.com/hpcbench/hpcbench/suites/internal/array"
)

// Complex returns the adapter, for cli.Main, of a complex transform in one
// dimension. plan is timed apart, and returns the transform of length n, which
// scales nothing and leaves in unchanged. out is never in.
func Complex[C fft.Complex](impl *bench.Implementation, plan func(n int, inverse bool) func(out, in []C)) bench.Adapter {
	return custom(impl, fmt.Sprint("c", 8*unsafe.Sizeof(C(0))), func(j *job) bench.Kernel {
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
	if unsafe.Sizeof(C(0)) != 2*unsafe.Sizeof(F(0)) {
		panic(fmt.Sprintf("fft: %T and %T differ in precision", F(0), C(0)))
	}
	return custom(impl, fmt.Sprint("f", 8*unsafe.Sizeof(F(0))), func(j *job) bench.Kernel {
		start := time.Now()
		forward, inverse := plan(j.Shape[0])
		if j.Inverse {
			return customKernel(j, inverse, time.Since(start))
		}
		return customKernel(j, forward, time.Since(start))
	})
}

func custom(impl *bench.Implementation, typ string, bind func(*job) bench.Kernel) bench.Adapter {
	return bench.Adapter{
		Suite: Suite.Name,
		Impl:  impl,
		Cases: arrays.Narrowed(Suite.Cases, "type="+typ),
		Supports: func(c bench.Case) error {
			if len(c.Shape("n")) > 1 || c.Int("batch") > 1 || larger(c, "stride") > 1 || larger(c, "pad")+larger(c, "gap") > 0 || c.Get("place") == "in" {
				return errors.New(impl.Name + " does one transform in one dimension, out of place and without gaps")
			}
			if c.Int("callers") > 1 || c.Get("differ") != "length" {
				return errors.New(impl.Name + " has one caller, and plans that differ only in length and direction")
			}
			return arrays.Only(c, "type", typ)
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
