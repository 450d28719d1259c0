package fft

import (
	"errors"
	"math"
	"math/rand/v2"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/fft"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/mpi/slabfft"
	arrays "github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

func mpiAdapter() bench.Adapter {
	return bench.Adapter{Impl: impl.MPI, Cases: bench.Cases{Timed: timedOnMPI, Checked: checkedOnMPI}, Supports: bySlabs, Prepare: onMPI}
}

func bySlabs(c bench.Case) error {
	switch p := problemOf(c); {
	case len(p.Shape) == 1:
		return errors.New("a distributed transform has 2 or 3 dimensions")
	case p.Real && p.inPlace:
		return errors.New("a distributed real transform is out of place")
	case p.Batch > 1 || members(c) > 1 || !p.dense() || larger(c, "offset") > 0 || p.input != "uniform":
		return errors.New("a distributed transform is one dense array of uniform noise")
	case max(p.Shape[0], points(p.Shape[1:])) > math.MaxInt32:
		return errors.New("MPI counts slices and their elements in a C int, so the limit for each is 2^31-1")
	}
	return nil
}

func onMPI(env *bench.Env, c bench.Case) (*bench.Trial, error) {
	p, world := problemOf(c), impl.World(env)
	start := time.Now()
	switch {
	case !p.Real && p.single:
		plan, err := slabfft.NewPlan[complex64](world, p.Shape, p.Inverse, env.Threads)
		return slabTrial(env, &p, plan, time.Since(start), err)
	case !p.Real:
		plan, err := slabfft.NewPlan[complex128](world, p.Shape, p.Inverse, env.Threads)
		return slabTrial(env, &p, plan, time.Since(start), err)
	case p.Inverse && p.single:
		plan, err := slabfft.NewInversePlan[complex64, float32](world, p.Shape, env.Threads)
		return slabTrial(env, &p, plan, time.Since(start), err)
	case p.Inverse:
		plan, err := slabfft.NewInversePlan[complex128, float64](world, p.Shape, env.Threads)
		return slabTrial(env, &p, plan, time.Since(start), err)
	case p.single:
		plan, err := slabfft.NewForwardPlan[float32, complex64](world, p.Shape, env.Threads)
		return slabTrial(env, &p, plan, time.Since(start), err)
	}
	plan, err := slabfft.NewForwardPlan[float64, complex128](world, p.Shape, env.Threads)
	return slabTrial(env, &p, plan, time.Since(start), err)
}

// slabTrial returns the trial of a plan, unless planning failed. A rank makes and
// weighs its own slabs alone, and the ranks share only the sums of the probes.
func slabTrial[In, Out fft.Element](env *bench.Env, p *problem, plan *slabfft.Plan[In, Out], planning time.Duration, err error) (*bench.Trial, error) {
	if err != nil {
		return nil, err
	}
	env.Defer(plan.Close)
	in, out := p.slabs(env.Group)
	in.data = in.alloc(env, "the input", in.bytes())
	in.fill(p.signal(env.Stream("input0")))
	bench.Freeze(env, "the input", in.data)
	probes := newProbes(p, env.Stream("probes0"))
	want := probes.ofInput(&in)

	slots := slotsOf(env, p)
	src, dst := make([][]In, slots), make([][]Out, slots)
	for slot := range slots {
		source, result := in.data, out.alloc(env, "the output", out.bytes())
		if p.inPlace {
			source = result
		} else if p.overwrites() {
			source = in.alloc(env, "the copy of the input", in.bytes())
		}
		src[slot], dst[slot] = cast.Slice[In](source), cast.Slice[Out](result)
	}
	t := &bench.Trial{Kernel: impl.Together(env, impl.Live(func(i int) error { return plan.Execute(dst[i%slots], src[i%slots]) }))}
	t.Plan = planning
	for _, result := range dst {
		t.Outputs = append(t.Outputs, p.output(out.over(cast.Bytes(result))))
	}
	if p.overwrites() {
		t.Slots = slots
		t.Reset = func() {
			for _, source := range src {
				bench.Copy(source, cast.Slice[In](in.data))
			}
		}
	}
	verify := func(slot int) error {
		shares, err := arrays.Gather(env.Group, [2]sums{probes.ofOutput(out.over(cast.Bytes(dst[slot]))), want})
		if err != nil {
			return err
		}
		var got, want sums
		for _, share := range shares {
			got.add(share[0])
			want.add(share[1])
		}
		return probes.compare(got, want)
	}
	t.Verify = func(n int) error { return arrays.VerifySlots(min(n, slots), verify) }
	return t, nil
}

// slabs returns this rank's parts of the input and of the output, as yet without memory.
func (p *problem) slabs(group bench.Group) (in, out array) {
	in, out = p.arrays()
	d := len(in.count) - len(p.Shape)
	lo, hi := slabfft.Slab(p.Shape[0], group.Rank(), group.Size())
	in.first[d], in.count[d], out.first[d], out.count[d] = lo, hi-lo, lo, hi-lo
	return in, out
}

func timedOnMPI(preset bench.Preset, _ *bench.Implementation, _ bench.Machine) []bench.Sweep {
	return bench.Pick(preset,
		[]bench.Sweep{"type=f32/n=64x64"},
		[]bench.Sweep{"type=c64/n=256x256,64x64x64"},
		[]bench.Sweep{allTypes + "/n=256x256,1Kx1K,64x64x64,128x128x128/ranks=1,2"})
}

// checkedOnMPI is about the exchange: the local transforms are those of impl=go.
// Some shapes leave a rank without rows or without columns.
func checkedOnMPI(preset bench.Preset, _ *bench.Implementation, _ bench.Machine, r *rand.Rand) []bench.Sweep {
	sweeps := []bench.Sweep{
		allTypes + "/n=1x1,1x9,9x1,2x2,3x4,17x12,1x1x1,2x2x2,7x5x3,11x1x16/" + allModes,
		allTypes + "/n=33x31/" + bothDirections + "/repeat=2/align=element,fence",
		bench.Sweepf("type=c128,f32/n=2x2,7x5x3,61x47/%s/ranks=%s", bothDirections, arrays.OtherRanks(preset)),
		bench.Sweepf("%s/n=%s", allTypes, bench.Pick(preset, "64x64", "300x257,40x50x30", "2Kx1025,130x128x126")),
	}
	for range bench.Pick(preset, 5, 30, 2000) {
		sweeps = append(sweeps, bench.Sweepf("type=%s/n=%s/%s",
			[...]string{"c64", "c128", "f32", "f64"}[r.IntN(4)], randomShape(r, bench.Pick(preset, 1<<10, 1<<14, 1<<20)), bothDirections))
	}
	return sweeps
}
