package cblas

import (
	"errors"
	"fmt"
	"math"

	"github.com/hpcbench/hpcbench/blas"
	"github.com/hpcbench/hpcbench/native"
)

// The values of CBLAS_ORDER and CBLAS_TRANSPOSE in cblas.h.
var (
	orders     = [...]int{blas.RowMajor: 101, blas.ColMajor: 102}
	transposes = [...]int{blas.NoTrans: 111, blas.Trans: 112, blas.ConjTrans: 113}
)

// Gemm is [blas.Gemm] on the library, whose threads [Library.SetThreads] limits.
// The error wraps [errors.ErrUnsupported] if the library has no gemm for T, or
// if a size does not fit in 32 bits.
func Gemm[T blas.Scalar](l *Library, s *blas.Spec, alpha T, a, b []T, beta T, c []T) error {
	calls, err := Record(l, s, alpha, a, b, beta, c)
	for _, call := range calls {
		_ = call.Do() // A BLAS returns no status.
	}
	return err
}

// Record returns the calls that [Gemm] would make, one for each product of the batch.
func Record[T blas.Scalar](l *Library, s *blas.Spec, alpha T, a, b []T, beta T, c []T) ([]native.Call, error) {
	if err := s.Check(len(a), len(b), len(c)); err != nil {
		return nil, err
	}
	index := routineIndex[T]()
	r := l.routines[index]
	if r.symbol == 0 {
		return nil, fmt.Errorf("%w: the BLAS has no %cgemm", errors.ErrUnsupported, letters[index])
	}
	if size := max(s.M, s.N, s.K, s.A().LD, s.B().LD, s.C().LD); size > math.MaxInt32 {
		return nil, fmt.Errorf("%w: a dimension of %d is past 2^31-1, the limit of a BLAS's integers", errors.ErrUnsupported, size)
	}
	calls := make([]native.Call, max(s.Batch, 1))
	for i := range calls {
		p := product[T]{spec: *s, alpha: alpha, beta: beta, a: blas.Of(a, s.A(), i), b: blas.Of(b, s.B(), i), c: blas.Of(c, s.C(), i)}
		if r.api == fortranAPI {
			calls[i] = r.symbol.Record(p.fortranArgs(l.transposeLetters)...)
		} else {
			calls[i] = r.symbol.Record(p.cblasArgs()...)
		}
	}
	return calls, nil
}

// routineIndex returns the place of T's routine in [letters].
func routineIndex[T blas.Scalar]() int {
	switch any(T(0)).(type) {
	case float32:
		return 0
	case float64:
		return 1
	case complex64:
		return 2
	default:
		return 3
	}
}

// A product is the arguments of one call.
type product[T blas.Scalar] struct {
	spec        blas.Spec
	alpha, beta T
	a, b, c     []T
}

func (p product[T]) cblasArgs() []native.Arg {
	s := &p.spec
	return []native.Arg{
		native.Int(orders[s.Order]), native.Int(transposes[s.TransA]), native.Int(transposes[s.TransB]),
		native.Int(s.M), native.Int(s.N), native.Int(s.K),
		cblasScalar(p.alpha),
		native.Slice(p.a), native.Int(s.A().LD),
		native.Slice(p.b), native.Int(s.B().LD),
		cblasScalar(p.beta),
		native.Slice(p.c), native.Int(s.C().LD),
	}
}

// cblasScalar passes a real number by value and a complex one by reference.
func cblasScalar[T blas.Scalar](x T) native.Arg {
	switch v := any(x).(type) {
	case float32:
		return native.Float32(v)
	case float64:
		return native.Float64(v)
	default:
		return native.Ptr(&x)
	}
}

// fortranArgs passes a column-major product, with everything by reference.
func (p product[T]) fortranArgs(transposeLetters string) []native.Arg {
	s, swapped := p.spec.In(blas.ColMajor)
	if swapped {
		p.a, p.b = p.b, p.a
	}
	return []native.Arg{
		native.String(transposeLetters[s.TransA:][:1]), native.String(transposeLetters[s.TransB:][:1]),
		byReference(s.M), byReference(s.N), byReference(s.K),
		byReference(p.alpha),
		native.Slice(p.a), byReference(s.A().LD),
		native.Slice(p.b), byReference(s.B().LD),
		byReference(p.beta),
		native.Slice(p.c), byReference(s.C().LD),
		native.Int(1), native.Int(1), // the lengths of the two strings
	}
}

func byReference[T int | blas.Scalar](x T) native.Arg { return native.Ptr(&x) }
