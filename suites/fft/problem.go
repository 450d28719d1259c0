package fft

import (
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/fft"
	"github.com/hpcbench/hpcbench/suites/internal/element"
)

// A problem is a batch of transforms as a library is asked for it.
type problem struct {
	fft.Spec              // with its defaults filled in
	element  element.Type // real if either array is
	inPlace  bool
	preserve bool // whether the library is told to leave its input unchanged
	input    signalKind
	// offset is how many real numbers each array starts after the address that align gives.
	offset perArray
}

// problem returns that of a valid case.
func (p *params) problem() problem {
	spec := fft.Spec{Shape: p.shape, Batch: p.batch, Inverse: p.dir == inverse, Real: p.isReal()}
	inRow, outRow := spec.RowLengths()
	spec.In = p.layout(spacing{
		row:         inRow,
		stride:      p.stride.in,
		pad:         p.pad.in,
		gap:         p.gap.in,
		isReal:      spec.Real && !spec.Inverse,
		interleaved: p.interleave == interleaveIn || p.interleave == interleaveBoth,
	})
	spec.Out = p.layout(spacing{
		row:         outRow,
		stride:      p.stride.out,
		pad:         p.pad.out,
		gap:         p.gap.out,
		isReal:      spec.Real && spec.Inverse,
		interleaved: p.interleave == interleaveOut || p.interleave == interleaveBoth,
	})
	input := p.input
	if p.example != noExample {
		input = p.example
	}
	return problem{Spec: spec, element: p.element, inPlace: p.place == inPlace, preserve: p.preserve, input: input, offset: p.offset}
}

// spacing is what the axes say of one of the two arrays.
type spacing struct {
	row, stride, pad, gap int
	isReal, interleaved   bool
}

func (p *params) layout(s spacing) fft.Layout {
	pitch := s.row + s.pad
	gap := s.gap
	if s.isReal && p.place == inPlace {
		// The real array lies over the complex one, in whose elements the axes count.
		pitch = 2 * (s.row/2 + 1 + s.pad)
		gap *= 2
	}
	if s.interleaved {
		return fft.Layout{Stride: s.stride*p.batch + gap, Pitch: pitch, Distance: s.stride}
	}
	rows := points(p.shape[:len(p.shape)-1])
	return fft.Layout{Stride: s.stride, Pitch: pitch, Distance: rows*pitch*s.stride + gap}
}

// single reports whether the precision is single.
func (p *problem) single() bool { return p.element.Number() == element.Float32 }

func (p *problem) complexType() element.Type {
	if p.single() {
		return element.C64
	}
	return element.C128
}

func (p *problem) realType() element.Type {
	if p.single() {
		return element.F32
	}
	return element.F64
}

// sign returns that of the transform's exponent.
func (p *problem) sign() int {
	if p.Inverse {
		return +1
	}
	return -1
}

// toReal reports whether the input is half a spectrum, and the output real.
func (p *problem) toReal() bool { return p.Real && p.Inverse }

// dense reports whether neither array has gaps.
func (p *problem) dense() bool {
	in, out := p.Lengths()
	inRow, outRow := p.RowLengths()
	rows := p.Batch * p.Rows()
	return in == rows*inRow && out == rows*outRow
}

// overwrites reports whether a library may change the input. FFTW, MKL and
// cuFFT all claim that right for a transform from complex to real.
func (p *problem) overwrites() bool { return p.inPlace || p.toReal() && !p.preserve }

func (p *problem) longest() int { return slices.Max(p.Shape) }

// allPoints returns the points in the whole batch.
func (p *problem) allPoints() int { return p.Batch * points(p.Shape) }

// sizes returns the batch and the shape, which is padded in front with ones.
func (p *problem) sizes() index {
	sizes := index{p.Batch, 1, 1, 1}
	copy(sizes[len(sizes)-len(p.Shape):], p.Shape)
	return sizes
}

// arrays returns the whole input and output, as yet without memory.
func (p *problem) arrays() (in, out array) {
	inRow, outRow := p.RowLengths()
	if p.toReal() {
		return p.array(p.complexType(), p.In, inRow), p.array(p.element, p.Out, outRow)
	}
	return p.array(p.element, p.In, inRow), p.array(p.complexType(), p.Out, outRow)
}

func (p *problem) array(t element.Type, l fft.Layout, row int) array {
	count := p.sizes()
	count[3] = row
	rowStep := l.Pitch * l.Stride
	return array{element: t, count: count, step: index{l.Distance, count[2] * rowStep, rowStep, l.Stride}}
}

// allocate returns buffers for the input and the output, which are one buffer if the
// problem is in place. The suffix ends their names.
func (p *problem) allocate(env *bench.Env, suffix string) (in, out []byte) {
	input, output := p.arrays()
	if p.inPlace {
		both := p.allocateAt(env, "the array"+suffix, p.complexType(), p.offset.in, max(input.bytes(), output.bytes()))
		return both, both
	}
	in = p.allocateAt(env, "the input"+suffix, input.element, p.offset.in, input.bytes())
	out = p.allocateAt(env, "the output"+suffix, output.element, p.offset.out, output.bytes())
	return in, out
}

// allocateAt is allocElements for a buffer that starts offset real numbers later.
func (p *problem) allocateAt(env *bench.Env, name string, t element.Type, offset, bytes int) []byte {
	if offset == 0 {
		return allocElements(env, name, t, bytes)
	}
	skipped := offset * p.realType().Size()
	buffer := allocElements(env, name, p.realType(), skipped+bytes)
	bench.Poison(buffer[:skipped])
	bench.Freeze(env, "the space before "+name, buffer[:skipped])
	return buffer[skipped:]
}

// smooth reports whether no length has a prime factor above 7. Libraries have
// butterflies for those, and may do any other length by a convolution.
func smooth(shape []int) bool {
	n := points(shape)
	for _, prime := range []int{2, 3, 5, 7} {
		for n%prime == 0 {
			n /= prime
		}
	}
	return n == 1
}
