package gemm

import (
	"fmt"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/blas"
	"github.com/hpcbench/hpcbench/internal/cast"
)

// A Func computes C = α·op(A)·op(B) + β·C, as [blas.Gemm] does.
type Func[T blas.Scalar] func(s *blas.Spec, alpha T, a, b []T, beta T, c []T) error

// Adapter returns the adapter that checks and times f, for cli.Main. The cases
// have the given impl, and the type T; adapters for several types may share an
// impl. The spec that f gets is of one product, and spells its leading dimensions.
func Adapter[T blas.Scalar](impl *bench.Implementation, f Func[T]) bench.Adapter {
	return bench.Adapter{
		Suite: name, Impl: impl,
		Supports: func(c bench.Case) error {
			if c.Get("type") != typeName[T]() {
				return fmt.Errorf("%s has no type %s", impl.Name, c.Get("type"))
			}
			return nil
		},
		Prepare: func(env *bench.Env, c bench.Case) (*bench.Trial, error) {
			return looped(oneByOne(f))(newProblem(env, c))
		},
	}
}

func typeName[T blas.Scalar]() string {
	switch any(T(0)).(type) {
	case float32:
		return "f32"
	case float64:
		return "f64"
	case complex64:
		return "c64"
	}
	return "c128"
}

// narrowed converts a value that T can hold.
func narrowed[T blas.Scalar](z complex128) (x T) {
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

// oneByOne gives batches to a function that knows none.
func oneByOne[T blas.Scalar](f Func[T]) Func[T] {
	return func(s *blas.Spec, alpha T, a, b []T, beta T, c []T) error {
		if s.K == 0 { // A and B are empty, but f may insist on room for their lines
			a, b = make([]T, s.Batch*s.A().Stride()), make([]T, s.Batch*s.B().Stride())
		}
		if s.Batch == 1 {
			return f(s, alpha, a, b, beta, c)
		}
		one := *s
		one.Batch = 1
		for t := range s.Batch {
			if err := f(&one, alpha, blas.Of(a, s.A(), t), blas.Of(b, s.B(), t), beta, blas.Of(c, s.C(), t)); err != nil {
				return err
			}
		}
		return nil
	}
}

// looped returns the maker of trials that call f in a loop.
func looped[T blas.Scalar](f Func[T]) func(*problem) (*bench.Trial, error) {
	return func(p *problem) (*bench.Trial, error) {
		return p.concurrently(func(caller int) (bench.Kernel, error) { return loop(p, caller, f), nil })
	}
}

// loop returns the kernel that calls f on one caller's operands.
func loop[T blas.Scalar](p *problem, caller int, f Func[T]) bench.Kernel {
	alpha, beta := narrowed[T](p.alpha), narrowed[T](p.beta)
	memoryA, memoryB, _ := p.operands(caller, 0)
	spec, a, b, results := p.spec, cast.Slice[T](memoryA), cast.Slice[T](memoryB), make([][]T, len(p.results))
	for i := range results {
		_, _, c := p.operands(caller, i)
		results[i] = cast.Slice[T](c)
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

// onHost refuses the types of tensor cores.
func onHost(c bench.Case) error {
	if formats[c.Get("type")].narrow {
		return fmt.Errorf("type %s needs a GPU", c.Get("type"))
	}
	return nil
}

// unaliased is for the implementations that work on copies of A and B.
func unaliased(c bench.Case) error {
	if c.Get("data") == "aliased" {
		return fmt.Errorf("%s copies A and B apart, and so has no data=aliased", c.Impl())
	}
	return nil
}

// byType returns the one of four values that belongs to the case's type.
func byType[V any](c bench.Case, f32, f64, c64, c128 V) V {
	return map[string]V{"f32": f32, "f64": f64, "c64": c64, "c128": c128}[c.Get("type")]
}
