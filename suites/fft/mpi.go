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
	case max(p.Shape[0], points(p.Shape[1:])) > math.MaxInt32:
		return errors.New("MPI counts slices and their elements in a C int, so the limit for each is 2^31-1")
	}
	return nil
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
	kernel := impl.Live(func(i int) error {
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
	world := impl.World(env)
	switch {
	case !p.Real && p.single():
		plan, err := slabfft.NewPlan[complex64](world, p.Shape, p.Inverse, env.Threads)
		return onBytes(env, plan, err)
	case !p.Real:
		plan, err := slabfft.NewPlan[complex128](world, p.Shape, p.Inverse, env.Threads)
		return onBytes(env, plan, err)
	case p.Inverse && p.single():
		plan, err := slabfft.NewInversePlan[complex64, float32](world, p.Shape, env.Threads)
		return onBytes(env, plan, err)
	case p.Inverse:
		plan, err := slabfft.NewInversePlan[complex128, float64](world, p.Shape, env.Threads)
		return onBytes(env, plan, err)
	case p.single():
		plan, err := slabfft.NewForwardPlan[float32, complex64](world, p.Shape, env.Threads)
		return onBytes(env, plan, err)
	}
	plan, err := slabfft.NewForwardPlan[float64, complex128](world, p.Shape, env.Threads)
	return onBytes(env, plan, err)
}

// onBytes returns the transform of a plan that lasts as long as the trial, unless planning failed.
func onBytes[In, Out fft.Element](env *bench.Env, plan *slabfft.Plan[In, Out], err error) (distributedTransform, error) {
	if err != nil {
		return nil, err
	}
	env.Defer(plan.Close)
	return func(dst, src []byte) error { return plan.Execute(cast.Slice[Out](dst), cast.Slice[In](src)) }, nil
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
	t.input, t.output = p.partsOfRank(env.Group)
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

// partsOfRank returns this rank's parts of the input and of the output, as yet without memory.
func (p *problem) partsOfRank(group bench.Group) (in, out array) {
	in, out = p.arrays()
	d := len(in.count) - len(p.Shape)
	lo, hi := slabfft.Slab(p.Shape[0], group.Rank(), group.Size())
	for _, a := range []*array{&in, &out} {
		a.first[d] = lo
		a.count[d] = hi - lo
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
