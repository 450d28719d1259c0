package array

import (
	"math/rand/v2"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/mpi/prefix"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

// Distributed is [Kernels] over the ranks of a job, by package prefix.
type Distributed interface {
	Scan(out []byte, x Operands) error
	Fold(out, in []byte) error
}

// Distributed returns the operator's kernels on MPI, for as long as the trial lasts.
func (op *Operator) Distributed(env *bench.Env) (Distributed, error) {
	return op.Go.(interface {
		distributed(*bench.Env) (Distributed, error)
	}).distributed(env)
}

type mpiKernels[E any] struct{ scanner *prefix.Scanner[E] }

func (k goKernels[E]) distributed(env *bench.Env) (Distributed, error) {
	scanner, err := prefix.New(impl.World(env), algos.Threads(env.Threads), k.op)
	if err != nil {
		return nil, err
	}
	env.Defer(scanner.Close)
	return mpiKernels[E]{scanner}, nil
}

func (k mpiKernels[E]) Scan(out []byte, x Operands) error {
	dst, src := cast.Slice[E](out), cast.Slice[E](x.In)
	switch {
	case x.First != nil:
		return k.scanner.ExclusiveScan(dst, src, cast.Slice[E](x.First)[0])
	case x.Heads != nil:
		return k.scanner.SegmentedScan(dst, src, x.Heads)
	}
	return k.scanner.InclusiveScan(dst, src)
}

func (k mpiKernels[E]) Fold(out, in []byte) (err error) {
	cast.Slice[E](out)[0], err = k.scanner.Fold(cast.Slice[E](in))
	return err
}

// OtherRanks lists the counts of ranks, beside 2, at which a preset samples a
// distributed algorithm. Each costs a launch, and may oversubscribe the CPUs.
func OtherRanks(p bench.Preset) string { return bench.Pick(p, "2", "1,3", "1,3,4,5") }

// DistributedEdges is [Edges] for a scan or a fold on MPI. The local work is that
// of impl=go, so these are about the seams: empty, short and unequal parts.
func DistributedEdges(p bench.Preset, r *rand.Rand, values string) []bench.Sweep {
	sweeps := append([]bench.Sweep{
		bench.Sweepf("%s/n=%s", AllOperators, bench.Pick(p, "5", "0,1,5,131", Every(0, 40))),
		bench.Sweepf("op=sum,affine/type=u32/n=%s,70001/repeat=2", Every(0, 9)),
		bench.Sweepf("op=affine/type=u64/n=0,1,2,4,7,1001/ranks=%s", OtherRanks(p)),
	}, RandomCases(r, bench.Pick(p, 5, 40, 2000), 1<<16)...)
	for i := range sweeps {
		sweeps[i] += bench.Sweep("/" + values)
	}
	return sweeps
}
