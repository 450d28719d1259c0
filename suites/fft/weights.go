package fft

import (
	"math"
	"math/bits"
	"math/cmplx"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/reference"
)

// weights is a vector along one dimension, which may be too long to store. It returns
// its elements from lo on, as many as room has: in room, or in a table of its own.
type weights func(room []complex128, lo int) []complex128

// at returns one element. It may overwrite room.
func (w weights) at(room []complex128, i int) complex128 { return w(room[:1], i)[0] }

// An outerProduct weighs an element by the product of a weight for each part of its index.
type outerProduct [4]weights

// table returns the weights that are stored in values.
func table(values []complex128) weights {
	return func(room []complex128, lo int) []complex128 { return values[lo : lo+len(room)] }
}

// mulMod returns a·b mod n, even if the product overflows.
func mulMod(a, b, n int) int {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	return int(bits.Rem64(hi, lo, uint64(n)))
}

// turn returns exp(2πi·k/n). The angle is reduced in integers, so that both
// parts keep their relative accuracy.
func turn(k, n int) complex128 {
	k = (k%n + n) % n
	quarter := (8*k + n) / (2 * n) // the nearest multiple of a right angle
	sin, cos := math.Sincos(math.Pi / 2 * float64(4*k-quarter*n) / float64(n))
	return complex(cos, sin) * [...]complex128{1, 1i, -1, -1i, 1}[quarter]
}

// tone returns the weights exp(2πi·(step·j + start)/period), for j below n. It stores
// those of one piece, and turns them by the angle at which another piece starts.
func tone(n, step, start, period int) weights {
	step = (step%period + period) % period
	within := make([]complex128, min(n, pieceLength))
	for j := range within {
		within[j] = turn(mulMod(step, j, period), period)
	}
	if start == 0 && n == len(within) {
		return table(within)
	}
	return func(room []complex128, lo int) []complex128 {
		first := turn(mulMod(step, lo, period)+start, period)
		for j := range room {
			room[j] = first * within[j]
		}
		return room
	}
}

// randomPhases returns n random numbers of modulus 1.
func randomPhases(n int, stream bench.Stream) []complex128 {
	phases := make([]complex128, n)
	for i := range phases {
		phases[i] = cmplx.Rect(1, math.Pi*stream.Float(i))
	}
	return phases
}

// projectionWeights returns a vector r and its transform F·r, whose exponent has the
// given sign. As F is symmetric, the output weighted by r has the same sum as the input
// weighted by F·r. Every element of r has modulus 1, so that all outputs count alike.
//
// For a short dimension r is random. For a long one it is a tone halfway between
// two bins, c−1 and c, whose transform is a geometric series that is nowhere
// zero: 1 + sign·i·cot(π·(j − c + ½)/n).
func projectionWeights(n, sign int, stream bench.Stream) (onOutput, onInput weights) {
	if n <= 1<<8 {
		r := randomPhases(n, stream)
		transformed := slices.Clone(r)
		reference.FFT(transformed, []int{n}, sign > 0)
		return table(r), table(transformed)
	}
	c := int(stream.At(0) % uint64(n))
	angles := tone(n, 2, 1-2*c, 4*n)
	onOutput = tone(n, sign*(1-2*c), 0, 2*n)
	onInput = func(room []complex128, lo int) []complex128 {
		for j, z := range angles(room, lo) {
			if math.Abs(imag(z)) < 1.0/32 {
				// Near the pole of the cotangent, the sine needs all its digits.
				z = turn(2*(lo+j-c)+1, 4*n)
			}
			room[j] = complex(1, float64(sign)*real(z)/imag(z))
		}
		return room
	}
	return onOutput, onInput
}
