package fft

import (
	"math/cmplx"
	"slices"

	"github.com/hpcbench/hpcbench/reference"
)

// referenceBytes bounds the memory that the reference needs.
func (p *problem) referenceBytes() float64 {
	return 64*float64(p.Batch)*float64(points(p.Shape)) + 512*float64(p.longest())
}

// expected returns the right transform of an input. The result is dense, and has all
// the bins of a real signal.
func (p *problem) expected(in *array) []complex128 {
	x := p.denseCopy(in)
	n := points(p.Shape)
	if p.input == impulseSignal && n > quickPoints {
		for transform := range slices.Chunk(x, n) {
			p.transformSparse(transform)
		}
	} else {
		reference.FFT(x, p.Shape, p.Inverse)
	}
	return x
}

// denseCopy returns an input without gaps. It completes half a spectrum.
func (p *problem) denseCopy(in *array) []complex128 {
	sizes := p.sizes()
	x := make([]complex128, p.allPoints())
	in.inParallel(func(share pieces) {
		for at, values := range share {
			in.read(values, at)
			copy(x[at.flat(sizes):], values)
			if !p.toReal() {
				continue
			}
			for i, v := range values {
				mirror := at.inColumn(at[3] + i).mirror(sizes)
				if !in.contains(mirror) {
					x[mirror.flat(sizes)] = cmplx.Conj(v)
				}
			}
		}
	})
	return x
}

// transformSparse replaces an array of zeros and a few impulses by its transform,
// which has a tone for each impulse. Its error is a few roundoffs of a float64, so it
// serves only for long transforms, whose tolerance is many.
func (p *problem) transformSparse(x []complex128) {
	type impulse struct {
		at     index
		height complex128
	}
	sizes := p.sizes()
	var impulses []impulse
	for i, v := range x {
		if v != 0 {
			row := i / sizes[3]
			impulses = append(impulses, impulse{at: index{0, row / sizes[2], row % sizes[2], i % sizes[3]}, height: v})
		}
	}
	clear(x)
	for _, impulse := range impulses {
		p.addTone(x, impulse.at, impulse.height)
	}
}

// addTone adds the transform of one impulse to x.
func (p *problem) addTone(x []complex128, frequency index, height complex128) {
	sizes := p.sizes()
	var along outerProduct
	for d := 1; d < len(sizes); d++ {
		along[d] = tone(sizes[d], p.sign()*frequency[d], 0, sizes[d])
	}
	room := make([]complex128, pieceLength)
	for row := range sizes[1] * sizes[2] {
		factor := height * along[1].at(room, row/sizes[2])
		factor *= along[2].at(room, row%sizes[2])
		for lo := 0; lo < sizes[3]; lo += pieceLength {
			for k, w := range along[3](room[:min(pieceLength, sizes[3]-lo)], lo) {
				x[row*sizes[3]+lo+k] += factor * w
			}
		}
	}
}
