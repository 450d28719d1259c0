package blas

import (
	"fmt"
	"math"
	"math/bits"
)

// A Scalar is a type of element.
type Scalar interface {
	float32 | float64 | complex64 | complex128
}

// An Order says how matrices are stored.
type Order uint8

// The storage orders.
const (
	ColMajor Order = iota // the elements of a column are adjacent, as in Fortran
	RowMajor              // the elements of a row are adjacent, as in C
)

// A Transpose says what op does to a matrix.
type Transpose uint8

// The operations. On real matrices ConjTrans is Trans.
const (
	NoTrans Transpose = iota
	Trans
	ConjTrans
)

// A Spec describes C = α·op(A)·op(B) + β·C, where op(A) is M×K, op(B) is K×N
// and C is M×N. Every field but the sizes may be left zero.
type Spec struct {
	M, N, K        int
	Order          Order
	TransA, TransB Transpose
	// LDA, LDB and LDC are the leading dimensions: the elements from one stored
	// column to the next, or row if the order is RowMajor. Zero means no gap.
	LDA, LDB, LDC int
	// Batch is the number of products, whose matrices follow one another at
	// [Layout.Stride]. Zero means one.
	Batch int
	// Threads limits the goroutines of [Gemm]. Zero allows GOMAXPROCS.
	Threads int
}

// A Layout says where the elements of op(A), op(B) or C lie. They are stored in
// lines: runs of adjacent elements, which are its columns or else its rows.
type Layout struct {
	Lines, Length int  // the number of lines, and the elements of each
	LD            int  // elements from one line to the next
	ByRows        bool // whether the lines are rows
}

func layout(rows, cols, ld int, byRows bool) Layout {
	if byRows {
		rows, cols = cols, rows
	}
	if ld == 0 {
		ld = max(rows, 1)
	}
	return Layout{Lines: cols, Length: rows, LD: ld, ByRows: byRows}
}

// A returns the layout of op(A).
func (s *Spec) A() Layout {
	return layout(s.M, s.K, s.LDA, (s.Order == RowMajor) == (s.TransA == NoTrans))
}

// B returns the layout of op(B).
func (s *Spec) B() Layout {
	return layout(s.K, s.N, s.LDB, (s.Order == RowMajor) == (s.TransB == NoTrans))
}

// C returns the layout of C.
func (s *Spec) C() Layout { return layout(s.M, s.N, s.LDC, s.Order == RowMajor) }

// Index returns the place of the element in row i and column j.
func (l Layout) Index(i, j int) int {
	if l.ByRows {
		return i*l.LD + j
	}
	return j*l.LD + i
}

// Stride returns the elements from one matrix of a batch to the next.
func (l Layout) Stride() int { return l.Lines * l.LD }

// Len returns the least length of a slice that holds count matrices. The last
// line needs no gap after it.
func (l Layout) Len(count int) int {
	if l.Lines == 0 || l.Length == 0 {
		return 0
	}
	return count*l.Stride() - (l.LD - l.Length)
}

// Of returns the part of a batch's slice that starts at matrix i.
func Of[T Scalar](batch []T, l Layout, i int) []T { return batch[min(i*l.Stride(), len(batch)):] }

// In returns the spec of the same product with its memory read in the given
// order. If swapped is set, A and B change places: Cᵀ = op(B)ᵀ·op(A)ᵀ.
func (s *Spec) In(order Order) (spec Spec, swapped bool) {
	spec = *s
	if s.Order == order {
		return spec, false
	}
	spec.Order = order
	spec.M, spec.N = s.N, s.M
	spec.TransA, spec.TransB = s.TransB, s.TransA
	spec.LDA, spec.LDB = s.LDB, s.LDA
	return spec, true
}

// Check says what is wrong with the spec, or with slices of these lengths for it.
func (s *Spec) Check(lenA, lenB, lenC int) error {
	switch {
	case s.M|s.N|s.K|s.Batch < 0:
		return fmt.Errorf("blas: negative size: M = %d, N = %d, K = %d, Batch = %d", s.M, s.N, s.K, s.Batch)
	case s.Order > RowMajor:
		return fmt.Errorf("blas: unknown order %d; choose ColMajor or RowMajor", s.Order)
	case s.TransA > ConjTrans || s.TransB > ConjTrans:
		return fmt.Errorf("blas: unknown transpose %d; choose NoTrans, Trans or ConjTrans", max(s.TransA, s.TransB))
	}
	count := max(s.Batch, 1)
	if err := s.A().check('A', count, lenA); err != nil {
		return err
	}
	if err := s.B().check('B', count, lenB); err != nil {
		return err
	}
	return s.C().check('C', count, lenC)
}

// check says why a slice of the length cannot hold count matrices of the layout.
func (l Layout) check(name rune, count, length int) error {
	if l.LD < max(l.Length, 1) {
		return fmt.Errorf("blas: LD%c is %d, and must be at least %d", name, l.LD, max(l.Length, 1))
	}
	strideCarry, stride := bits.Mul(uint(l.Lines), uint(l.LD))
	totalCarry, total := bits.Mul(stride, uint(count))
	if strideCarry != 0 || totalCarry != 0 || total > math.MaxInt {
		return fmt.Errorf("blas: the size of %c overflows an int", name)
	}
	if length < l.Len(count) {
		return fmt.Errorf("blas: %c has %d elements, need %d", name, length, l.Len(count))
	}
	return nil
}
