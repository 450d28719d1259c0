package gemm

import (
	"golang.org/x/sys/unix"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/blas"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/mpi/gridgemm"
)

// A problem is the operands of one case, and what is needed to judge its result.
type problem struct {
	params
	env   *bench.Env
	share *share
	// spec is one caller's product. Its M, N and leading dimensions are those of the share.
	spec        blas.Spec
	alpha, beta complex128
	count       int // matrices of each operand: the batch times the callers

	a, b matrix
	// results has a copy of C for each iteration if β ≠ 0, and otherwise one for all.
	results []matrix
	initial matrix // C before the call, if β ≠ 0

	locked *lockedMemory // nil unless the case has pages=locked

	weights      bench.Stream
	expectations []expectation // one for each product, made on first use
}

// A timed case with β ≠ 0 has as many copies of C as stay in the second-level cache.
const (
	mostCopyBytes = 256 << 10
	mostCopies    = 256
)

// newProblem allocates and fills the operands of a case.
func newProblem(env *bench.Env, c params) *problem {
	return newSharedProblem(env, c, wholeShare(c.m, c.n, c.k))
}

// newSharedProblem allocates and fills one process's share of the operands.
func newSharedProblem(env *bench.Env, c params, share *share) *problem {
	p := &problem{
		params:  c,
		env:     env,
		share:   share,
		spec:    c.sizedSpec(share.c.M, share.c.N, c.k),
		count:   c.batch * c.callers,
		weights: env.Stream("weights"),
	}
	layoutA, layoutB, layoutC := c.layouts(share.blocks)
	p.spec.LDA, p.spec.LDB = layoutA.LD, layoutB.LD
	p.spec.Threads = env.Threads
	p.alpha, p.beta = c.scalars()
	if c.pages == lockedPages {
		p.locked = &lockedMemory{env: env}
	}

	a, b, initial := p.inputs()
	if c.data == aliasedData {
		p.a, p.b = p.aliasedOperands(a)
	} else {
		p.a = p.operand(a, layoutA, share.a)
		p.b = p.operand(b, layoutB, share.b)
	}
	p.a.conjugate = c.transA == blas.ConjTrans && c.typ.IsComplex()
	p.b.conjugate = c.transB == blas.ConjTrans && c.typ.IsComplex()

	for range p.copiesOfC() {
		p.results = append(p.results, p.allocate("C", layoutC, initial.unit))
	}
	if p.beta != 0 {
		p.initial = p.operand(initial, layoutC, share.c)
	}
	return p
}

// inputs returns how to make the whole of A, of B and of the initial C.
func (p *problem) inputs() (a, b, c *input) {
	whole := p.wholeSpec()
	choices := p.env.Stream("choices")
	sources := p.sources(choices)
	unit := p.data.unit(p.typ)
	a = p.newInput("A", whole.A(), sources.a, p.typ.Digits())
	b = p.newInput("B", whole.B(), sources.b, p.typ.Digits())
	c = p.newInput("the initial C", whole.C(), sources.c, resultDigits(p.typ))
	c.unit = unit
	if choices.At(chooseScaledOperand)%2 == 0 {
		b.unit = unit
	} else {
		a.unit = unit
	}
	return a, b, c
}

func (p *problem) newInput(name string, whole blas.Layout, source source, digits int) *input {
	return &input{name: name, whole: whole, parts: p.typ.Parts(), words: p.env.Stream(name), source: source, digits: digits, unit: 1}
}

// operand makes a block of an input. Its gaps hold NaN, and the call must not change it.
func (p *problem) operand(in *input, l blas.Layout, block gridgemm.Block) matrix {
	m := p.allocate(in.name, l, in.unit)
	m.input = in
	if l.LD > l.Length {
		bench.Poison(m.memory)
	}
	m.fill(p.count, block.Top, block.Left)
	bench.Freeze(p.env, in.name, m.memory)
	if p.locked != nil {
		p.locked.protect(m.memory, unix.PROT_READ)
	}
	return m
}

// aliasedOperands returns A and B as two views of one run of numbers.
func (p *problem) aliasedOperands(in *input) (a, b matrix) {
	length := max(p.spec.A().Stride(), p.spec.B().Stride())
	in.whole = blas.Layout{Lines: 1, Length: length, LD: length}
	both := p.operand(in, in.whole, gridgemm.Block{})
	return both.view(p.spec.A(), p.count), both.view(p.spec.B(), p.count)
}

// copiesOfC goes by the size of the whole C, so that it is the same on every rank.
func (p *problem) copiesOfC() int {
	if p.beta == 0 || !p.env.Timed {
		return 1
	}
	whole := p.wholeSpec()
	bytes := whole.C().Len(p.count) * p.typ.Size()
	return max(1, min(mostCopyBytes/(bytes+1), mostCopies/p.count))
}

// allocate returns a batch of matrices that is aligned as the type of its numbers is.
func (p *problem) allocate(name string, l blas.Layout, unit float64) matrix {
	m := matrix{Layout: l, typ: p.typ, unit: unit}
	numbers := l.Len(p.count) * p.typ.Parts()
	width := p.typ.Number().Width()
	switch {
	case p.locked != nil:
		m.memory = p.locked.allocate(name, numbers*width)
	case width == 2:
		m.memory = cast.Bytes(bench.Alloc[uint16](p.env, name, numbers))
	case width == 4:
		m.memory = cast.Bytes(bench.Alloc[float32](p.env, name, numbers))
	default:
		m.memory = cast.Bytes(bench.Alloc[float64](p.env, name, numbers))
	}
	return m
}

// operands returns the memory that one caller passes in an iteration.
func (p *problem) operands(caller, iteration int) (a, b, c []byte) {
	t := caller * p.batch
	return p.a.from(t).memory, p.b.from(t).memory, p.result(iteration).from(t).memory
}

// result returns the C that an iteration writes.
func (p *problem) result(iteration int) matrix { return p.results[iteration%len(p.results)] }
