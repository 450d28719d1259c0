package vector

import (
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/reference"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

var refAdapter = bench.Adapter{
	Impl: impl.Ref,
	Slow: func(c bench.Case) bool { return parse(c).n > 1<<16 },
	Prepare: array.PerKey(inGo(byOracle[int32]), inGo(byOracle[uint32]), inGo(byOracle[int64]), inGo(byOracle[uint64]),
		inGo(byOracle[float32]), inGo(byOracle[float64])),
}

// byOracle is the binder of the oracle, on one thread.
func byOracle[T array.Key](op operation, _ int, x Operands[T]) func() {
	return oracle(op, x, max(x.N, 1))
}

// oracle returns the call that gives an operation's right result. Where outputs
// are independent, CPUs share them in parts of at least grain elements.
func oracle[T array.Key](op operation, x Operands[T], grain int) func() {
	// split returns the call that runs part on ranges which cover all elements.
	split := func(part func(lo, hi int)) func() { return func() { bench.Split(x.N, grain, part) } }
	// each returns the call that sets out[i] = at(i).
	each := func(at func(i int) T) func() {
		return split(func(lo, hi int) { reference.Generate(x.Out[lo:hi], func(i int) T { return at(lo + i) }) })
	}
	switch op {
	case opCopy, opUpload, opDownload, opPeerCopy:
		return each(func(i int) T { return x.In[i] })
	case opReverse:
		return each(func(i int) T { return x.In[x.N-1-i] })
	case opFill, opGenerate:
		return each(func(int) T { return x.Value })
	case opSequence:
		return each(func(i int) T { return x.Value + T(i)*x.Step })
	case opCounting:
		return func() { x.Total[0] = reference.Total(x.N, func(i int) T { return x.Value + T(i) }) }
	case opForEach:
		return each(func(i int) T { return x.Out[i] + x.Value })
	case opTransform:
		return each(func(i int) T { return 2*x.In[i] + x.Value })
	case opAdjacentDifference:
		return each(func(i int) T {
			if i == 0 {
				return x.In[0]
			}
			return x.In[i] - x.In[i-1]
		})
	case opGather:
		return each(func(i int) T { return x.In[x.Index[i]] })
	case opScatter:
		return split(func(lo, hi int) { reference.Scatter(x.Out, x.In[lo:hi], x.Index[lo:hi]) })
	case opUnique:
		return func() { x.Position[0] = int64(reference.Unique(x.Out, x.In)) }
	case opFind:
		return func() { x.Position[0] = int64(reference.Find(x.In, x.Value)) }
	case opMinElement:
		return func() { x.Position[0] = int64(reference.MinElement(x.In)) }
	case opMaxElement:
		return func() { x.Position[0] = int64(reference.MaxElement(x.In)) }
	default: // opInnerProduct
		return func() { x.Total[0] = reference.Total(x.N, func(i int) T { return x.In[i] * x.Factor[i] }) }
	}
}
