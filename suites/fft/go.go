package fft

import (
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/fft"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

func goAdapter() bench.Adapter { return bench.Adapter{Impl: impl.Go, Prepare: prepare(bindGo)} }

func bindGo(_ *bench.Env, _ bench.Case, j *job) (bench.Kernel, error) {
	switch {
	case !j.Real && j.single():
		return goKernel(j, fft.NewPlan[complex64])
	case !j.Real:
		return goKernel(j, fft.NewPlan[complex128])
	case j.Inverse && j.single():
		return goKernel(j, fft.NewRealPlan[complex64, float32])
	case j.Inverse:
		return goKernel(j, fft.NewRealPlan[complex128, float64])
	case j.single():
		return goKernel(j, fft.NewRealPlan[float32, complex64])
	}
	return goKernel(j, fft.NewRealPlan[float64, complex128])
}

func goKernel[In, Out fft.Element](j *job, newPlan func(fft.Spec) (*fft.Plan[In, Out], error)) (bench.Kernel, error) {
	start := time.Now()
	plan, err := newPlan(j.Spec)
	planning := time.Since(start)
	if err != nil {
		return bench.Kernel{}, err
	}
	in := make([][]In, len(j.in))
	out := make([][]Out, len(j.out))
	for slot := range in {
		in[slot] = cast.Slice[In](j.in[slot])
		out[slot] = cast.Slice[Out](j.out[slot])
	}
	// The shortest transforms take a few nanoseconds, so this loop does without the
	// call and the division that bench.Loop would add.
	return bench.Kernel{Plan: planning, Run: func(n int) (time.Duration, error) {
		start := time.Now()
		slot := 0
		for range n {
			plan.Execute(out[slot], in[slot])
			slot++
			if slot == len(in) {
				slot = 0
			}
		}
		return time.Since(start), nil
	}}, nil
}
