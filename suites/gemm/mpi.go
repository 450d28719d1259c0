package gemm

import (
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/blas"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/mpi/gridgemm"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

var mpiAdapter = bench.Adapter{
	Impl:  impl.MPI,
	Axes:  []bench.Axis{homeAxis},
	Cases: bench.Cases{Timed: timedOnMPI, Checked: checkedOnMPI},
	Supports: func(c bench.Case) error {
		p := parse(c)
		if p.callers > 1 {
			return errors.New("MPI is called from one thread, and so has one caller")
		}
		return errors.Join(onHost(c), p.unaliased(c.Impl()), gridgemm.Fits(new(p.largestSpec())))
	},
	Prepare: prepareMPI,
}

func prepareMPI(env *bench.Env, c bench.Case) (*bench.Trial, error) {
	grid, err := gridgemm.NewGrid(impl.World(env))
	if err != nil {
		return nil, err
	}
	env.Defer(grid.Close)
	p := parse(c)
	if p.home == homeGrid {
		return byType(p.typ, onGrid[float32], onGrid[float64], onGrid[complex64], onGrid[complex128])(env, p, grid), nil
	}
	return byType(p.typ, fromRoot[float32], fromRoot[float64], fromRoot[complex64], fromRoot[complex128])(env, p, grid)
}

// largestSpec returns the largest product whose matrices one process holds.
func (p *params) largestSpec() blas.Spec {
	if p.home != homeGrid {
		return p.wholeSpec()
	}
	rows, columns := gridgemm.Shape(p.ranks)
	return p.sizedSpec((p.m+rows-1)/rows, (p.n+columns-1)/columns, p.k)
}

// fromRoot judges the result on rank 0, where the algorithm delivers it. The problem
// of the other ranks is empty.
func fromRoot[T blas.Scalar](env *bench.Env, c params, grid *gridgemm.Grid) (*bench.Trial, error) {
	spec := c.wholeSpec()
	spec.Threads = env.Threads
	start := time.Now()
	plan, err := gridgemm.NewPlan[T](grid, spec)
	if err != nil {
		return nil, err
	}
	planning := time.Since(start)
	env.Defer(plan.Close)
	var block gridgemm.Block
	if env.Group.Rank() == 0 {
		block.M, block.N = spec.M, spec.N
	}
	p := newBlockProblem(env, c, block)
	kernel := funcKernel(p, 0, func(_ *blas.Spec, alpha T, a, b []T, beta T, c []T) error {
		return plan.Gemm(alpha, a, b, beta, c)
	})
	kernel.Plan = planning
	return receivingTrial(p, kernel, plan.Workspace()), nil
}

// receivingTrial returns the trial of a kernel that receives its operands into some
// buffers. It poisons those buffers, which would otherwise keep the right operands
// from the call before.
func receivingTrial[T blas.Scalar](p *problem, kernel bench.Kernel, buffers [][]T) *bench.Trial {
	t := p.trial(kernel)
	t.Reset = func() {
		p.reset()
		for _, buffer := range buffers {
			bench.Poison(buffer)
		}
	}
	return t
}

// onGrid gives each rank its block as a problem of its own. The rank judges the block
// against slices that it made itself, not against those that it received.
func onGrid[T blas.Scalar](env *bench.Env, c params, grid *gridgemm.Grid) *bench.Trial {
	p := newBlockProblem(env, c, grid.Block(c.m, c.n))
	a, b, _ := typedOperands[T](p, 0, 0)
	var received [][]T
	if !grid.HasA() {
		a = cast.Slice[T](p.allocate("the received A", p.a.Layout, 1).memory)
		received = append(received, a)
	}
	if !grid.HasB() {
		b = cast.Slice[T](p.allocate("the received B", p.b.Layout, 1).memory)
		received = append(received, b)
	}
	kernel := funcKernel(p, 0, func(s *blas.Spec, alpha T, _, _ []T, beta T, c []T) error {
		return gridgemm.Multiply(grid, s, alpha, a, b, beta, c)
	})
	return receivingTrial(p, kernel, received)
}

func timedOnMPI(p bench.Preset, _ *bench.Implementation, _ bench.Machine) []bench.Sweep {
	return bench.Pick(p,
		[]bench.Sweep{"type=f64/n=256"},
		[]bench.Sweep{"type=f64/n=256,1024"},
		[]bench.Sweep{"type=f32,f64/n=256,1000,2048/home=root,grid/ranks=1,2"})
}

// checkedOnMPI is about slices and blocks that are empty, short and unequal: the
// local products are those of impl=go.
func checkedOnMPI(p bench.Preset, _ *bench.Implementation, _ bench.Machine, r *rand.Rand) []bench.Sweep {
	sweeps := slices.Concat(exampleSweeps, randomSweeps(r, bench.Pick(p, 5, 40, 2000), 1<<18), []bench.Sweep{
		"type=f64/n=0,0x3x2,3x0x2,5x3x0,1,8,7x5x3/order=col,row/beta=0,other/pad=0,1/data=exact",
		"type=c128/n=211x130x97/trans=nn,ct/beta=1/data=exact/repeat=2",
		bench.Sweepf("type=f32/n=2x1x3,12,23x17x5/beta=other/data=exact/ranks=%s", array.OtherRanks(p)),
	})
	for i := range sweeps {
		sweeps[i] += "/home=root,grid"
	}
	return sweeps
}
