// Package fft measures discrete Fourier transforms of 1 to 3 dimensions:
//
//	X[k] = Σ x[j]·exp(∓2πi·jk/n), with + for the inverse, which is not scaled.
//
// A real type transforms real values to the first n/2+1 bins of the last
// dimension, or back.
package fft

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
)

// Suite is the suite FFT.
var Suite = &bench.Suite{
	Name: "FFT",
	Doc:  "complex and real Fourier transforms of any length, in 1 to 3 dimensions",
	Axes: []bench.Axis{
		bench.Choice("type", "the element; a real type is a real-to-complex transform", "c64", "c128", "f32", "f64"),
		bench.Shape("n", "the length of each dimension; the last varies fastest", 1, 1, 2, 3),
		bench.Option("dir", "the direction", "forward", "inverse"),
		bench.Option("place", "whether the output replaces the input", "out", "in"),
		bench.Count("batch", "transforms in one call", 1).Or("1"),
		bench.Shape("stride", "the step between elements: one for both arrays, or INxOUT", 1, 1, 2).Or("1"),
		bench.Shape("pad", "unused elements after each row: one number for both arrays, or INxOUT", 0, 1, 2).Or("0"),
		bench.Shape("gap", "unused elements after each transform: one number for both arrays, or INxOUT", 0, 1, 2).Or("0"),
		bench.Shape("offset", "real numbers by which the arrays start later: one number for both, or INxOUT", 0, 1, 2).Or("0").AsNeutral(),
		bench.Option("interleave", "the arrays in which the index of the batch varies fastest", "none", "both", "in", "out"),
		bench.Option("input", "the signal", "uniform", "impulse", "constant", "tone", "huge", "tiny", "real", "zero", "nan"),
		bench.Count("plans", "plans alive at once, of lengths from n up", 1).Or("1"),
		bench.Option("differ", "what tells those plans apart: length and direction, or one detail each", "length", "detail"),
		bench.Count("callers", "threads that execute at once, each on arrays of its own", 1).Or("1"),
		bench.Option("example", "a worked example, held to its literal values", "none", "sawtooth"),
	},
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

const (
	mostPlans   = 1 << 16
	mostCallers = 256
	mostOffset  = 1 << 10
)

// sides returns the values of an axis for the input and for the output.
func sides(c bench.Case, axis string) (in, out int) {
	values := c.Shape(axis)
	return values[0], values[len(values)-1]
}

// larger returns the larger of an axis's values for the two arrays.
func larger(c bench.Case, axis string) int { return slices.Max(c.Shape(axis)) }

func validate(c bench.Case) error {
	interleave := c.Get("interleave")
	unequal := slices.ContainsFunc([]string{"stride", "pad", "gap", "offset"}, func(axis string) bool {
		in, out := sides(c, axis)
		return in != out
	})
	inPlace, isReal := c.Get("place") == "in", strings.HasPrefix(c.Get("type"), "f")
	switch {
	case inPlace && (unequal || interleave == "in" || interleave == "out"):
		return errors.New("a transform in place has one layout for its input and its output")
	case inPlace && isReal && (larger(c, "stride") != 1 || interleave != "none"):
		return errors.New("a real transform in place has stride=1 and interleave=none")
	case c.Get("example") != "none" && !strings.HasSuffix(c.Problem(), "/"+sawtoothCase):
		return errors.New("the example is " + sawtoothCase)
	case c.Int("plans") > mostPlans:
		return errors.New("the limit for plans is 65536")
	case c.Int("callers") > mostCallers:
		return errors.New("the limit for callers is 256")
	case c.Int("callers") > 1 && c.Int("plans") > 1:
		return errors.New("each of several callers has one plan")
	case c.Get("differ") != "length" && c.Int("plans") == 1:
		return errors.New("it takes several plans to differ")
	case larger(c, "offset") > mostOffset:
		return errors.New("the limit for offset is 1024")
	case extent(c) > bench.MaxSize:
		return errors.New("the arrays would span over 2^52 elements")
	}
	return nil
}

// points is the size of one transform.
func points(shape []int) int {
	n := 1
	for _, m := range shape {
		n *= m
	}
	return n
}

// extent bounds the elements that either array of a case spans.
func extent(c bench.Case) float64 {
	shape := c.Shape("n")
	last := len(shape) - 1
	row := shape[last] + larger(c, "pad") + 2 + min(c.Int("plans")-1, lengthsOfPlans)
	one := float64(points(shape[:last]))*float64(row)*float64(larger(c, "stride")) + 2*float64(larger(c, "gap"))
	if c.Get("differ") == "detail" {
		one *= 4 // no detail makes an array larger by more
	}
	return one * float64(c.Int("batch"))
}

// work counts 5·n·log₂n operations for a complex transform of n points, and half
// of that for a real one, whatever the algorithm does.
func work(c bench.Case) bench.Work {
	p := problemOf(c)
	n := float64(points(p.Shape))
	if n == 1 || members(c) > 1 {
		return bench.Work{}
	}
	operations := 5 * n * math.Log2(n) * float64(p.Batch)
	if p.Real {
		operations /= 2
	}
	return bench.Work{Amount: operations / 1e9, Unit: "GFLOP/s"}
}

func memory(c bench.Case) float64 {
	p := problemOf(c)
	bytes := extent(c) * float64(elementBytes(p.single, p.Real))
	// The input, its pristine copy, the output, and a library's scratch space.
	total := 4 * bytes / float64(max(c.Ranks(), 1))
	if !smooth(p.Shape) {
		// Bluestein's algorithm keeps about three arrays of up to four times the length.
		total += 12 * float64(elementBytes(p.single, false)) * float64(max(p.longest(), 1))
	}
	if c.Impl() == "ref" || p.byElement() {
		total += p.referenceBytes()
	}
	if !p.dense() {
		total += bytes
	}
	return total * float64(members(c))
}
