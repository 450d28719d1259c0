package blas

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/internal/kernel/tile"
)

const (
	// leastSumBytes is the length of a row of A from which it pays to make the
	// sums apart from C.
	leastSumBytes = 512
	// Dot products take runs of dotBytes, of dotLines lines of the wide operand at a time.
	dotBytes, dotLines = 8 << 10, 32
	// flippedBytes is the length of the rows of C that are made at once as columns.
	flippedBytes = 16 << 10
)

// compute computes a product on one goroutine. The vectors of the usual kernel
// run down the columns of A and C. Where those are short, or are not runs and
// would be transposed to be used only a few times, the vectors run another way.
func (e *engine) compute(p *product, w *workspace) {
	short := 2*p.M*e.size <= e.VectorBytes
	switch {
	case e.DotWidth == 0 || p.K*e.size < leastSumBytes:
		e.blocked(p, w)
	case p.AStep == e.size && p.BStep != e.size && p.M <= e.mostColumns && p.N*e.size <= e.VectorBytes:
		e.flipped(p, w) // a row of B is one vector, which would fill little of a transposed square
	case p.AStep == e.size && p.N*e.parts <= 2*e.DotWidth && (p.M > p.N || !short):
		e.byDots(p, false, w)
	case short && p.BStep == e.size && (p.N > 2*e.mostColumns || p.AStep == e.size):
		e.byDots(p, true, w)
	case short && p.BColumn == e.size && p.N > 2*p.M:
		e.flipped(p, w)
	default:
		e.blocked(p, w)
	}
}

// lines is the rows of A, or the columns of B.
type lines struct {
	start                unsafe.Pointer
	count, step, element int // the bytes to the next line, and along one
}

// byDots takes dot products of the lines of a wide operand, which are runs, with
// those of a narrow one. A is the wide one, or else the product is flipped.
func (e *engine) byDots(p *product, flip bool, w *workspace) {
	wide, narrow := lines{p.A, p.M, p.aRow, p.AStep}, lines{p.B, p.N, p.BColumn, p.BStep}
	if flip {
		wide, narrow = narrow, wide
	}
	step, width := dotLines*e.size, e.DotWidth/e.parts
	sums, part, kc := w.sums.take(narrow.count*step), *p, evenly(p.K, dotBytes/e.size, 16)
	for l := 0; l < p.K; l += kc {
		d := tile.Dots{Bytes: min(kc, p.K-l) * e.size, XStep: wide.step, YStep: narrow.step, ToStep: step, Cross: p.Cross}
		y := unsafe.Add(narrow.start, l*narrow.element)
		if narrow.element != e.size {
			d.YStep = roundUp(d.Bytes, cacheLine) + cacheLine
			runs := w.b.take(roundUp(narrow.count, mostLanes) * d.YStep)
			e.transpose(&tile.Pack{From: y, To: runs, Lines: d.Bytes / e.size, Bytes: narrow.count * e.size, FromStep: narrow.element, ToStep: d.YStep})
			y = runs
		}
		for x := 0; x < wide.count; x += dotLines {
			d.X, d.Lines = unsafe.Add(wide.start, x*wide.step+l*e.size), min(dotLines, wide.count-x)
			for i := 0; i < narrow.count; i += width {
				d.Y, d.To, d.Width = unsafe.Add(y, i*d.YStep), unsafe.Add(sums, i*step), min(width, narrow.count-i)
				e.dots(&d)
			}
			if flip {
				part.N, part.C = d.Lines, unsafe.Add(p.C, x*p.CColumn)
				e.mergeRows(&part, sums, step)
			} else {
				part.M, part.C = d.Lines, unsafe.Add(p.C, x*e.size)
				e.mergeColumns(&part, sums, step)
			}
		}
		e.accumulate(&part.Scalars)
	}
}

// flipped computes the sums as Bᵀ·Aᵀ, for a B whose rows are runs.
func (e *engine) flipped(p *product, w *workspace) {
	sums, part := w.sums.take(p.M*(flippedBytes+cacheLine)), *p
	q := e.into(p, sums, flippedBytes+cacheLine)
	q.N, q.B, q.BStep, q.BColumn, q.aRow, q.AStep = p.M, p.A, p.AStep, p.aRow, e.size, p.BStep
	for j := 0; j < p.N; j += q.M {
		q.M, q.A = min(flippedBytes/e.size, p.N-j), unsafe.Add(p.B, j*e.size)
		e.blocked(&q, w)
		part.N, part.C = q.M, unsafe.Add(p.C, j*p.CColumn)
		e.mergeRows(&part, sums, q.CColumn)
	}
}

// mergeColumns sets C to α·sums + β·C, for sums whose columns are step bytes
// apart. The usual kernel does it, as the product of each column with 1.
func (e *engine) mergeColumns(p *product, sums unsafe.Pointer, step int) {
	b := tile.Block{M: p.M, N: 1, K: 1, B: unsafe.Pointer(&e.one), Scalars: p.Scalars}
	e.inPlace(&b)
	for j := range p.N {
		b.A, b.C = unsafe.Add(sums, j*step), unsafe.Add(p.C, j*p.CColumn)
		e.multiply(&b)
	}
}

// mergeRows does the same for the rows of a flipped product. With one operand
// conjugated, those hold B·conj(A); in B's place they become A·conj(B).
func (e *engine) mergeRows(p *product, sums unsafe.Pointer, step int) {
	b := tile.Block{M: 1, N: p.N, K: 1, A: unsafe.Pointer(&e.one), BColumn: e.size, CColumn: p.CColumn, Scalars: p.Scalars}
	e.inPlace(&b)
	for i := range p.M {
		b.B, b.C = unsafe.Add(sums, i*step), unsafe.Add(p.C, i*e.size)
		e.multiply(&b)
	}
}
