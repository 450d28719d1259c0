package array

import (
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

type mpiKernels[E any] struct{ scanner *prefix.Scanner[E] }

func (k goKernels[E]) Distributed(env *bench.Env) (Distributed, error) {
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
