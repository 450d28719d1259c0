package cblas

import (
	"errors"
	"fmt"
	"math"
	"slices"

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
	index, alphaArg := scalar(alpha)
	_, betaArg := scalar(beta)
	r := l.routines[index]
	if r.symbol == 0 {
		return nil, fmt.Errorf("%w: the BLAS has no %cgemm", errors.ErrUnsupported, letters[index])
	}
	if r.fortran {
		spec, swapped := s.In(blas.ColMajor)
		if s = &spec; swapped {
			a, b = b, a
		}
	}
	la, lb, lc := s.A(), s.B(), s.C()
	if size := max(s.M, s.N, s.K, la.LD, lb.LD, lc.LD); size > math.MaxInt32 {
		return nil, fmt.Errorf("%w: a dimension of %d is past 2^31-1, the limit of a BLAS's integers", errors.ErrUnsupported, size)
	}
	integer := native.Int[int]
	before := []native.Arg{integer(orders[s.Order]), integer(transposes[s.TransA]), integer(transposes[s.TransB])}
	var after []native.Arg
	if r.fortran {
		// Everything goes by reference, and the lengths of the strings come last.
		before = []native.Arg{native.String(l.ops[s.TransA:][:1]), native.String(l.ops[s.TransB:][:1])}
		after = []native.Arg{integer(1), integer(1)}
		integer = func(v int) native.Arg { return native.Ptr(&v) }
		alphaArg, betaArg = native.Ptr(&alpha), native.Ptr(&beta)
	}
	before = append(before, integer(s.M), integer(s.N), integer(s.K), alphaArg)
	lda, ldb, ldc := integer(la.LD), integer(lb.LD), integer(lc.LD)
	calls := make([]native.Call, max(s.Batch, 1))
	for i := range calls {
		matrices := []native.Arg{
			native.Slice(blas.Of(a, la, i)), lda, native.Slice(blas.Of(b, lb, i)), ldb, betaArg, native.Slice(blas.Of(c, lc, i)), ldc,
		}
		calls[i] = r.symbol.Record(slices.Concat(before, matrices, after)...)
	}
	return calls, nil
}

// scalar returns the index of T's routine, and x as CBLAS takes it: a real
// number by value and a complex one by reference.
func scalar[T blas.Scalar](x T) (int, native.Arg) {
	switch v := any(x).(type) {
	case float32:
		return 0, native.Float32(v)
	case float64:
		return 1, native.Float64(v)
	case complex64:
		return 2, native.Ptr(&x)
	default:
		return 3, native.Ptr(&x)
	}
}
