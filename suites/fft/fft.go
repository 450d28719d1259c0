// Package fft measures discrete Fourier transforms of 1 to 3 dimensions:
//
//	X[k] = Σ x[j]·exp(∓2πi·jk/n), with + for the inverse, which is not scaled.
//
// A real type transforms real values to the first n/2+1 bins of the last
// dimension, or back.
//
// A case is parsed into params (params.go), which give a problem as libraries take
// it (problem.go). A trial (trial.go) fills the arrays with a signal, has an adapter
// bind them to a plan, and verifies the output (verify.go).
package fft

import (
	"math"

	"github.com/hpcbench/hpcbench/bench"
)

// Suite is the suite FFT.
var Suite = &bench.Suite{
	Name:  "FFT",
	Doc:   "complex and real Fourier transforms of any length, in 1 to 3 dimensions",
	Axes:  axes,
	Cases: bench.Cases{Timed: timed, Checked: checked},
	Adapters: []bench.Adapter{
		refAdapter(),
		goAdapter(),
		fftwAdapter(),
		mpiAdapter(),
		cufftAdapter(),
	},
	Validate: validate,
	Work:     work,
	Memory:   memory,
}

// work counts 5·n·log₂n operations for a complex transform of n points, and half
// of that for a real one, whatever the algorithm does.
func work(c bench.Case) bench.Work {
	p := parse(c)
	n := float64(points(p.shape))
	if n == 1 || p.members() > 1 {
		return bench.Work{}
	}
	operations := 5 * n * math.Log2(n) * float64(p.batch)
	if p.isReal() {
		operations /= 2
	}
	return bench.Work{Amount: operations / 1e9, Unit: "GFLOP/s"}
}

func memory(c bench.Case) float64 {
	params := parse(c)
	p := params.problem()
	arrayBytes := params.extent() * float64(p.element.Size())
	// There are four arrays: the input, its copy, the output, and a library's scratch.
	total := 4 * arrayBytes
	if c.Ranks() > 0 {
		total = memoryOfRank(&p, c.Ranks())
	}
	if !smooth(p.Shape) {
		// Bluestein's algorithm keeps about three arrays of up to four times the length.
		total += 12 * float64(p.complexType().Size()) * float64(p.longest())
	}
	if c.Impl() == "ref" || p.byElement() {
		total += p.referenceBytes()
	}
	if !p.dense() {
		total += arrayBytes // The check of the gaps works on a copy.
	}
	return total * float64(params.members())
}
