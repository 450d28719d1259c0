package blas

import (
	"sync"
	"unsafe"

	"github.com/hpcbench/hpcbench/internal/kernel/tile"
)

const (
	cacheLine = 64
	// mostLanes is the side of the largest square that a transposition writes whole.
	mostLanes = 16
)

func ceilDiv(n, d int) int { return (n + d - 1) / d }

func roundUp(n, unit int) int { return ceilDiv(n, unit) * unit }

// evenly returns the size of the fewest equal blocks, of at most about most,
// that cover n in whole units.
func evenly(n, most, unit int) int {
	if n <= most {
		return n
	}
	return roundUp(ceilDiv(n, ceilDiv(n, most)), unit)
}

// A buffer is scratch space that grows as needed.
type buffer []byte

// take returns room for n bytes, on a cache line.
func (b *buffer) take(n int) unsafe.Pointer {
	if len(*b) < n+cacheLine {
		*b = make([]byte, n+cacheLine)
	}
	start := unsafe.Pointer(unsafe.SliceData(*b))
	return unsafe.Add(start, -uintptr(start)%cacheLine)
}

// A workspace holds one goroutine's packed panels, the sums of a skinny product,
// and those of its slice of K.
type workspace struct{ a, b, sums, slice buffer }

// inPlace sets the panels of a block whose operands are not packed.
func (e *engine) inPlace(b *tile.Block) {
	b.Columns = e.columns
	if b.M*e.size <= e.panelBytes-e.VectorBytes {
		b.Columns = e.mostColumns
	}
	b.APanel, b.BPanel = e.panelBytes, b.Columns*b.BColumn
}

var smallPanels = sync.Pool{New: func() any { return new(buffer) }}

// transposeAndMultiply computes a small product whose A has runs for rows.
func (e *engine) transposeAndMultiply(p *product) {
	room := smallPanels.Get().(*buffer)
	e.packA(&p.Block, p.aRow, p.AStep, room)
	e.multiply(&p.Block)
	smallPanels.Put(room)
}

const (
	// An operand that spans up to directBytes is read where it lies, and so is an A
	// that meets up to directColumns real columns of B.
	directBytes, directColumns = 128 << 10, 24
	// An operand that streams from memory is read streams lines at a time, into a
	// part of C of streamedBytes.
	streams, streamedBytes = 32, 1 << 20
)

// blocked computes a product on one goroutine, by Goto's loops: a block of A is
// packed so that it stays in the second-level cache while panels of B pass by.
//
// Packing is skipped where it cannot pay. The kernel reads a B whose columns are
// runs as well as a packed one, and an A that is small or is used only a few times.
func (e *engine) blocked(p *product, w *workspace) {
	packA := p.aRow != e.size || p.N*e.parts > directColumns && p.K*p.AStep > directBytes
	packB := p.BStep > p.BColumn && p.M > e.panelRows && p.K*p.BStep > directBytes
	mc, kc, nc := e.mc, evenly(p.K, e.kc, 1), p.N
	switch {
	case !packA && p.K*p.AStep > directBytes && p.M > e.panelRows:
		// A streams from memory. The prefetchers follow only so many of its columns.
		mc, kc = evenly(p.M, max(streamedBytes/p.N/e.size, e.panelRows), e.panelRows), evenly(p.K, streams, 1)
	case !packB && p.BStep > p.BColumn && p.K*p.BStep > directBytes && p.N > e.mostColumns:
		kc = evenly(p.K, streams, 1) // and so does B, by rows
	default:
		mc = evenly(p.M, e.mc*e.kc/max(kc, e.kc/4), e.panelRows)
	}
	if packB {
		nc = evenly(p.N, e.nc, e.columns)
	}
	b := p.Block
	e.inPlace(&b)
	for j := 0; j < p.N; j += nc {
		b.N, b.Scalars = min(nc, p.N-j), p.Scalars
		for l := 0; l < p.K; l += kc {
			b.K, b.B = min(kc, p.K-l), unsafe.Add(p.B, l*p.BStep+j*p.BColumn)
			if packB {
				e.packB(&b, p.BStep, &w.b)
			}
			for i := 0; i < p.M; i += mc {
				b.M, b.A, b.C = min(mc, p.M-i), unsafe.Add(p.A, i*p.aRow+l*p.AStep), unsafe.Add(p.C, i*e.size+j*p.CColumn)
				if packA {
					e.packA(&b, p.aRow, p.AStep, &w.a)
				}
				e.multiply(&b)
			}
			e.accumulate(&b.Scalars)
		}
	}
}

// packA replaces the block's A by a packed copy.
func (e *engine) packA(b *tile.Block, rowStep, columnStep int, room *buffer) {
	b.AStep = min(e.panelBytes, (b.M*e.size+e.VectorBytes-1)&-e.VectorBytes)
	b.APanel = roundUp(b.K, mostLanes)*b.AStep + cacheLine
	from, to := b.A, room.take(ceilDiv(b.M, e.panelRows)*b.APanel)
	if b.A = to; rowStep == e.size {
		e.gather(&tile.Pack{From: from, To: to, Lines: b.K, Bytes: b.M * e.size, FromStep: columnStep, ToStep: b.AStep, ToPanel: b.APanel})
		return
	}
	for i, panel := 0, 0; i < b.M; i, panel = i+e.panelRows, panel+b.APanel {
		e.transpose(&tile.Pack{
			From: unsafe.Add(from, i*rowStep), To: unsafe.Add(to, panel),
			Lines: min(e.panelRows, b.M-i), Bytes: b.K * e.size, FromStep: rowStep, ToStep: b.AStep,
		})
	}
}

// packB replaces the block's B, whose rows are runs rowStep apart, by a packed copy.
func (e *engine) packB(b *tile.Block, rowStep int, room *buffer) {
	b.BStep = b.Columns * e.size
	b.BPanel = roundUp(b.K*b.BStep, cacheLine) + cacheLine
	from := b.B
	b.B = room.take(ceilDiv(b.N, b.Columns) * b.BPanel)
	e.gather(&tile.Pack{From: from, To: b.B, Lines: b.K, Bytes: b.N * e.size, FromStep: rowStep, ToStep: b.BStep, ToPanel: b.BPanel})
}
