// Package blas multiplies matrices of float32, float64, complex64 and complex128
// in Go, at the speed of a tuned BLAS and with no cgo.
//
// [Gemm] has kernels for AVX-512 and AVX2, and portable ones for other CPUs. A
// repeated call allocates nothing, and calls may run concurrently. The
// subpackages run the same [Spec] on a system BLAS and on cuBLAS.
package blas

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/internal/cpu/isa"
	"github.com/hpcbench/hpcbench/internal/kernel/tile"
)

// Gemm computes C = α·op(A)·op(B) + β·C, for each product of the batch. As in
// the BLAS, β = 0 leaves C unread and α = 0 leaves A and B unread, so that a NaN
// there does not reach the result. C must not overlap A or B.
//
// The error is that of [Spec.Check]; C is then unchanged.
func Gemm[T Scalar](s *Spec, alpha T, a, b []T, beta T, c []T) error {
	// A product of 4×4 matrices is fewer instructions than its checks, so the
	// commonest small ones take straight code that calls nothing before the kernel.
	size, kind := int(unsafe.Sizeof(alpha)), typeOf[T]()
	if kind > f64 || isa.Active != isa.AVX512 || alpha == 0 || !s.isSmall() {
		return anyProduct(s, alpha, a, b, beta, c)
	}
	var l tile.Low
	var slackA, slackB, slackC int
	switch l.K, l.C = s.K, startOf(c); {
	case s.Order == ColMajor && s.TransA == NoTrans && s.TransB <= ConjTrans:
		l.M, l.N, l.A, l.B = s.M, s.N, startOf(a), startOf(b)
		l.AStep, slackA = measure(len(a), s.M, s.K, s.LDA, size)
		l.BStep, l.BColumn, slackB = steps(len(b), s.K, s.N, s.LDB, size, s.TransB)
	case s.Order == RowMajor && s.TransB == NoTrans && s.TransA <= ConjTrans:
		l.M, l.N, l.A, l.B = s.N, s.M, startOf(b), startOf(a)
		l.AStep, slackA = measure(len(b), s.N, s.K, s.LDB, size)
		l.BStep, l.BColumn, slackB = steps(len(a), s.K, s.M, s.LDA, size, s.TransA)
	default:
		return anyProduct(s, alpha, a, b, beta, c)
	}
	if l.CColumn, slackC = measure(len(c), l.M, l.N, s.LDC, size); slackA|slackB|slackC|(tile.LowBytes/size-l.M) < 0 {
		return anyProduct(s, alpha, a, b, beta, c)
	}
	*(*T)(unsafe.Pointer(&l.Alpha)), *(*T)(unsafe.Pointer(&l.Beta)), l.ReadC, l.AlphaIsOne = alpha, beta, beta != 0, alpha == 1
	if kind == f32 {
		lowF32AVX512(&l)
	} else {
		lowF64AVX512(&l)
	}
	return nil
}

// isSmall reports whether the spec is of one product that is not empty, and needs
// no blocks and no threads.
func (s *Spec) isSmall() bool {
	return uint((s.M-1)|(s.N-1)|(s.K-1)) < smallSize && uint(s.LDA|s.LDB|s.LDC) < smallLD && uint(s.Batch|int(s.Order)) <= 1
}

func anyProduct[T Scalar](s *Spec, alpha T, a, b []T, beta T, c []T) error {
	size := int(unsafe.Sizeof(alpha))
	var p product
	*(*T)(unsafe.Pointer(&p.Alpha)), *(*T)(unsafe.Pointer(&p.Beta)), p.ReadC, p.AlphaIsOne = alpha, beta, beta != 0, alpha == 1
	p.A, p.B, p.C = startOf(a), startOf(b), startOf(c)
	m, n, k, lda, ldb, lenA, lenB, opA, opB := s.M, s.N, s.K, s.LDA, s.LDB, len(a), len(b), s.TransA, s.TransB
	usual := s.isSmall() && opA <= ConjTrans && opB <= ConjTrans && alpha != 0
	if s.Order == RowMajor { // Cᵀ = op(B)ᵀ·op(A)ᵀ is column-major
		p.A, p.B = p.B, p.A
		m, n, lda, ldb, lenA, lenB, opA, opB = n, m, ldb, lda, lenB, lenA, opB, opA
	}
	p.M, p.N, p.K = m, n, k
	var slackA, slackB, slackC int
	p.aRow, p.AStep, slackA = steps(lenA, m, k, lda, size, opA)
	p.BStep, p.BColumn, slackB = steps(lenB, k, n, ldb, size, opB)
	p.CColumn, slackC = measure(len(c), m, n, s.LDC, size)
	kind := typeOf[T]()
	switch kind {
	case c64:
		spread[float32](&p.Scalars, opA == ConjTrans, opB == ConjTrans)
	case c128:
		spread[float64](&p.Scalars, opA == ConjTrans, opB == ConjTrans)
	}
	e := &engines[int(isa.Active)*types+kind]
	if !usual || slackA|slackB|slackC < 0 {
		return general(e, &p, s, alpha, len(a), len(b), beta, c)
	}
	if e.inPlace(&p.Block); p.aRow != size {
		e.transposeAndMultiply(&p)
	} else {
		e.multiply(&p.Block)
	}
	return nil
}

const (
	// smallSize is the power of two up to which sizes need no blocks and no threads.
	smallSize = 64
	// smallLD keeps the length of a small matrix within 32 bits.
	smallLD = 1 << 24
)

// A product is a column-major block whose matrices lie where the caller left them.
type product struct {
	tile.Block
	aRow int // bytes to the next row of op(A)
}

func startOf[T Scalar](s []T) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(s)) }

// measure returns the bytes between the columns of a stored matrix. The slack is
// negative if they overlap, or if a slice of the length is too short.
func measure(length, rows, columns, ld, size int) (step, slack int) {
	if ld == 0 {
		return rows * size, length - rows*columns
	}
	return ld * size, (ld - rows) | (length - (columns-1)*ld - rows)
}

// steps returns the bytes between the rows and between the columns of op(X).
func steps(length, rows, columns, ld, size int, op Transpose) (row, column, slack int) {
	if op != NoTrans {
		rows, columns = columns, rows
	}
	if column, slack = measure(length, rows, columns, ld, size); op != NoTrans {
		return column, size, slack
	}
	return size, column, slack
}

// general checks and computes any product.
func general[T Scalar](e *engine, p *product, s *Spec, alpha T, lenA, lenB int, beta T, c []T) error {
	if err := s.Check(lenA, lenB, len(c)); err != nil {
		return err
	}
	count := max(s.Batch, 1)
	if s.M == 0 || s.N == 0 || s.K == 0 || alpha == 0 {
		scale(s.C(), count, beta, c)
		return nil
	}
	all := batch{count, s.A().Stride() * e.size, s.B().Stride() * e.size, s.C().Stride() * e.size}
	if s.Order == RowMajor {
		all.a, all.b = all.b, all.a
	}
	e.distribute(p, all, s.Threads)
	return nil
}

// scale multiplies C by β.
func scale[T Scalar](l Layout, count int, beta T, c []T) {
	if beta == 1 || l.Length == 0 {
		return
	}
	for line := range count * l.Lines {
		elements := c[line*l.LD:][:l.Length]
		if beta == 0 {
			clear(elements)
			continue
		}
		for i := range elements {
			elements[i] *= beta
		}
	}
}
