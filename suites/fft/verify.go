package fft

import (
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/element"
)

const (
	// quickPoints is the most points, in a whole batch, for which the reference is quick.
	quickPoints = 1 << 12
	// affordablePoints is the most for which it is worth running after a failure.
	affordablePoints = 1 << 18

	// peakFactor is how far one element's error may exceed the tolerance times the
	// root mean square of the result, when the input is noise. It is so large because
	// the first bin of a convolution algorithm sums the errors of all the others.
	peakFactor = 8
)

// tolerance bounds ‖error‖₂/‖result‖₂ of one transform. Rounding errors add up
// like a random walk over the log₂n stages; docs/fft.md has the constants' source.
func (p *problem) tolerance() float64 {
	constant := 4.0
	if !smooth(p.Shape) {
		constant *= 2
	}
	return constant * element.Roundoff(p.element.Digits()) * math.Sqrt(1+math.Log2(float64(points(p.Shape))))
}

// hasFlatSpectrum reports whether the input spreads the result, and so its errors,
// evenly over the elements, as noise and an impulse do.
func (p *problem) hasFlatSpectrum() bool {
	return slices.Contains([]signalKind{uniformSignal, hugeSignal, tinySignal, realSignal, impulseSignal}, p.input)
}

// byElement reports whether every element is compared with its right value.
// Otherwise the output is checked by some probes, which cost far less.
func (p *problem) byElement() bool { return p.input != uniformSignal || p.allPoints() <= quickPoints }

// A judge verifies the whole output of one input.
type judge func(out *array) error

// newJudge returns the judge of an input, which must keep its contents.
func (p *problem) newJudge(in *array, stream bench.Stream) judge {
	switch {
	case p.input == nanSignal:
		return p.allNaN
	case p.input == sawtoothSignal:
		return func(out *array) error { return p.compare(out, sawtoothSpectrum()) }
	case p.byElement():
		want := p.expected(in)
		return func(out *array) error { return p.compare(out, want) }
	}
	probes := newProbes(p, stream)
	want := probes.ofInput(in)
	return func(out *array) error {
		err := probes.compare(probes.ofOutput(out), want)
		if err != nil && p.allPoints() <= affordablePoints {
			// The reference can say which element is wrong.
			if located := p.compare(out, p.expected(in)); located != nil {
				return located
			}
		}
		return err
	}
}

// allNaN verifies the output of an input with a NaN, on which every element depends.
func (p *problem) allNaN(out *array) error {
	got := make([]complex128, out.count[3])
	for row := range out.rows() {
		at := out.rowStart(row)
		out.read(got, at)
		for k, v := range got {
			if !cmplx.IsNaN(v) {
				return bench.Wrongf("NaN propagates", "%s = %s, though the input holds a NaN", p.name(at.inColumn(k)), out.format(v))
			}
		}
	}
	return nil
}

// compare checks each transform of the batch against the tolerance.
func (p *problem) compare(out *array, want []complex128) error {
	tolerance := p.tolerance()
	for transform := range p.Batch {
		d := p.deviationOf(out, want, transform)
		switch {
		case !(d.relative <= tolerance):
			return bench.Wrongf(property(d.relative), "%s (the relative error is %.2g, and the bound %.2g)",
				p.worstElement(out, d), d.relative, tolerance)
		case p.hasFlatSpectrum() && d.peak > peakFactor*tolerance:
			return bench.Wrongf(property(d.peak), "%s (off by %.2g of a typical element, and the bound is %.2g)",
				p.worstElement(out, d), d.peak, peakFactor*tolerance)
		}
	}
	return nil
}

// A deviation is how far the output of one transform is from the right one.
type deviation struct {
	relative float64 // ‖error‖₂/‖result‖₂
	peak     float64 // the largest error, over the result's root mean square

	// These describe the element with that error.
	at        index
	got, want complex128
}

func (p *problem) deviationOf(out *array, want []complex128, transform int) deviation {
	sizes := p.sizes()
	// Dividing by the largest value keeps the squares in range.
	scale := 0x1p-1022
	for _, v := range want[index{transform}.flat(sizes):][:points(p.Shape)] {
		scale = max(scale, math.Abs(real(v)), math.Abs(imag(v)))
	}
	var d deviation
	var resultEnergy, errorEnergy, worstEnergy float64
	rows := out.count[1] * out.count[2]
	got := make([]complex128, out.count[3])
	for row := range rows {
		at := out.rowStart(transform*rows + row)
		out.read(got, at)
		for k, w := range want[at.flat(sizes):][:len(got)] {
			e := scaledEnergy(got[k]-w, scale)
			if math.IsNaN(e) {
				e = math.Inf(1)
			}
			resultEnergy += scaledEnergy(w, scale)
			errorEnergy += e
			if e > worstEnergy {
				worstEnergy = e
				d = deviation{at: at.inColumn(k), got: got[k], want: w}
			}
		}
	}
	if errorEnergy != 0 { // A result of zeros can be exact.
		d.relative = math.Sqrt(errorEnergy / resultEnergy)
		d.peak = math.Sqrt(worstEnergy / resultEnergy * float64(rows*len(got)))
	}
	return d
}

// energy returns |v|².
func energy(v complex128) float64 { return real(v)*real(v) + imag(v)*imag(v) }

func scaledEnergy(v complex128, scale float64) float64 {
	return energy(complex(real(v)/scale, imag(v)/scale))
}

// property tells a result that is merely inexact from one that is something else.
func property(relativeError float64) string {
	if relativeError < 1e-4 {
		return "accuracy of the transform"
	}
	return "values of the transform"
}

func (p *problem) worstElement(out *array, d deviation) string {
	return fmt.Sprintf("%s = %s, want %s", p.name(d.at), out.format(d.got), out.format(d.want))
}

// name spells an element of the output, as in "out[3,0] of transform 2".
func (p *problem) name(at index) string {
	name := "out" + strings.ReplaceAll(fmt.Sprint(at[len(at)-len(p.Shape):]), " ", ",")
	if p.Batch > 1 {
		name += fmt.Sprintf(" of transform %d", at[0])
	}
	return name
}

// format spells a value with all the digits that the array's type has.
func (a *array) format(v complex128) string {
	digits := 17
	if a.element.Number() == element.Float32 {
		digits = 9
	}
	if a.element.IsComplex() {
		return fmt.Sprintf("%.*g", digits, v)
	}
	return fmt.Sprintf("%.*g", digits, real(v))
}
