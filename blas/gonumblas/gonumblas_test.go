package gonumblas_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	api "gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/cblas128"
	"gonum.org/v1/gonum/blas/cblas64"
	"gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/mat"

	"github.com/hpcbench/hpcbench/blas"
	"github.com/hpcbench/hpcbench/blas/gonumblas"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/testkit/isatest"
)

type gemm[T blas.Scalar] func(tA, tB api.Transpose, m, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int)

// integers returns n elements whose numbers, of type F, are so small that products are exact.
func integers[T blas.Scalar, F float32 | float64](r *rand.Rand, n int) []T {
	elements := make([]T, n)
	numbers := cast.Slice[F](elements)
	for i := range numbers {
		numbers[i] = F(r.IntN(5) - 2)
	}
	return elements
}

// agrees compares the results and the panics of two routines, on arguments of which a few are bad.
func agrees[T blas.Scalar, F float32 | float64](t *testing.T, ours, theirs gemm[T]) {
	r := rand.New(rand.NewPCG(1, 1))
	spoil := func(v int) int {
		if r.IntN(40) > 0 {
			return v
		}
		return []int{-1, 0, v - 1}[r.IntN(3)]
	}
	matrix := func(op api.Transpose, rows, columns int) (elements []T, ld int) {
		if op != api.NoTrans {
			rows, columns = columns, rows
		}
		ld = max(columns, 1) + r.IntN(2)
		return integers[T, F](r, max(spoil((rows-1)*ld+columns), 0)), spoil(ld)
	}
	ops := []api.Transpose{api.NoTrans, api.Trans, api.ConjTrans}
	const trials = 600
	refused := 0
	for range trials {
		tA := api.Transpose(spoil(int(ops[r.IntN(3)])))
		tB := api.Transpose(spoil(int(ops[r.IntN(3)])))
		m, n, k := r.IntN(20), r.IntN(20), r.IntN(20)
		a, lda := matrix(tA, m, k)
		b, ldb := matrix(tB, k, n)
		c, ldc := matrix(api.NoTrans, m, n)
		m, n, k = spoil(m), spoil(n), spoil(k)
		scalars := integers[T, F](r, 2)
		call := func(f gemm[T]) (result []T, refusal string) {
			defer func() { refusal, _ = recover().(string) }()
			result = slices.Clone(c)
			f(tA, tB, m, n, k, scalars[0], a, lda, b, ldb, scalars[1], result, ldc)
			return result, ""
		}
		got, gotRefusal := call(ours)
		want, wantRefusal := call(theirs)
		if gotRefusal != wantRefusal || !slices.Equal(got, want) {
			t.Fatalf("%T %c%c %dx%dx%d: got %v %q, want %v %q", c, tA, tB, m, n, k, got, gotRefusal, want, wantRefusal)
		}
		if wantRefusal != "" {
			refused++
		}
	}
	if refused < trials/20 || refused > trials/2 {
		t.Errorf("%d of %d calls were refused, so one kind of call is hardly tested", refused, trials)
	}
}

func TestResultsAndPanicsAreThoseOfGonum(t *testing.T) {
	isatest.Each(t, func(t *testing.T) {
		ours, theirs := gonumblas.Implementation{}, gonum.Implementation{}
		agrees[float32, float32](t, ours.Sgemm, theirs.Sgemm)
		agrees[float64, float64](t, ours.Dgemm, theirs.Dgemm)
		agrees[complex64, float32](t, ours.Cgemm, theirs.Cgemm)
		agrees[complex128, float64](t, ours.Zgemm, theirs.Zgemm)
	})
}

func TestUseServesEveryType(t *testing.T) {
	gonumblas.Use()
	ours := gonumblas.Implementation{}
	if blas32.Implementation() != ours || blas64.Implementation() != ours || cblas64.Implementation() != ours || cblas128.Implementation() != ours {
		t.Error("a type has kept gonum's BLAS")
	}
	// Gonum skips a zero in A, so only our kernels give NaN here.
	var c mat.Dense
	c.Mul(mat.NewDense(1, 1, []float64{0}), mat.NewDense(1, 1, []float64{math.Inf(1)}))
	if !math.IsNaN(c.At(0, 0)) {
		t.Errorf("0·∞ is %v, so Mul has not reached the kernels", c.At(0, 0))
	}
}

// A blocked LU factorization multiplies parts of one matrix, whose rows interleave.
func TestLAPACKSolvesASystem(t *testing.T) {
	gonumblas.Use()
	const n = 203
	r := rand.New(rand.NewPCG(2, 2))
	a := mat.NewDense(n, n, integers[float64, float64](r, n*n))
	want := mat.NewVecDense(n, integers[float64, float64](r, n))
	var b, got mat.VecDense
	b.MulVec(a, want)
	if err := got.SolveVec(a, &b); err != nil {
		t.Fatal(err)
	}
	if !mat.EqualApprox(&got, want, 1e-9) {
		t.Errorf("the solution is %v, want %v", got.RawVector().Data, want.RawVector().Data)
	}
}
