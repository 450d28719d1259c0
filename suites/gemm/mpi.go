package gemm

import (
	"errors"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/blas"
	"github.com/hpcbench/hpcbench/mpi/gridgemm"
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
		if p.home == homeGrid {
			return errors.Join(onHost(c), p.unaliased(c.Impl()))
		}
		return errors.Join(onHost(c), p.unaliased(c.Impl()), gridgemm.Fits(new(p.wholeSpec())))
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
		return byType(p.typ, onGrid[float32], onGrid[float64], onGrid[complex64], onGrid[complex128])(env, p, grid)
	}
	return byType(p.typ, fromRoot[float32], fromRoot[float64], fromRoot[complex64], fromRoot[complex128])(env, p, grid)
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
	share := wholeShare(0, 0, 0)
	if env.Group.Rank() == 0 {
		share = wholeShare(c.m, c.n, c.k)
	}
	return distributedTrial[T](newSharedProblem(env, c, share), plan, planning), nil
}

// onGrid gives each rank its own blocks, and the ranks judge the result together.
func onGrid[T blas.Scalar](env *bench.Env, c params, grid *gridgemm.Grid) (*bench.Trial, error) {
	p := newSharedProblem(env, c, gridShare(env.Group, c.m, c.n, c.k))
	spec := p.spec
	spec.M, spec.N = c.m, c.n
	start := time.Now()
	summa, err := gridgemm.NewSumma[T](grid, spec)
	if err != nil {
		return nil, err
	}
	return distributedTrial[T](p, summa, time.Since(start)), nil
}

// A distributedGemm is a gridgemm.Plan or a gridgemm.Summa.
type distributedGemm[T blas.Scalar] interface {
	Gemm(alpha T, a, b []T, beta T, c []T) error
	Workspace() [][]T
}

// distributedTrial returns the trial that calls g. It poisons the buffers that g receives
// into, which would otherwise keep the right operands from the call before.
func distributedTrial[T blas.Scalar](p *problem, g distributedGemm[T], planning time.Duration) *bench.Trial {
	t := p.trial(funcKernel(p, 0, func(_ *blas.Spec, alpha T, a, b []T, beta T, c []T) error {
		return g.Gemm(alpha, a, b, beta, c)
	}))
	t.Plan = planning
	t.Reset = func() {
		p.reset()
		for _, buffer := range g.Workspace() {
			bench.Poison(buffer)
		}
	}
	return t
}
