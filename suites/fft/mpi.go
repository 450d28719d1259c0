package fft

import (
	"errors"
	"math"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/fft"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/mpi/slabfft"
	arrays "github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

func mpiAdapter() bench.Adapter {
	return bench.Adapter{
		Impl:     impl.MPI,
		Cases:    bench.Cases{Timed: mpiTimed, Checked: mpiChecked},
		Supports: mpiSupports,
		Prepare:  prepareOnMPI,
	}
}

func mpiSupports(c bench.Case) error {
	params := parse(c)
	p := params.problem()
	switch {
	case len(p.Shape) == 1:
		return errors.New("a distributed transform has 2 or 3 dimensions")
	case p.Real && p.inPlace:
		return errors.New("a distributed real transform is out of place")
	case p.Batch > 1 || params.members() > 1 || !p.dense() || p.offset.larger() > 0 || p.input != uniformSignal:
		return errors.New("a distributed transform is one dense array of uniform noise")
	case longestColumn(p.Shape, c.Ranks()) > math.MaxInt32:
		return errors.New("a rank receives whole columns, and the limit for their elements is 2^31-1")
	}
	return nil
}

// longestColumn returns the most elements that a rank must receive at once. Pencils
// also exchange columns of the second dimension, from all of a rank's planes together.
func longestColumn(shape []int, ranks int) int {
	_, part := slabfft.Pencil(shape, 0, ranks)
	if len(shape) == 2 || part[1] == shape[1] {
		return shape[0]
	}
	return max(shape[0], part[0]*shape[1])
}

func prepareOnMPI(env *bench.Env, c bench.Case) (*bench.Trial, error) {
	params := parse(c)
	p := params.problem()
	start := time.Now()
	transform, err := planOnMPI(env, &p)
	if err != nil {
		return nil, err
	}
	planning := time.Since(start)

	t := newRankTrial(env, &p)
	kernel := impl.LoopUntilError(func(i int) error {
		slot := i % len(t.in)
		return transform(t.out[slot], t.in[slot])
	})
	kernel.Plan = planning
	result := &bench.Trial{Kernel: kernel, Verify: t.verify}
	for _, out := range t.out {
		result.Outputs = append(result.Outputs, p.outputOf(t.output.over(out)))
	}
	if p.overwrites() {
		result.Slots = len(t.in)
		result.Reset = t.reset
	}
	return result, nil
}

// A distributedTransform is called by every rank, on its own part of the arrays.
type distributedTransform func(dst, src []byte) error

func planOnMPI(env *bench.Env, p *problem) (distributedTransform, error) {
	switch {
	case !p.Real && p.single():
		return planPencils[complex64, complex64](env, p)
	case !p.Real:
		return planPencils[complex128, complex128](env, p)
	case p.Inverse && p.single():
		return planPencils[complex64, float32](env, p)
	case p.Inverse:
		return planPencils[complex128, float64](env, p)
	case p.single():
		return planPencils[float32, complex64](env, p)
	}
	return planPencils[float64, complex128](env, p)
}

// planPencils returns the transform of a plan that lasts as long as the trial.
func planPencils[In, Out fft.Element](env *bench.Env, p *problem) (distributedTransform, error) {
	plan, err := slabfft.NewPencilPlan[In, Out](impl.World(env), fft.Spec{Shape: p.Shape, Inverse: p.Inverse, Threads: env.Threads})
	if err != nil {
		return nil, err
	}
	env.Defer(plan.Close)
	return func(dst, src []byte) error { return plan.Execute(cast.Slice[Out](dst), cast.Slice[In](src)) }, nil
}

// memoryOfRank bounds what the rank with the largest part needs.
func memoryOfRank(p *problem, ranks int) float64 {
	in, out := p.partsOfRank(0, ranks)
	part := float64(max(in.bytes(), out.bytes()))
	// A rank has an input, its copy and an output. Each of two exchanges has a band and
	// the blocks for it. Those hold a column at least, and much less than a large part.
	const mostBandBytes = 300 << 20
	column := float64(p.longest() * p.complexType().Size())
	return 3*part + 4*max(min(part, mostBandBytes), column)
}

// A rankTrial is one rank's part of a distributed trial. The rank makes and weighs
// only its own part of the arrays, and the ranks share only the sums of the probes.
type rankTrial struct {
	group   bench.Group
	input   array // as it was made
	output  array // without memory
	in, out [][]byte
	probes  *probes
	want    sums // of this rank's input
}

func newRankTrial(env *bench.Env, p *problem) *rankTrial {
	t := &rankTrial{group: env.Group, probes: newProbes(p, env.Stream("probes0"))}
	t.input, t.output = p.partsOfRank(env.Group.Rank(), env.Group.Size())
	t.input.data = allocElements(env, "the input", t.input.element, t.input.bytes())
	t.input.fill(p.signal(env.Stream("input0")).piece)
	bench.Freeze(env, "the input", t.input.data)
	t.want = t.probes.ofInput(&t.input)
	for range slotsOf(env, p) {
		in := t.input.data
		out := allocElements(env, "the output", t.output.element, t.output.bytes())
		if p.inPlace {
			in = out
		} else if p.overwrites() {
			in = allocElements(env, "the copy of the input", t.input.element, len(in))
		}
		t.in = append(t.in, in)
		t.out = append(t.out, out)
	}
	return t
}

// partsOfRank returns a rank's parts of the input and of the output, as yet without memory.
func (p *problem) partsOfRank(rank, ranks int) (in, out array) {
	in, out = p.arrays()
	lo, hi := slabfft.Pencil(p.Shape, rank, ranks)
	for _, a := range []*array{&in, &out} {
		skipped := len(a.count) - len(p.Shape)
		for d := range lo {
			a.first[skipped+d] = lo[d]
			a.count[skipped+d] = hi[d] - lo[d]
		}
		a.step[1] = a.count[2] * a.step[2] // A part is dense, though its planes may be cut.
	}
	return in, out
}

func (t *rankTrial) reset() {
	for _, in := range t.in {
		bench.Copy(in, t.input.data)
	}
}

func (t *rankTrial) verify(iterations int) error {
	return arrays.VerifySlots(min(iterations, len(t.out)), t.verifySlot)
}

func (t *rankTrial) verifySlot(slot int) error {
	type bothSums struct{ got, want sums }
	mine := bothSums{got: t.probes.ofOutput(t.output.over(t.out[slot])), want: t.want}
	all, err := bench.Reduce(t.group, mine, func(a, b bothSums) bothSums {
		return bothSums{got: a.got.plus(b.got), want: a.want.plus(b.want)}
	})
	if err != nil {
		return err
	}
	return t.probes.compare(all.got, all.want)
}
