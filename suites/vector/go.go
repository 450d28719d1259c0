package vector

import (
	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

var goAdapter = bench.Adapter{
	Impl: impl.Go,
	Prepare: array.PerKey(inGo(byAlgos[int32]), inGo(byAlgos[uint32]), inGo(byAlgos[int64]), inGo(byAlgos[uint64]),
		inGo(byAlgos[float32]), inGo(byAlgos[float64])),
}

// byAlgos is the binder of package algos. The functions that it passes to algos are
// unrolled by hand, since the compiler does not unroll, and one element a cycle is
// slower than memory.
func byAlgos[T array.Key](op operation, threads int, x Operands[T]) func() {
	t := algos.Threads(threads)
	value := x.Value
	setPosition := func(i int) {
		if i < 0 {
			i = x.N
		}
		x.Position[0] = int64(i)
	}
	switch op {
	case opCopy:
		return func() { algos.Copy(t, x.Out, x.In) }
	case opReverse:
		return func() { algos.ReverseCopy(t, x.Out, x.In) }
	case opFill:
		return func() { algos.Fill(t, x.Out, value) }
	case opGenerate:
		constant := func(block []T, _ int) {
			for v := value; len(block) > 4; block = block[4:] {
				block[0], block[1], block[2], block[3] = v, v, v, v
			}
			for i := range block {
				block[i] = value
			}
		}
		return func() { algos.Generate(t, x.Out, constant) }
	case opSequence:
		return func() { algos.Sequence(t, x.Out, value, x.Step) }
	case opCounting:
		return func() { x.Total[0] = algos.FoldSequence(t, x.N, value, 1, algos.Sum[T]{}) }
	case opForEach:
		increase := func(block []T) {
			for v := value; len(block) > 4; block = block[4:] {
				block[0], block[1], block[2], block[3] = block[0]+v, block[1]+v, block[2]+v, block[3]+v
			}
			for i := range block {
				block[i] += value
			}
		}
		return func() { algos.ForEach(t, x.Out, increase) }
	case opTransform:
		twicePlus := func(dst, src []T) {
			for v := value; len(dst) > 4 && len(src) > 4; dst, src = dst[4:], src[4:] {
				a, b, c, d := src[0], src[1], src[2], src[3]
				dst[0], dst[1], dst[2], dst[3] = a+a+v, b+b+v, c+c+v, d+d+v
			}
			for i, element := range src {
				dst[i] = element + element + value
			}
		}
		return func() { algos.Transform(t, x.Out, x.In, twicePlus) }
	case opAdjacentDifference:
		return func() { algos.AdjacentDifference(t, x.Out, x.In) }
	case opGather:
		return func() { algos.Gather(t, x.Out, x.In, x.Index) }
	case opScatter:
		return func() { algos.Scatter(t, x.Out, x.In, x.Index) }
	case opUnique:
		return func() { setPosition(algos.Unique(t, x.Out, x.In)) }
	case opFind:
		return func() { setPosition(algos.Find(t, x.In, value)) }
	case opMinElement:
		return func() { setPosition(algos.MinElement(t, x.In)) }
	case opMaxElement:
		return func() { setPosition(algos.MaxElement(t, x.In)) }
	default: // opInnerProduct
		return func() { x.Total[0] = algos.InnerProduct(t, x.In, x.Factor) }
	}
}
