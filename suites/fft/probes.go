package fft

import (
	"math"
	"math/cmplx"
	"slices"
	"sync"

	"github.com/hpcbench/hpcbench/bench"
)

const (
	projections = 2
	sampledBins = 2
	// The error of a projection is about normal, and its standard deviation is the
	// transform's own relative error. With this multiple of the tolerance for a bound,
	// a library that uses half of the tolerance is accused once in e³⁶ projections.
	probeFactor = 3
)

// probes verify a large transform of noise in about the time that it takes to
// read it. A probe is a weighted sum of the output whose right value is another
// weighted sum of the input. There are two kinds:
//
//   - a projection gives every element of the output a weight of modulus 1;
//   - a sampled bin is one element of the output, and so gives every element of the
//     input such a weight.
//
// The ranks of a distributed transform each sum their own part, and add up the sums.
type probes struct {
	*problem
	onInput  []outerProduct // of the projections, then of the bins
	onOutput []outerProduct // of the projections
	bins     []index
}

// sums holds a value for each probe, and the sum of the elements' squares.
type sums struct {
	values [projections + sampledBins]complex128
	energy float64
}

func (s sums) plus(other sums) sums {
	for i, v := range other.values {
		s.values[i] += v
	}
	s.energy += other.energy
	return s
}

func newProbes(p *problem, stream bench.Stream) *probes {
	ps := &probes{problem: p}
	for probe := range projections + sampledBins {
		var random [len(index{})]uint64 // a word for each dimension
		for d := range random {
			random[d] = stream.At(len(random)*probe + d)
		}
		if probe < projections {
			ps.addProjection(random)
		} else {
			ps.addBin(random)
		}
	}
	return ps
}

func (ps *probes) addProjection(random [4]uint64) {
	sizes := ps.sizes()
	// Nothing is transformed along the batch, so there both sides have the same weights.
	batch := table(randomPhases(ps.Batch, bench.Stream(random[0])))
	in := outerProduct{batch}
	out := outerProduct{batch}
	for d := 1; d < len(sizes); d++ {
		out[d], in[d] = projectionWeights(sizes[d], ps.sign(), bench.Stream(random[d]))
	}
	ps.onInput = append(ps.onInput, in)
	ps.onOutput = append(ps.onOutput, out)
}

func (ps *probes) addBin(random [4]uint64) {
	sizes := ps.sizes()
	_, out := ps.arrays()
	var bin index
	for d, n := range out.count {
		bin[d] = int(random[d] % uint64(n))
	}
	oneTransform := make([]complex128, ps.Batch)
	oneTransform[bin[0]] = 1
	in := outerProduct{table(oneTransform)}
	for d := 1; d < len(sizes); d++ {
		in[d] = tone(sizes[d], ps.sign()*bin[d], 0, sizes[d])
	}
	ps.onInput = append(ps.onInput, in)
	ps.bins = append(ps.bins, bin)
}

// ofInput returns what a part of the input adds to the probes' right values.
func (ps *probes) ofInput(in *array) sums { return ps.weigh(in, ps.onInput) }

// ofOutput returns what a part of the output adds to the probes' values.
func (ps *probes) ofOutput(out *array) sums {
	s := ps.weigh(out, ps.onOutput)
	for i, bin := range ps.bins {
		if out.contains(bin) {
			out.read(s.values[projections+i:][:1], bin)
		}
	}
	return s
}

// weigh returns an array's weighted sums. Half a spectrum counts as the whole.
func (ps *probes) weigh(a *array, weights []outerProduct) sums {
	sizes := ps.sizes()
	isHalfSpectrum := ps.Real && a.element.IsComplex()
	var total sums
	var lock sync.Mutex
	a.inParallel(func(share pieces) {
		sum := accumulator{weights: weights, room: make([]complex128, pieceLength)}
		for at, values := range share {
			a.read(values, at)
			sum.add(at, values)
			if isHalfSpectrum {
				sum.addMirrorImage(at, values, sizes)
			}
		}
		lock.Lock()
		defer lock.Unlock()
		total = total.plus(sum.result())
	})
	return total
}

// An accumulator adds up the weighted sums of pieces of rows, on one goroutine.
type accumulator struct {
	weights []outerProduct
	room    []complex128 // for the weights of a piece
	values  [projections + sampledBins]kahanSum
	energy  float64
}

func (a *accumulator) add(at index, values []complex128) {
	pieceEnergy := 0.0 // A local sum stays in a register.
	for _, v := range values {
		pieceEnergy += energy(v)
	}
	a.energy += pieceEnergy
	for i, w := range a.weights {
		factor := w[0].at(a.room, at[0])
		if factor == 0 {
			continue // The probe is a bin of another transform of the batch.
		}
		factor *= w[1].at(a.room, at[1])
		factor *= w[2].at(a.room, at[2])
		a.values[i].add(factor * dot(w[3](a.room[:len(values)], at[3]), values))
	}
}

// addMirrorImage adds the conjugates that half a spectrum leaves out. It overwrites values.
func (a *accumulator) addMirrorImage(at index, values []complex128, sizes index) {
	// The first column, and the last of an even length, hold their own mirror images.
	lo := max(at[3], 1)
	hi := min(at[3]+len(values), (sizes[3]+1)/2)
	if lo >= hi {
		return
	}
	values = values[lo-at[3] : hi-at[3]]
	slices.Reverse(values)
	for i, v := range values {
		values[i] = cmplx.Conj(v)
	}
	a.add(at.inColumn(hi-1).mirror(sizes), values)
}

func (a *accumulator) result() sums {
	s := sums{energy: a.energy}
	for i, v := range a.values {
		s.values[i] = v.sum
	}
	return s
}

// dot adds in short runs, which keeps its error at a few roundoffs.
func dot(x, y []complex128) complex128 {
	const runLength = 16
	var sum complex128
	for lo := 0; lo < len(x); lo += runLength {
		xs := x[lo:min(lo+runLength, len(x))]
		var run complex128
		for i, v := range y[lo:][:len(xs)] {
			run += xs[i] * v
		}
		sum += run
	}
	return sum
}

// A kahanSum is a compensated sum, whose error does not grow with its length.
type kahanSum struct{ sum, lost complex128 }

func (k *kahanSum) add(v complex128) {
	v += k.lost
	sum := k.sum + v
	k.lost = v - (sum - k.sum)
	k.sum = sum
}

// compare judges the sums of the whole output by those of the whole input.
func (ps *probes) compare(got, want sums) error {
	// By Parseval's theorem, these are the norm of the right output and the root
	// mean square of its elements.
	norm := math.Sqrt(float64(points(ps.Shape)) * want.energy)
	rootMeanSquare := math.Sqrt(want.energy / float64(ps.Batch))
	for i := range projections {
		err := compareProbe("a random projection of the output", got.values[i], want.values[i], norm, probeFactor*ps.tolerance())
		if err != nil {
			return err
		}
	}
	for i, bin := range ps.bins {
		err := compareProbe(ps.name(bin), got.values[projections+i], want.values[projections+i], rootMeanSquare, peakFactor*ps.tolerance())
		if err != nil {
			return err
		}
	}
	return nil
}

func compareProbe(name string, got, want complex128, typicalSize, bound float64) error {
	relative := cmplx.Abs(got-want) / typicalSize
	if relative <= bound {
		return nil
	}
	return bench.Wrongf(property(relative), "%s = %.17g, want %.17g (off by %.2g of its typical size, and the bound is %.2g)",
		name, got, want, relative, bound)
}
