package gemm

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/element"
)

// tails takes each dimension through every size up to inAllTypes, in each type, since
// a kernel has code of its own for each remainder. From there up to inOneType, the
// types take turns.
func tails(r *rand.Rand, inAllTypes, inOneType int) []bench.Sweep {
	var sweeps []bench.Sweep
	for size := 1; size <= inAllTypes; size++ {
		sweeps = append(sweeps, bench.Sweepf("%s/n=%d/data=exact", everyType, size))
		sweeps = append(sweeps, alongEachDimension(r, size, 40)...)
	}
	turn := r.IntN(len(hostTypes))
	for size := inAllTypes + 1; size <= inOneType; size++ {
		for dimension := range 3 {
			// The turn slips every 16 sizes, so that each type meets each remainder.
			typ := hostTypes[(turn+size+size/16+dimension)%len(hostTypes)]
			sweeps = append(sweeps, exactSweep(r, typ, along(r, dimension, size, 24)))
		}
	}
	return sweeps
}

// tileCorners has every pair of remainders of a tile of 16×12, whose divisors are the
// usual tiles. Each comes alone with a short K, and after whole tiles with a long K.
func tileCorners(r *rand.Rand) []bench.Sweep {
	const rows, columns = 16, 12
	var sweeps []bench.Sweep
	for n := 1; n <= columns; n++ {
		for m := 1; m <= rows; m++ {
			alone := func() []int { return []int{m, n, 1 + r.IntN(16)} }
			afterTiles := func() []int {
				return []int{m + rows*(1+r.IntN(4)), n + columns*(1+r.IntN(3)), 129 + r.IntN(200)}
			}
			sweeps = append(sweeps, inEachType(r, alone)...)
			sweeps = append(sweeps, inEachType(r, afterTiles)...)
		}
	}
	return sweeps
}

// thresholds takes each dimension to both sides of the usual block sizes.
func thresholds(r *rand.Rand, most int) []bench.Sweep {
	var sweeps []bench.Sweep
	for power := 64; power <= most; power *= 2 {
		for _, block := range []int{power, power * 5 / 4, power * 3 / 2} {
			for size := block - 1; size <= min(block, most)+1; size++ {
				sweeps = append(sweeps, alongEachDimension(r, size, 20)...)
			}
		}
	}
	return sweeps
}

// midSized has shapes with three, two and one large dimension. The random cases,
// whose sizes are spread over their logarithms, seldom have more than one.
func midSized(r *rand.Rand, times int) []bench.Sweep {
	return slices.Concat(
		upTo(r, 150*times, 160, 160, 160), upTo(r, 8*times, 400, 400, 400),
		upTo(r, 12*times, 800, 800, 12), upTo(r, 2*times, 1600, 1600, 48),
		upTo(r, 30*times, 2400, 64, 64), upTo(r, 30*times, 12000, 8, 8))
}

// upTo draws count shapes for each type, evenly over the upper 7/8 of the
// given sizes, which it deals to M, N and K in any order.
func upTo(r *rand.Rand, count int, sizes ...int) []bench.Sweep {
	draw := func() []int {
		shape := make([]int, len(sizes))
		for i, dimension := range r.Perm(len(sizes)) {
			shape[dimension] = sizes[i] - r.IntN(sizes[i]-sizes[i]/8)
		}
		return shape
	}
	var sweeps []bench.Sweep
	for range count {
		sweeps = append(sweeps, inEachType(r, draw)...)
	}
	return sweeps
}

// layouts has each type in each order and with each pair of transposes, at sizes
// past the first block of most libraries in every dimension.
func layouts(r *rand.Rand) []bench.Sweep {
	long := func() int { return 1025 + r.IntN(4000) }
	var sweeps []bench.Sweep
	for _, typ := range hostTypes {
		for _, trans := range transposes {
			if !typ.IsComplex() && strings.Count(trans, "c") == 1 {
				continue // In a real type c is t, so cc is enough to try the letter.
			}
			for _, order := range orders {
				shape := []int{257 + r.IntN(40), 257 + r.IntN(40), 257 + r.IntN(160)}
				sweeps = append(sweeps, exactSweepIn(r, typ, shape, trans, order))
			}
			// A dot product and both products with a vector often have code of their own.
			for _, shape := range [][]int{{1, 1, long()}, {long(), 1, 1 + r.IntN(40)}, {1, long(), 1 + r.IntN(40)}} {
				sweeps = append(sweeps, exactSweepIn(r, typ, shape, trans, "col,row"))
			}
		}
	}
	return sweeps
}

// millions gives each dimension in turn a size of millions, and the other two sizes from
// 1 to 3. Libraries hand such a product to their code for vectors, whose fixed buffers and
// block counts have failed from 2^21 complex and from 2^23 real elements on.
func millions(p bench.Preset, r *rand.Rand) []bench.Sweep {
	var sweeps []bench.Sweep
	for range bench.Pick(p, 0, 1, 20) {
		turn := r.IntN(2)
		for dimension := range 3 {
			realType := hostTypes[(turn+dimension)%2]
			if dimension == 2 {
				realType = element.F64 // In f32, an exact sum of this length must leave most terms zero.
			}
			complexType := hostTypes[2+(turn+dimension)%2]
			sweeps = append(sweeps,
				longSweep(r, complexType, dimension, 1<<21, 3),
				longSweep(r, realType, dimension, 1<<23, 2))
		}
	}
	return sweeps
}

// longSweep returns an exact product that is a little longer than least in one dimension,
// and up to rest in the others. It has no gaps, which would take more room than its elements.
func longSweep(r *rand.Rand, typ element.Type, dimension, least, rest int) bench.Sweep {
	shape := along(r, dimension, least+1000+r.IntN(1000), rest)
	return bench.Sweepf("type=%s/n=%s/trans=%s/beta=%s/data=exact", typ, bench.FormatShape(shape), randomTrans(r, typ), bench.OneOf(r, zero, general))
}

// along returns a shape in which one dimension has the size. The other two are
// random, up to rest.
func along(r *rand.Rand, dimension, size, rest int) []int {
	shape := []int{1 + r.IntN(rest), 1 + r.IntN(rest), 1 + r.IntN(rest)}
	shape[dimension] = size
	return shape
}

// alongEachDimension gives each dimension the size in turn, in each type.
func alongEachDimension(r *rand.Rand, size, rest int) []bench.Sweep {
	var sweeps []bench.Sweep
	for dimension := range 3 {
		sweeps = append(sweeps, inEachType(r, func() []int { return along(r, dimension, size, rest) })...)
	}
	return sweeps
}

// inEachType returns an exact product in each type, each with a newly drawn shape.
func inEachType(r *rand.Rand, drawShape func() []int) []bench.Sweep {
	var sweeps []bench.Sweep
	for _, typ := range hostTypes {
		sweeps = append(sweeps, exactSweep(r, typ, drawShape()))
	}
	return sweeps
}
