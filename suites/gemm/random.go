package gemm

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/element"
)

// exactSweep returns a product of a given type and shape that has an exact answer.
// It draws all its other axes.
func exactSweep(r *rand.Rand, typ element.Type, shape []int) bench.Sweep {
	trans := randomTrans(r, typ)
	order := bench.OneOf(r, "col", "col", "row")
	return exactSweepIn(r, typ, shape, trans, order)
}

// exactSweepIn is [exactSweep] with the transposes and the order given.
func exactSweepIn(r *rand.Rand, typ element.Type, shape []int, trans, order string) bench.Sweep {
	alpha := bench.OneOf(r, one, one, general, general, minusOne)
	beta := bench.OneOf(r, zero, zero, one, one, general, general, minusOne)
	return bench.Sweepf("type=%s/n=%s/trans=%s/order=%s/data=exact/alpha=%s/beta=%s/pad=%s/align=%s/threads=%s",
		typ, bench.FormatShape(shape), trans, order, alpha, beta, randomPad(r), randomAlign(r), bench.OneOf(r, "all", "1"))
}

// randomSweeps draws count cases over all axes, each of up to so many terms.
func randomSweeps(r *rand.Rand, count, terms int) []bench.Sweep {
	sweeps := make([]bench.Sweep, count)
	for i := range sweeps {
		sweeps[i] = randomSweep(r, terms)
	}
	return sweeps
}

func randomSweep(r *rand.Rand, terms int) bench.Sweep {
	typ := bench.OneOf(r, hostTypes...)
	shape := randomShape(r, terms)
	data := bench.OneOf(r, exactData, exactData, exactData, randomData, randomData, scaledData, sparseData)
	if r.IntN(6) == 0 {
		data = bench.OneOf(r, specialData, specialData, specialData, subnormalData, hugeData, aliasedData)
	}
	// Each value of threads costs a worker, so there are few. More threads than
	// cores are rare, since a library that spins then waits a time slice at each barrier.
	threads := bench.OneOf(r, "all", "1")
	if terms > 1<<20 && r.IntN(8) == 0 {
		threads = "3"
	}
	trans := randomTrans(r, typ)
	order := bench.OneOf(r, orders...)
	scalars := []scalar{one, one, minusOne, general, general, zero}
	if typ.IsComplex() {
		scalars = append(scalars, realOnly, imagOnly, onePlusI)
	}
	alpha := bench.OneOf(r, scalars...)
	beta := bench.OneOf(r, append(scalars, zero, zero)...)
	pad := randomPad(r)
	batch := bench.OneOf(r, 1, 1, 1, 1, 1, 1, 1, 2, 3)
	align := randomAlign(r)
	repeat := bench.OneOf(r, 1, 1, 1, 2)
	return bench.Sweepf("type=%s/n=%s/trans=%s/order=%s/alpha=%s/beta=%s/pad=%s/data=%s/batch=%d/align=%s/repeat=%d/threads=%s",
		typ, bench.FormatShape(shape), trans, order, alpha, beta, pad, data, batch, align, repeat, threads)
}

// randomShape returns a shape of up to so many terms, and of not far fewer.
func randomShape(r *rand.Rand, terms int) []int {
	for {
		shape := []int{randomSize(r, terms), randomSize(r, terms), randomSize(r, terms)}
		if r.IntN(8) == 0 { // Make two sizes equal.
			shape[r.IntN(3)] = bench.OneOf(r, shape...)
		}
		if product := shape[0] * shape[1] * shape[2]; product <= terms && product >= terms>>16 {
			return shape
		}
	}
}

// randomSize spreads sizes evenly over their logarithms, up to a little over the root
// of the terms. It often rounds them to a multiple of a vector's length.
func randomSize(r *rand.Rand, terms int) int {
	size := int(math.Exp(r.Float64() * math.Log(float64(terms)) * 0.55))
	unit := bench.OneOf(r, 1, 1, 1, 1, 4, 8, 16)
	if size > unit {
		size -= size % unit
	}
	return size
}

func randomPad(r *rand.Rand) string {
	uneven := fmt.Sprintf("%dx%dx%d", bench.OneOf(r, 0, 1, 7), bench.OneOf(r, 0, 2, 16), bench.OneOf(r, 0, 3, 8))
	return bench.OneOf(r, "0", uneven)
}

func randomAlign(r *rand.Rand) bench.Align {
	return bench.OneOf(r, bench.AlignLine, bench.AlignElement, bench.AlignFence)
}

// randomTrans seldom conjugates in a real type, where that changes nothing.
func randomTrans(r *rand.Rand, typ element.Type) string {
	if !typ.IsComplex() && r.IntN(8) > 0 {
		return bench.OneOf(r, "nn", "nt", "tn", "tt")
	}
	return bench.OneOf(r, transposes...)
}
