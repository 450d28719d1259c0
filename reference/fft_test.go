package reference_test

import (
	"math"
	"math/big"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hpcbench/hpcbench/reference"
)

func noiseOfLength(n int) []complex128 {
	r := rand.New(rand.NewPCG(1, uint64(n)))
	x := make([]complex128, n)
	for i := range x {
		x[i] = complex(2*r.Float64()-1, 2*r.Float64()-1)
	}
	return x
}

// turns returns the angle, in whole turns, by which element j counts in bin k.
func turns(shape []int, j, k int) float64 {
	sum := 0.0
	for _, n := range slices.Backward(shape) {
		sum += float64(j%n*(k%n)%n) / float64(n)
		j /= n
		k /= n
	}
	return sum
}

func TestFFTIsItsDefinition(t *testing.T) {
	for _, shape := range [][]int{{1}, {2}, {3}, {12}, {64}, {97}, {3, 4}, {1, 11}, {2, 5, 3}} {
		n := 1
		for _, m := range shape {
			n *= m
		}
		for sign, inverse := range map[float64]bool{-1: false, 1: true} {
			x := noiseOfLength(2 * n)
			got := slices.Clone(x)
			reference.FFT(got, shape, inverse)
			for k, bin := range got {
				var want complex128
				for j, v := range x[k/n*n:][:n] {
					want += v * cmplx.Rect(1, sign*2*math.Pi*turns(shape, j, k%n))
				}
				if !(cmplx.Abs(bin-want) < 1e-13) {
					t.Fatalf("shape %v, inverse %t: bin %d is %v, want %v", shape, inverse, k, bin, want)
				}
			}
		}
	}
}

// The roots of these lengths are square roots, which math/big has to any precision.
func TestFFTRoundsOnlyOnce(t *testing.T) {
	wide := func(v float64) *big.Float { return big.NewFloat(v).SetPrec(300) }
	root := func(v float64) *big.Float { return wide(0).Sqrt(wide(v)) }
	cosines := map[int][]*big.Float{
		8:  {wide(1), root(0.5), wide(0)},
		12: {wide(1), root(0.75), wide(0.5), wide(0)},
	}
	for n, firstQuadrant := range cosines {
		cos := func(k int) *big.Float {
			k = min(k%n, n-k%n)
			if 4*k > n {
				return wide(0).Neg(firstQuadrant[n/2-k])
			}
			return firstQuadrant[k]
		}
		x := noiseOfLength(100 * n)
		got := slices.Clone(x)
		reference.FFT(got, []int{n}, false)
		for k, bin := range got {
			sum := wide(0)
			for j, v := range x[k/n*n:][:n] {
				sum.Add(sum, wide(0).Mul(wide(real(v)), cos(j*k)))
				sum.Add(sum, wide(0).Mul(wide(imag(v)), cos(j*k+3*n/4)))
			}
			// An exact tie may fall either way.
			want, _ := sum.Float64()
			missed, _ := sum.Sub(sum, wide(real(bin))).Float64()
			if half := math.Abs(want-real(bin)) / 2; real(bin) != want && math.Abs(missed) > half*(1+0x1p-30) {
				t.Fatalf("length %d: the real part of bin %d is %v, want %v", n, k, real(bin), want)
			}
		}
	}
}

func TestFFTOfALongPrime(t *testing.T) {
	const n = 10007
	x := make([]complex128, n)
	x[1] = 1
	reference.FFT(x, []int{n}, false)
	for k, v := range x {
		if want := cmplx.Rect(1, -2*math.Pi*math.Remainder(float64(k), n)/n); !(cmplx.Abs(v-want) < 1e-15) {
			t.Fatalf("bin %d of an impulse is %v, want %v", k, v, want)
		}
	}
}
