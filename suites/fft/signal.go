package fft

import (
	"math"
	"math/cmplx"

	"github.com/hpcbench/hpcbench/bench"
)

// A signal is the input of a problem. Each value is a function of the stream and of
// its index alone, so that each thread and each rank can make its own part.
type signal struct {
	kind         signalKind
	stream       bench.Stream
	sizes        index
	rowLength    int // of the input
	halfSpectrum bool
	scale        float64 // of noise
}

func (p *problem) signal(stream bench.Stream) *signal {
	s := &signal{kind: p.input, stream: stream, sizes: p.sizes(), halfSpectrum: p.toReal(), scale: 1}
	s.rowLength, _ = p.RowLengths()
	// The squares of huge and tiny values leave the type's range. In double precision
	// the values themselves leave the range of single precision.
	exponent := 600
	if p.single() {
		exponent = 70
	}
	switch p.input {
	case hugeSignal:
		s.scale = math.Ldexp(1, exponent)
	case tinySignal:
		s.scale = math.Ldexp(1, -exponent)
	}
	return s
}

// piece gives the values of a piece of a row, for [array.fill].
func (s *signal) piece(values []complex128, at index) {
	s.rawPiece(values, at)
	if s.halfSpectrum {
		last := len(values) - 1
		s.pairUp(values[:1], at)
		s.pairUp(values[last:], at.inColumn(at[3]+last))
	}
}

// pairUp makes one element the conjugate of its mirror image, if half a spectrum holds
// both. That is so in its first column and, for an even length, in its last. Libraries
// assume that symmetry.
func (s *signal) pairUp(value []complex128, at index) {
	if 2*at[3]%s.sizes[3] != 0 {
		return
	}
	mirror := at.mirror(s.sizes)
	switch {
	case mirror == at:
		value[0] = complex(real(value[0]), 0)
	case mirror.flat(s.sizes) < at.flat(s.sizes):
		s.rawPiece(value, mirror)
		value[0] = cmplx.Conj(value[0])
	}
}

// rawPiece is piece without the symmetry of a spectrum.
func (s *signal) rawPiece(values []complex128, at index) {
	switch s.kind {
	case uniformSignal, hugeSignal, tinySignal:
		stream := s.stream
		word := 2 * at.flat(s.sizes)
		for i := range values {
			values[i] = complex(s.scale*stream.Float(word+2*i), s.scale*stream.Float(word+2*i+1))
		}
	default:
		for i := range values {
			values[i] = s.patternAt(at.inColumn(at[3] + i))
		}
	}
}

// patternAt returns an element of a signal that is not plain noise.
func (s *signal) patternAt(at index) complex128 {
	transform := at[0]
	switch s.kind {
	case sawtoothSignal:
		return complex(float64(at[3]%16), 0)
	case realSignal:
		return complex(s.stream.Float(at.flat(s.sizes)), 0)
	case nanSignal:
		// pairUp may replace an element by its mirror image, so both get the NaN.
		if spot := s.spot(transform); at == spot || at == spot.mirror(s.sizes) {
			return cmplx.NaN()
		}
		return complex(s.stream.Float(at.flat(s.sizes)), 1)
	case constantSignal:
		return complex(float64(transform+1), -1)
	case impulseSignal:
		if at == s.spot(transform) {
			return complex(1+math.Abs(s.stream.Float(transform)), s.stream.Float(-1-transform))
		}
	case toneSignal:
		frequency := s.spot(transform)
		v := complex(1, 0)
		for d := 1; d < len(at); d++ {
			v *= turn(mulMod(frequency[d], at[d], s.sizes[d]), s.sizes[d])
		}
		return v
	}
	return 0
}

// spot returns a random element of the input of one transform.
func (s *signal) spot(transform int) index {
	spot := index{transform}
	limits := s.sizes.inColumn(s.rowLength)
	for d := 1; d < len(spot); d++ {
		spot[d] = int(s.stream.At(4*transform+d) % uint64(limits[d]))
	}
	return spot
}

const sawtoothCase = "type=c64/n=256/place=in/example=sawtooth"

// sawtoothSpectrum is the transform of j mod 16 over 256 points, in closed form.
func sawtoothSpectrum() []complex128 {
	bins := make([]complex128, 256)
	bins[0] = 1920
	for k := 1; k < 16; k++ {
		bins[16*k] = complex(-128, 128/math.Tan(math.Pi*float64(k)/16))
	}
	return bins
}
