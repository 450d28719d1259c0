package gridgemm

import (
	"errors"
	"math"

	"github.com/hpcbench/hpcbench/blas"
	"github.com/hpcbench/hpcbench/internal/cpu/parallel"
)

// A Summa multiplies matrices that are spread over a grid, by van de Geijn and Watts's
// algorithm. It goes through K in steps. In each, a panel of op(A) is broadcast along the
// rows of the grid and a panel of op(B) down its columns, and every rank adds their
// product to its block of C. The panels of the next step travel meanwhile.
//
// Beside its blocks, a rank holds two panels of each operand, and no panel is larger
// than the largest block. A Summa serves one call at a time.
type Summa[T blas.Scalar] struct {
	k     int
	depth int // the most of K that one step covers
	// ofA and ofB are the specs of products that have this rank's block of A, and of B.
	// Both have its block of C.
	ofA, ofB blas.Spec
	a, b     factor[T]
}

const (
	// leastDepth is the K from which [blas.Gemm] runs at its full speed.
	leastDepth = 256
	// Thin panels are made deeper until they have leastPanel elements, to repay a message.
	leastPanel = 1 << 16
)

func ceilDiv(n, d int) int { return (n + d - 1) / d }

// panelDepth returns the most of K that a step covers, on a grid of rows×columns.
func panelDepth(s *blas.Spec, rows, columns int) int {
	if rows == 1 {
		return s.K
	}
	width := max(ceilDiv(s.M, rows), ceilDiv(s.N, columns), 1)
	return min(max(leastDepth, leastPanel/width), ceilDiv(s.K, rows))
}

// PanelElements returns the most elements that the panels of a [Summa] take on one rank.
func PanelElements(s *blas.Spec, ranks int) float64 {
	rows, columns := Shape(ranks)
	width := 0
	if columns > 1 {
		width += ceilDiv(s.M, rows)
	}
	if rows > 1 {
		width += ceilDiv(s.N, columns)
	}
	return 2 * float64(width) * float64(panelDepth(s, rows, columns))
}

// NewSumma prepares a product. All ranks give the same sizes, order, transposes and batch,
// which are those of the whole matrices. The leading dimensions are those of this
// rank's blocks: [Grid.Block] of M×K for op(A), of K×N for op(B) and of M×N for C.
// Threads limits this rank's goroutines.
func NewSumma[T blas.Scalar](g *Grid, s blas.Spec) (*Summa[T], error) {
	whole := s
	whole.LDA, whole.LDB, whole.LDC = 0, 0, 0
	if err := whole.Check(math.MaxInt, math.MaxInt, math.MaxInt); err != nil {
		return nil, err
	}
	c := g.Block(s.M, s.N)
	s.M, s.N = c.M, c.N
	s.Batch = max(s.Batch, 1)
	u := &Summa[T]{k: s.K, depth: panelDepth(&whole, g.rows(), g.columns()), ofA: s, ofB: s}
	u.ofA.K = g.Block(whole.M, whole.K).N
	u.ofA.LDB = 0
	u.ofB.K = g.Block(whole.K, whole.N).M
	u.ofB.LDA = 0
	if err := u.check(math.MaxInt, math.MaxInt, math.MaxInt); err != nil {
		return nil, err
	}
	a, b := u.ofA.A(), u.ofB.B()
	u.a = factor[T]{comm: g.row.Comm, mostCount: g.mostCount, k: s.K, layout: a, linePerK: !a.ByRows}
	u.b = factor[T]{comm: g.column.Comm, mostCount: g.mostCount, k: s.K, layout: b, linePerK: b.ByRows}
	u.a.allocate(u.depth)
	u.b.allocate(u.depth)
	return u, nil
}

// check says what is wrong with this rank's blocks, or with slices of these lengths for them.
func (u *Summa[T]) check(lenA, lenB, lenC int) error {
	if err := u.ofA.Check(lenA, math.MaxInt, lenC); err != nil {
		return err
	}
	return u.ofB.Check(math.MaxInt, lenB, lenC)
}

// Workspace returns this rank's room for panels. Gemm needs nothing that it holds, so a
// test may overwrite it to show a lost message.
func (u *Summa[T]) Workspace() [][]T {
	return [][]T{u.a.buffers[0], u.a.buffers[1], u.b.buffers[0], u.b.buffers[1]}
}

// Gemm computes C = α·op(A)·op(B) + β·C. Every rank calls it, with its own blocks and
// the same α and β. As with MPI's collectives, a rank whose arguments are refused
// leaves the others waiting.
func (u *Summa[T]) Gemm(alpha T, a, b []T, beta T, c []T) error {
	if err := u.check(len(a), len(b), len(c)); err != nil {
		return err
	}
	if u.k == 0 || alpha == 0 {
		scaling := u.ofA
		scaling.K = 0
		scaling.LDA = 0
		return blas.Gemm(&scaling, alpha, nil, nil, beta, c)
	}
	for t := range u.ofA.Batch {
		err := u.product(alpha, blas.Of(a, u.a.layout, t), blas.Of(b, u.b.layout, t), beta, blas.Of(c, u.ofA.C(), t))
		if err != nil {
			return err
		}
	}
	return nil
}

// A step is a panel of each operand, which cover K from first up to end.
type step[T blas.Scalar] struct {
	first, end int
	turn       int // which of their two buffers the panels may use
	a, b       panel[T]
}

func (s *step[T]) pending() bool { return s.a.pending() || s.b.pending() }

// product computes one product of the batch.
func (u *Summa[T]) product(alpha T, a, b []T, beta T, c []T) error {
	current, err := u.startStep(a, b, 0, 0)
	if err != nil {
		return err
	}
	for current.first < u.k {
		next, err := u.startStep(a, b, current.end, 1-current.turn)
		if err := errors.Join(err, current.a.await(), current.b.await()); err != nil {
			return err
		}
		if err := u.multiply(&current, &next, alpha, beta, c); err != nil {
			return err
		}
		// The step after the next takes these buffers, so they must have been sent.
		if err := errors.Join(current.a.wait(), current.b.wait()); err != nil {
			return err
		}
		current = next
		beta = 1
	}
	return nil
}

// startStep starts the broadcasts of the step that begins at index l of K. At the end
// of K it returns an empty step.
func (u *Summa[T]) startStep(a, b []T, l, turn int) (step[T], error) {
	s := step[T]{first: l, end: l, turn: turn}
	if l == u.k {
		return s, nil
	}
	// Equal steps lead up to the index at which either operand changes its owner.
	_, _, endOfA := u.a.owner(l)
	_, _, endOfB := u.b.owner(l)
	left := min(endOfA, endOfB) - l
	depth := ceilDiv(left, ceilDiv(left, u.depth))
	s.end = l + depth
	var errA, errB error
	s.a, errA = u.a.startPanel(a, l, depth, turn)
	s.b, errB = u.b.startPanel(b, l, depth, turn)
	return s, errors.Join(errA, errB)
}

const (
	// While the next panels are on their way, a step's product is cut into strips, and the
	// library is called between them. A strip has at least stripRows rows, and stripTerms
	// terms for each thread, which is about a quarter of a millisecond.
	stripRows  = 192
	stripTerms = 1 << 22
)

// multiply adds the product of the current panels to C, and meanwhile keeps the next ones moving.
func (u *Summa[T]) multiply(current, next *step[T], alpha, beta T, c []T) error {
	own := u.ofA
	if own.M == 0 || own.N == 0 {
		return nil
	}
	own.K = current.end - current.first
	own.LDA, own.LDB = current.a.ld, current.b.ld
	own.Batch = 1
	// Strips of a column-major C's rows repeat little of the packing in blas.Gemm.
	s, swapped := own.In(blas.ColMajor)
	a, b := current.a.data, current.b.data
	if swapped {
		a, b = b, a
	}
	rows := s.M
	layoutA := s.A()
	s.LDC = s.C().LD
	height := stripRows * ceilDiv(stripTerms*parallel.Threads(s.Threads), stripRows*s.N*s.K)
	for top := 0; top < rows; top += s.M {
		if err := errors.Join(next.a.advance(), next.b.advance()); err != nil {
			return err
		}
		s.M = rows - top
		if next.pending() {
			s.M = min(s.M, height)
		}
		if err := blas.Gemm(&s, alpha, a[layoutA.Index(top, 0):], b, beta, c[top:]); err != nil {
			return err
		}
	}
	return nil
}
