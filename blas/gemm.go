// Package blas multiplies matrices of float32, float64, complex64 and complex128
// in Go, at the speed of a tuned BLAS and with no cgo.
//
// [Gemm] has kernels for AVX-512, AVX2 and NEON, and portable ones for other CPUs. A
// repeated call allocates nothing, and calls may run concurrently. The
// subpackages run the same [Spec] on a system BLAS and on cuBLAS.
//
// A slice that is too short for its matrix gives an error, never a panic.
package blas

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/blas/internal/kernel"
	"github.com/hpcbench/hpcbench/internal/cpu/isa"
	"github.com/hpcbench/hpcbench/internal/kernel/tile"
)

// Gemm computes C = α·op(A)·op(B) + β·C, for each product of the batch. As in
// the BLAS, β = 0 leaves C unread and α = 0 leaves A and B unread, so that a NaN
// there does not reach the result. C must not overlap A or B.
//
// The error is that of [Spec.Check]; C is then unchanged.
func Gemm[T Scalar](s *Spec, alpha T, a, b []T, beta T, c []T) error {
	// A product of 4×4 matrices takes fewer instructions than a full check of its
	// arguments. So this function handles the commonest small real products in
	// straight code, and leaves all others, and all errors, to anyProduct.
	element := elementOf[T]()
	if element > kernel.F64 || isa.Active != isa.AVX512 || alpha == 0 || !s.isSmall() {
		return anyProduct(s, alpha, a, b, beta, c)
	}
	size := int(unsafe.Sizeof(alpha))
	var l tile.Low
	var slackA, slackB, slackC int
	l.K = s.K
	l.C = startOf(c)
	switch {
	case s.Order == ColMajor && s.TransA == NoTrans && s.TransB <= ConjTrans:
		l.M, l.N = s.M, s.N
		l.A, l.B = startOf(a), startOf(b)
		l.AStep, slackA = columnStep(len(a), s.M, s.K, s.LDA, size)
		l.BStep, l.BColumn, slackB = steps(len(b), s.K, s.N, s.LDB, size, s.TransB)
	case s.Order == RowMajor && s.TransB == NoTrans && s.TransA <= ConjTrans:
		// Cᵀ = op(B)ᵀ·op(A)ᵀ is column-major.
		l.M, l.N = s.N, s.M
		l.A, l.B = startOf(b), startOf(a)
		l.AStep, slackA = columnStep(len(b), s.N, s.K, s.LDB, size)
		l.BStep, l.BColumn, slackB = steps(len(a), s.K, s.M, s.LDA, size, s.TransA)
	default:
		return anyProduct(s, alpha, a, b, beta, c)
	}
	l.CColumn, slackC = columnStep(len(c), l.M, l.N, s.LDC, size)
	slackRows := tile.LowBytes/size - l.M
	if slackA|slackB|slackC|slackRows < 0 { // that is, if any of them is negative
		return anyProduct(s, alpha, a, b, beta, c)
	}
	*(*T)(unsafe.Pointer(&l.Alpha)) = alpha
	*(*T)(unsafe.Pointer(&l.Beta)) = beta
	l.ReadC = beta != 0
	l.AlphaIsOne = alpha == 1
	if element == kernel.F32 {
		kernel.ShortF32(&l)
	} else {
		kernel.ShortF64(&l)
	}
	return nil
}

const (
	// smallSize is the power of two up to which sizes need no blocks and no threads.
	smallSize = 64
	// smallLD keeps the length of a small matrix within 32 bits.
	smallLD = 1 << 24
)

// isSmall reports whether the spec is of one product that is not empty, and needs
// no blocks and no threads. Each comparison tests several numbers at once: their
// bitwise or is below a power of two only if each of them is, and is not negative.
func (s *Spec) isSmall() bool {
	return uint((s.M-1)|(s.N-1)|(s.K-1)) < smallSize &&
		uint(s.LDA|s.LDB|s.LDC) < smallLD &&
		uint(s.Batch|int(s.Order)) < 2
}

// anyProduct is [Gemm] for all arguments. It makes the product column-major, and
// computes it at once if it is small and its arguments are plainly right.
func anyProduct[T Scalar](s *Spec, alpha T, a, b []T, beta T, c []T) error {
	size := int(unsafe.Sizeof(alpha))
	var p product
	*(*T)(unsafe.Pointer(&p.Alpha)) = alpha
	*(*T)(unsafe.Pointer(&p.Beta)) = beta
	p.ReadC = beta != 0
	p.AlphaIsOne = alpha == 1
	p.A, p.B, p.C = startOf(a), startOf(b), startOf(c)
	m, n, k := s.M, s.N, s.K
	lda, ldb := s.LDA, s.LDB
	lenA, lenB := len(a), len(b)
	opA, opB := s.TransA, s.TransB
	small := s.isSmall() && opA <= ConjTrans && opB <= ConjTrans && alpha != 0
	if s.Order == RowMajor {
		// Cᵀ = op(B)ᵀ·op(A)ᵀ is column-major.
		p.A, p.B = p.B, p.A
		m, n = n, m
		lda, ldb = ldb, lda
		lenA, lenB = lenB, lenA
		opA, opB = opB, opA
	}
	p.M, p.N, p.K = m, n, k
	var slackA, slackB, slackC int
	p.aRow, p.AStep, slackA = steps(lenA, m, k, lda, size, opA)
	p.BStep, p.BColumn, slackB = steps(lenB, k, n, ldb, size, opB)
	p.CColumn, slackC = columnStep(len(c), m, n, s.LDC, size)
	element := elementOf[T]()
	switch element {
	case kernel.C64:
		expandComplex[float32](&p.Scalars, opA == ConjTrans, opB == ConjTrans)
	case kernel.C128:
		expandComplex[float64](&p.Scalars, opA == ConjTrans, opB == ConjTrans)
	}
	e := engineFor(isa.Active, element)
	if !small || slackA|slackB|slackC < 0 {
		return checkAndCompute(e, &p, s, alpha, len(a), len(b), beta, c)
	}
	e.setUnpacked(&p.Block)
	if p.aRow != size {
		e.transposeAndMultiply(&p)
	} else {
		e.Multiply(&p.Block)
	}
	return nil
}

// checkAndCompute checks the arguments in full, and computes a product of any size.
func checkAndCompute[T Scalar](e *engine, p *product, s *Spec, alpha T, lenA, lenB int, beta T, c []T) error {
	if err := s.Check(lenA, lenB, len(c)); err != nil {
		return err
	}
	count := max(s.Batch, 1)
	if s.M == 0 || s.N == 0 || s.K == 0 || alpha == 0 {
		scale(s.C(), count, beta, c)
		return nil
	}
	all := batch{
		count:   count,
		strideA: s.A().Stride() * e.Size,
		strideB: s.B().Stride() * e.Size,
		strideC: s.C().Stride() * e.Size,
	}
	if s.Order == RowMajor {
		all.strideA, all.strideB = all.strideB, all.strideA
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
