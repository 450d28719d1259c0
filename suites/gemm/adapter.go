package gemm

import (
	"fmt"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/blas"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/suites/internal/element"
)

// A Func computes C = α·op(A)·op(B) + β·C, as [blas.Gemm] does.
type Func[T blas.Scalar] func(s *blas.Spec, alpha T, a, b []T, beta T, c []T) error

// Adapter returns the adapter that checks and times f, for cli.Main. The cases
// have the given implementation, and the type T; adapters for several types may share an
// implementation. The spec that f gets is of one product, and spells its leading dimensions.
func Adapter[T blas.Scalar](implementation *bench.Implementation, f Func[T]) bench.Adapter {
	return bench.Adapter{
		Suite: name,
		Impl:  implementation,
		Supports: func(c bench.Case) error {
			if typ := parse(c).typ; typ != element.Of[T]() {
				return fmt.Errorf("%s has no type %s", implementation.Name, typ)
			}
			return nil
		},
		Prepare: func(env *bench.Env, c bench.Case) (*bench.Trial, error) {
			return funcTrial(newProblem(env, parse(c)), oneByOne(f)), nil
		},
	}
}

// oneByOne returns the function that hands the products of a batch to f one at a time.
func oneByOne[T blas.Scalar](f Func[T]) Func[T] {
	return func(s *blas.Spec, alpha T, a, b []T, beta T, c []T) error {
		if s.K == 0 { // A and B are empty, but f may insist on room for their lines.
			a = make([]T, s.Batch*s.A().Stride())
			b = make([]T, s.Batch*s.B().Stride())
		}
		if s.Batch == 1 {
			return f(s, alpha, a, b, beta, c)
		}
		single := *s
		single.Batch = 1
		for t := range s.Batch {
			if err := f(&single, alpha, blas.Of(a, s.A(), t), blas.Of(b, s.B(), t), beta, blas.Of(c, s.C(), t)); err != nil {
				return err
			}
		}
		return nil
	}
}

// funcTrial returns the trial in which each caller calls f in a loop.
func funcTrial[T blas.Scalar](p *problem, f Func[T]) *bench.Trial {
	kernels := make([]bench.Kernel, p.callers)
	for caller := range kernels {
		kernels[caller] = funcKernel(p, caller, f)
	}
	return p.concurrentTrial(kernels)
}

// funcKernel returns the kernel that calls f on one caller's operands.
func funcKernel[T blas.Scalar](p *problem, caller int, f Func[T]) bench.Kernel {
	spec := p.spec
	alpha, beta := convert[T](p.alpha), convert[T](p.beta)
	a, b, _ := typedOperands[T](p, caller, 0)
	results := make([][]T, len(p.results))
	for i := range results {
		_, _, results[i] = typedOperands[T](p, caller, i)
	}
	return bench.Kernel{Run: func(n int) (time.Duration, error) {
		start := time.Now()
		for i := range n {
			if err := f(&spec, alpha, a, b, beta, results[min(i, len(results)-1)]); err != nil {
				return 0, err
			}
		}
		return time.Since(start), nil
	}}
}

// typedOperands is [problem.operands] as slices of T.
func typedOperands[T blas.Scalar](p *problem, caller, iteration int) (a, b, c []T) {
	memoryA, memoryB, memoryC := p.operands(caller, iteration)
	return cast.Slice[T](memoryA), cast.Slice[T](memoryB), cast.Slice[T](memoryC)
}

// convert returns z as a T, which must be able to hold it.
func convert[T blas.Scalar](z complex128) (x T) {
	switch x := any(&x).(type) {
	case *float32:
		*x = float32(real(z))
	case *float64:
		*x = real(z)
	case *complex64:
		*x = complex64(z)
	case *complex128:
		*x = z
	}
	return x
}

// byType returns the one of four values that belongs to one of the [hostTypes].
func byType[V any](t element.Type, f32, f64, c64, c128 V) V {
	switch t {
	case element.F32:
		return f32
	case element.F64:
		return f64
	case element.C64:
		return c64
	default:
		return c128
	}
}

// onHost refuses the types of tensor cores.
func onHost(c bench.Case) error {
	if typ := parse(c).typ; isTensorType(typ) {
		return fmt.Errorf("type %s needs a GPU", typ)
	}
	return nil
}

// unaliased refuses data=aliased, for an implementation that works on copies of A and B.
func (p *params) unaliased(label string) error {
	if p.data == aliasedData {
		return fmt.Errorf("%s copies A and B apart, and so has no data=aliased", label)
	}
	return nil
}
