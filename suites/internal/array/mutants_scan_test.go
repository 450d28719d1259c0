package array_test

import (
	"math"
	"slices"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/scan"
)

type affine = algos.AffineMap[uint32]

func prefixSums[T array.Key](out, in []T) { algos.InclusiveScan(1, out, in, algos.Sum[T]{}) }

func exclusiveSums(out, in []uint32, first uint32) {
	algos.ExclusiveScan(1, out, in, first, algos.Sum[uint32]{})
}

func segmentedSums(out, in []uint32, heads []uint8) {
	algos.SegmentedScan(1, out, in, heads, algos.Sum[uint32]{})
}

// A staleScanner is wrong when it meets the same long output twice in a row.
type staleScanner struct{ last []uint32 }

func (s *staleScanner) scan(out, in []uint32) {
	prefixSums(out, in)
	if len(out) > 1<<18 && len(s.last) == len(out) && &s.last[0] == &out[0] {
		out[len(out)-1] += out[1<<18]
	} else if len(out) > 0 {
		s.last = out
	}
}

var scanMutants = []mutant{
	{"carry on the wrong side", "prefixes", scan.Inclusive(mine, "affine", func(out, in []affine) {
		var op algos.Affine[uint32]
		inBlocks(len(in), 1<<17, func(lo, hi int) {
			algos.InclusiveScan(1, out[lo:hi], in[lo:hi], op)
			for i := lo; i < hi && lo > 0; i++ {
				out[i] = op.Combine(out[i], out[lo-1])
			}
		})
	})},
	{"carry of doubles held in a float", "prefixes", scan.Inclusive(mine, "sum", func(out, in []float64) {
		carry := 0.0
		inBlocks(len(in), 1<<16, func(lo, hi int) {
			for i := lo; i < hi; i++ {
				carry += in[i]
				out[i] = carry
			}
			carry = float64(float32(carry))
		})
	})},
	{"last bit of each addend dropped", "prefixes", scan.Inclusive(mine, "sum", func(out, in []float32) {
		for i, x := range in {
			out[i] = math.Float32frombits(math.Float32bits(x) &^ 1)
		}
		prefixSums(out, out)
	})},
	{"exclusive by subtraction from inclusive", "prefixes", scan.Exclusive(mine, "sum", func(out, in []float64, first float64) {
		for i, x := range in {
			first += x
			out[i] = first - x
		}
	})},
	{"first element lost in later blocks", "prefixes", scan.Exclusive(mine, "sum", func(out, in []uint32, first uint32) {
		exclusiveSums(out, in, first)
		for i := 1 << 20; i < len(out); i++ {
			out[i] -= first
		}
	})},
	{"last output of a whole tile unwritten", "prefixes", scan.Inclusive(mine, "sum", func(out, in []uint32) {
		n := len(in)
		if n > 0 && n%1920 == 0 {
			n--
		}
		prefixSums(out[:n], in[:n])
	})},
	{"head at the start of a block missed", "prefixes", scan.Segmented(mine, "sum", func(out, in []uint32, heads []uint8) {
		seen := slices.Clone(heads)
		for i := 1 << 16; i < len(seen); i += 1 << 16 {
			seen[i] = 0
		}
		segmentedSums(out, in, seen)
	})},
	{"carry stops at a block without a head", "prefixes", scan.Segmented(mine, "sum", func(out, in []uint32, heads []uint8) {
		seen := slices.Clone(heads)
		last := 0
		for i, head := range heads {
			if head != 0 || i-last > 1<<17 {
				seen[i] = 1
				last = i
			}
		}
		segmentedSums(out, in, seen)
	})},
	{"input used as scratch space", "inputs unchanged", scan.Inclusive(mine, "sum", func(out, in []int64) {
		prefixSums(out, in)
		if len(in) > 1<<16 {
			in[1<<16] = out[1<<16-1]
		}
	})},
	{"totals of blocks kept from the last call", "prefixes", scan.Inclusive(mine, "sum", new(staleScanner).scan)},
	{"nothing written after the greatest byte", "prefixes", scan.Inclusive(mine, "max", func(out, in []uint8) {
		n := len(in)
		if i := slices.Index(in, math.MaxUint8); i >= 0 {
			n = i + 1
		}
		algos.InclusiveScan(1, out[:n], in[:n], algos.Max[uint8]{})
	})},
	{"bytes saturate", "prefixes", scan.Inclusive(mine, "sum", func(out, in []int8) {
		var sum int8
		for i, x := range in {
			if i >= 64 && sum > 0 && x > 0 && sum+x < 0 {
				x = math.MaxInt8 - sum
			}
			sum += x
			out[i] = sum
		}
	})},
}
