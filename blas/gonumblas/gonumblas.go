// Package gonumblas makes gonum multiply matrices with [blas.Gemm]. After
//
//	gonumblas.Use()
//
// mat.Dense.Mul and the blocked factorizations of gonum's LAPACK run on the kernels
// of package blas. Every routine but gemm stays gonum's own.
package gonumblas

import (
	api "gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/cblas128"
	"gonum.org/v1/gonum/blas/cblas64"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/hpcbench/hpcbench/blas"
)

// Use gives gonum an [Implementation] on all threads, for each of the four types.
// Like blas64.Use, it must not be called while another goroutine uses gonum.
func Use() {
	blas32.Use(Implementation{})
	blas64.Use(Implementation{})
	cblas64.Use(Implementation{})
	cblas128.Use(Implementation{})
}

// An Implementation is gonum's BLAS with the gemm of package blas. It is an argument
// for blas32.Use, blas64.Use, cblas64.Use and cblas128.Use.
//
// A bad argument gives the same panic as in gonum. Sums are grouped otherwise, so they
// round otherwise, and a zero in A does not hide a NaN or an infinity in B.
type Implementation struct {
	gonum.Implementation

	// Threads limits the goroutines of a product. Zero allows GOMAXPROCS.
	Threads int
}

// Sgemm computes C = α·op(A)·op(B) + β·C on row-major matrices of float32.
func (i Implementation) Sgemm(tA, tB api.Transpose, m, n, k int, alpha float32, a []float32, lda int, b []float32, ldb int, beta float32, c []float32, ldc int) {
	done := gemm(i.Threads, tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	if !done {
		i.Implementation.Sgemm(tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Dgemm is [Implementation.Sgemm] for float64.
func (i Implementation) Dgemm(tA, tB api.Transpose, m, n, k int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	done := gemm(i.Threads, tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	if !done {
		i.Implementation.Dgemm(tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Cgemm is [Implementation.Sgemm] for complex64.
func (i Implementation) Cgemm(tA, tB api.Transpose, m, n, k int, alpha complex64, a []complex64, lda int, b []complex64, ldb int, beta complex64, c []complex64, ldc int) {
	done := gemm(i.Threads, tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	if !done {
		i.Implementation.Cgemm(tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Zgemm is [Implementation.Sgemm] for complex128.
func (i Implementation) Zgemm(tA, tB api.Transpose, m, n, k int, alpha complex128, a []complex128, lda int, b []complex128, ldb int, beta complex128, c []complex128, ldc int) {
	done := gemm(i.Threads, tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	if !done {
		i.Implementation.Zgemm(tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// gemm reports whether it has computed the product. It leaves C alone if an argument is
// in doubt, so that gonum can accept the call or refuse it in its own words.
func gemm[T blas.Scalar](threads int, tA, tB api.Transpose, m, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int) bool {
	// A Spec allows a leading dimension of 0, and needs no operands if K is 0. Gonum differs.
	if min(lda, ldb, ldc, k) < 1 {
		return false
	}
	spec := blas.Spec{
		M: m, N: n, K: k,
		Order:  blas.RowMajor,
		TransA: transpose(tA), TransB: transpose(tB),
		LDA: lda, LDB: ldb, LDC: ldc,
		Threads: threads,
	}
	return blas.Gemm(&spec, alpha, a, b, beta, c) == nil
}

// transpose translates an operation. An unknown one stays unknown.
func transpose(t api.Transpose) blas.Transpose {
	switch t {
	case api.NoTrans:
		return blas.NoTrans
	case api.Trans:
		return blas.Trans
	case api.ConjTrans:
		return blas.ConjTrans
	}
	return blas.ConjTrans + 1
}
