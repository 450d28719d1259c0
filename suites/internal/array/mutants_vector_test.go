package array_test

import (
	"math"
	"slices"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/suites/vector"
)

func unique(out, in []uint32) int64 { return int64(algos.Unique(1, out[:len(in)], in)) }

var vectorMutants = []mutant{
	{"run that spans two blocks kept twice", "position", vector.Operation(mine, "unique", func(x vector.Operands[uint32]) {
		x.Position[0] = 0
		inBlocks(x.N, 1<<17, func(lo, hi int) { x.Position[0] += unique(x.Out[x.Position[0]:], x.In[lo:hi]) })
	})},
	{"later thread's match wins", "position", vector.Operation(mine, "find", func(x vector.Operands[uint32]) {
		x.Position[0] = int64(x.N)
		inBlocks(x.N, 1<<16, func(lo, hi int) {
			if i := slices.Index(x.In[lo:hi], x.Value); i >= 0 {
				x.Position[0] = int64(lo + i)
			}
		})
	})},
	{"one lane of a search blind", "position", vector.Operation(mine, "find", func(x vector.Operands[uint64]) {
		i := 0
		for i < x.N && (x.In[i] != x.Value || i%32 == 21 && i < x.N&^31 && x.N > 4096) {
			i++
		}
		x.Position[0] = int64(i)
	})},
	{"last of equal maxima", "position", vector.Operation(mine, "maxelement", func(x vector.Operands[float64]) {
		best := 0
		for i, element := range x.In {
			if element > x.In[best] || element == x.In[best] && i >= 1024 {
				best = i
			}
		}
		x.Position[0] = int64(best)
	})},
	{"difference restarts in each block", "elements", vector.Operation(mine, "adjacentdifference", func(x vector.Operands[uint32]) {
		inBlocks(x.N, 1<<20, func(lo, hi int) { algos.AdjacentDifference(1, x.Out[lo:hi], x.In[lo:hi]) })
	})},
	{"middle of an odd reversal unwritten", "elements", vector.Operation(mine, "reverse", func(x vector.Operands[float64]) {
		for i, element := range x.In {
			if x.N < 1<<12 || 2*i+1 != x.N {
				x.Out[x.N-1-i] = element
			}
		}
	})},
	{"copy flushes denormals", "elements", vector.Operation(mine, "copy", func(x vector.Operands[float32]) {
		for i, element := range x.In {
			x.Out[i] = element
			if element != 0 && math.Abs(float64(element)) < 0x1p-126 {
				x.Out[i] = 0
			}
		}
	})},
	{"greatest value taken for no value", "elements", vector.Operation(mine, "gather", func(x vector.Operands[uint32]) {
		for i, index := range x.Index {
			if x.In[index] != math.MaxUint32 {
				x.Out[i] = x.In[index]
			}
		}
	})},
	{"last kept element unwritten if it is -1", "elements", vector.Operation(mine, "unique", func(x vector.Operands[int32]) {
		kept := slices.Compact(slices.Clone(x.In))
		x.Position[0] = int64(len(kept))
		if len(kept) > 0 && kept[len(kept)-1] == -1 {
			kept = kept[:len(kept)-1]
		}
		copy(x.Out, kept)
	})},
	{"indices of 16 bits", "elements", vector.Operation(mine, "gather", func(x vector.Operands[float64]) {
		for i, index := range x.Index {
			x.Out[i] = x.In[uint16(index)]
		}
	})},
	{"overlapping tail applied twice", "elements", vector.Operation(mine, "foreach", func(x vector.Operands[uint32]) {
		for i := range x.Out {
			x.Out[i] += x.Value
			if x.N > 512 && i >= x.N-8 && i < x.N&^7 {
				x.Out[i] += x.Value
			}
		}
	})},
	{"products rounded to TF32", "total", vector.Operation(mine, "innerproduct", func(x vector.Operands[float32]) {
		in := slices.Clone(x.In)
		for i := 0; i < x.N && x.N >= 1024; i++ {
			in[i] = math.Float32frombits((math.Float32bits(in[i]) + 1<<12) &^ (1<<13 - 1))
		}
		x.Total[0] = algos.InnerProduct(1, in, x.Factor)
	})},
}
