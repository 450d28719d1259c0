package gemm

import (
	"errors"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/blas"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/mpi/gridgemm"
)

// A problem is the operands of one case, and what is needed to judge its result.
type problem struct {
	spec        blas.Spec // of one caller
	top, left   int       // where its C starts in the case's, if it is one rank's block
	format      *format
	alpha, beta complex128
	data        string
	example     *example
	callers     int
	count       int // matrices of each operand: batch times callers

	a, b matrix
	// results has a copy of C for each iteration if β ≠ 0, and otherwise one for all.
	results []matrix
	initial matrix // C before the call, if β ≠ 0

	locks *locks // nil unless the case has pages=locked

	weights bench.Stream
	judges  []judge // one for each matrix, made on first use
}

const (
	// paddingByte fills the gaps of C. It is no NaN, which would survive being added to.
	paddingByte = 0x3d
	// The copies of C stay in the second-level cache.
	slotBytes, mostSlots = 256 << 10, 256
)

// newProblem allocates and fills the operands of a case.
func newProblem(env *bench.Env, c bench.Case) *problem {
	m, n, _ := triple(c, "n")
	return newBlockProblem(env, c, gridgemm.Block{M: m, N: n})
}

// newBlockProblem returns the part of a case that gives one block of C.
func newBlockProblem(env *bench.Env, c bench.Case, block gridgemm.Block) *problem {
	f, whole := formats[c.Get("type")], specOf(c)
	p := &problem{
		spec: sizedSpec(c, block.M, block.N), top: block.Top, left: block.Left,
		format: f, data: c.Get("data"), example: examples[c.Get("example")],
		callers: c.Int("callers"), count: int(products(c)), weights: env.Stream("weights"),
	}
	p.spec.Threads = env.Threads
	if c.Get("pages") == "locked" {
		p.locks = &locks{env: env}
	}
	p.alpha, p.beta = f.scalar(c.Get("alpha"), 0.7-0.9i), f.scalar(c.Get("beta"), -1.3+1.1i)
	if isExact(p.data) {
		p.alpha, p.beta = f.scalar(c.Get("alpha"), 3-2i), f.scalar(c.Get("beta"), -5+3i)
	}
	choices := env.Stream("choices")
	inputs, unit := p.inputs(&whole, choices), f.unit(p.data)
	input := func(name string, l blas.Layout, w window, unit float64, bits int, value source) matrix {
		m := p.allocate(env, name, l)
		if m.unit = unit; l.LD > l.Length {
			bench.Poison(m.memory)
		}
		m.fill(w, p.count, bits, env.Stream(name), value)
		bench.Freeze(env, name, m.memory)
		if p.locks != nil {
			p.locks.protect(m.memory, unix.PROT_READ)
		}
		return m
	}
	if la, lb := p.spec.A(), p.spec.B(); p.data == "aliased" {
		length := max(la.Stride(), lb.Stride())
		line := blas.Layout{Lines: 1, Length: length, LD: length}
		both := input("A", line, window{whole: line}, 1, f.operand, inputs.a)
		p.a, p.b = both.view(la, p.count), both.view(lb, p.count)
	} else {
		unitA, unitB := unit, 1.0
		if choices.At(-3)&1 == 0 {
			unitA, unitB = unitB, unitA
		}
		p.a = input("A", la, window{whole.A(), p.top, 0}, unitA, f.operand, inputs.a)
		p.b = input("B", lb, window{whole.B(), 0, p.left}, unitB, f.operand, inputs.b)
	}
	p.a.conjugate = p.spec.TransA == blas.ConjTrans && f.parts == 2
	p.b.conjugate = p.spec.TransB == blas.ConjTrans && f.parts == 2
	p.results = []matrix{p.allocate(env, "C", p.spec.C())}
	if p.beta != 0 {
		p.initial = input("the initial C", p.spec.C(), window{whole.C(), p.top, p.left}, unit, f.result, inputs.c)
		// The number of copies is the same on every rank.
		for env.Timed && len(p.results) < min(slotBytes/(whole.C().Len(p.count)*f.size()+1), mostSlots/p.count) {
			p.results = append(p.results, p.allocate(env, "C", p.spec.C()))
		}
	}
	return p
}

// allocate returns memory that is aligned as the type of its numbers is.
func (p *problem) allocate(env *bench.Env, name string, l blas.Layout) matrix {
	m, numbers := matrix{Layout: l, format: p.format, unit: p.format.unit(p.data)}, l.Len(p.count)*p.format.parts
	switch width := p.format.width(); {
	case p.locks != nil:
		m.memory = p.locks.allocate(name, numbers*width)
	case width == 2:
		m.memory = cast.Bytes(bench.Alloc[uint16](env, name, numbers))
	case width == 4:
		m.memory = cast.Bytes(bench.Alloc[float32](env, name, numbers))
	default:
		m.memory = cast.Bytes(bench.Alloc[float64](env, name, numbers))
	}
	return m
}

// operands returns the memory that one caller passes in an iteration.
func (p *problem) operands(caller, iteration int) (a, b, c []byte) {
	t := caller * p.spec.Batch
	return p.a.from(t).memory, p.b.from(t).memory, p.results[iteration%len(p.results)].from(t).memory
}

// gaps returns the number of gaps between the lines of all the matrices of C.
func (p *problem) gaps() int {
	if l := p.spec.C(); l.LD > l.Length && l.Length > 0 {
		return p.count*l.Lines - 1
	}
	return 0
}

// output returns that of a copy of C. With β = 0 a call must write all but the gaps.
func (p *problem) output(c matrix) bench.Output {
	if p.beta != 0 {
		return bench.Updated(c.memory)
	}
	output := bench.Output{Memory: c.memory, Width: c.width()}
	if p.gaps() > 0 {
		output.Runs = func(yield func([]byte) bool) {
			for line := range p.count * c.Lines {
				if !yield(c.line(line)[:c.Length*c.size()]) {
					return
				}
			}
		}
	}
	return output
}

func (p *problem) reset() {
	for _, c := range p.results {
		if p.beta != 0 {
			bench.Copy(c.memory, p.initial.memory)
		}
		for line := range p.gaps() {
			pad(c.gap(line))
		}
	}
}

func pad(gap []byte) {
	for i := range gap {
		gap[i] = paddingByte
	}
}

// trial returns the trial of a kernel whose iteration i works on p.operands(_, i).
func (p *problem) trial(kernel bench.Kernel) *bench.Trial {
	t := &bench.Trial{Kernel: kernel, Reset: p.reset, Verify: p.verify}
	for _, c := range p.results {
		t.Outputs = append(t.Outputs, p.output(c))
	}
	if p.beta != 0 {
		t.Slots = len(p.results)
	}
	return t
}

// concurrently returns the trial that runs a kernel for each caller, all at once.
func (p *problem) concurrently(kernel func(caller int) (bench.Kernel, error)) (*bench.Trial, error) {
	kernels := make([]bench.Kernel, p.callers)
	for caller := range kernels {
		var err error
		if kernels[caller], err = kernel(caller); err != nil {
			return nil, err
		}
	}
	if p.callers == 1 {
		return p.trial(kernels[0]), nil
	}
	return p.trial(bench.Kernel{Run: func(n int) (time.Duration, error) {
		errs := make([]error, len(kernels))
		var ready, done sync.WaitGroup
		ready.Add(len(kernels))
		start := time.Now()
		for caller, k := range kernels {
			done.Go(func() {
				ready.Done()
				ready.Wait()
				_, errs[caller] = k.Run(n)
			})
		}
		done.Wait()
		return time.Since(start), errors.Join(errs...)
	}}), nil
}
