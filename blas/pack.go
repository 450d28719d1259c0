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

// A buffer is scratch space that grows as needed.
type buffer []byte

// take returns room for n bytes that starts on a cache line.
func (b *buffer) take(n int) unsafe.Pointer {
	if len(*b) < n+cacheLine {
		*b = make([]byte, n+cacheLine)
	}
	start := unsafe.Pointer(unsafe.SliceData(*b))
	return unsafe.Add(start, -uintptr(start)%cacheLine)
}

// A workspace is the scratch space of one goroutine.
type workspace struct {
	a, b buffer // the packed panels
	sums buffer // of a skinny product
}

// setUnpacked describes the block's operands as panels where they lie.
func (e *engine) setUnpacked(b *tile.Block) {
	b.Columns = e.columns
	if b.M*e.Size <= e.PanelBytes-e.VectorBytes {
		b.Columns = e.mostColumns
	}
	b.APanel = e.PanelBytes
	b.BPanel = b.Columns * b.BColumn
}

var smallPanels = sync.Pool{New: func() any { return new(buffer) }}

// transposeAndMultiply computes a small product in which the rows of A are contiguous.
func (e *engine) transposeAndMultiply(p *product) {
	room := smallPanels.Get().(*buffer)
	e.packA(&p.Block, p.aRow, p.AStep, room)
	e.Multiply(&p.Block)
	smallPanels.Put(room)
}

// packA replaces the block's A by a packed copy. The steps are those of the original.
func (e *engine) packA(b *tile.Block, rowStep, columnStep int, room *buffer) {
	wholeVectors := (b.M*e.Size + e.VectorBytes - 1) &^ (e.VectorBytes - 1)
	b.AStep = min(e.PanelBytes, wholeVectors)
	b.APanel = roundUp(b.K, mostLanes)*b.AStep + cacheLine
	from := b.A
	to := room.take(ceilDiv(b.M, e.panelRows) * b.APanel)
	b.A = to
	if rowStep == e.Size {
		e.Gather(&tile.Pack{
			From: from, To: to, Lines: b.K, Bytes: b.M * e.Size,
			FromStep: columnStep, ToStep: b.AStep, ToPanel: b.APanel,
		})
		return
	}
	panel := 0
	for i := 0; i < b.M; i += e.panelRows {
		e.Transpose(&tile.Pack{
			From: unsafe.Add(from, i*rowStep), To: unsafe.Add(to, panel),
			Lines: min(e.panelRows, b.M-i), Bytes: b.K * e.Size,
			FromStep: rowStep, ToStep: b.AStep,
		})
		panel += b.APanel
	}
}

// packB replaces the block's B by a packed copy. The rows of the original are
// contiguous, and rowStep bytes apart.
func (e *engine) packB(b *tile.Block, rowStep int, room *buffer) {
	b.BStep = b.Columns * e.Size
	b.BPanel = roundUp(b.K*b.BStep, cacheLine) + cacheLine
	from := b.B
	b.B = room.take(ceilDiv(b.N, b.Columns) * b.BPanel)
	e.Gather(&tile.Pack{
		From: from, To: b.B, Lines: b.K, Bytes: b.N * e.Size,
		FromStep: rowStep, ToStep: b.BStep, ToPanel: b.BPanel,
	})
}
