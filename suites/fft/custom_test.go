package fft

import (
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/fft"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
)

func customSubject(adapter bench.Adapter) benchtest.Subject {
	return benchtest.Subject{Suite: Suite, Adapter: adapter}
}

func executor[In, Out fft.Element](plan *fft.Plan[In, Out], err error) func([]Out, []In) {
	if err != nil {
		panic(err)
	}
	return plan.Execute
}

func planComplex(n int, inverse bool) func(out, in []complex64) {
	return executor(fft.NewPlan[complex64](fft.Spec{Shape: []int{n}, Inverse: inverse}))
}

func planReal(n int) (func([]complex128, []float64), func([]float64, []complex128)) {
	spec := fft.Spec{Shape: []int{n}}
	return executor(fft.NewRealPlan[float64, complex128](spec)), executor(fft.NewRealPlan[complex128, float64](spec))
}

func TestCustomTransformsPass(t *testing.T) {
	mine := &bench.Implementation{Name: "mine"}
	for _, adapter := range []bench.Adapter{Complex(mine, planComplex), Real(mine, planReal)} {
		s := customSubject(adapter)
		s.Passes(t, s.Checked(bench.Quick)...)
		s.Passes(t, s.Timed(bench.Quick)...)
		s.Passes(t, allTypes+"/n=4/plans=30/repeat=2")
	}
}

func TestCustomTransformsAreJudged(t *testing.T) {
	mine := &bench.Implementation{Name: "mine"}
	customSubject(Complex(mine, func(n int, _ bool) func(out, in []complex64) { return planComplex(n, false) })).Caught(t)
	customSubject(Real(mine, func(n int) (func([]complex128, []float64), func([]float64, []complex128)) {
		forward, inverse := planReal(n)
		return forward, func(out []float64, in []complex128) {
			inverse(out, in)
			out[n-1] /= float64(n)
		}
	})).Caught(t)
}

func TestCustomRealNeedsOnePrecision(t *testing.T) {
	defer func() {
		if got, want := recover(), "fft: float32 and complex128 differ in precision"; got != want {
			t.Errorf("panic %v, want %s", got, want)
		}
	}()
	Real[float32, complex128](nil, nil)
}
