package engine

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/internal/kernel/abi"
)

// A twist multiplies the rows of a matrix of n elements by the twiddle factors
// exp(∓2πi·row·column/n). Those of a row are the products of one factor for each group
// of elements and one for each lane of a group. So about n^¾ of them are stored.
type twist struct {
	pass
	lanes int
	pitch int // of the table's rows
}

func (p Planner) twist(rows, length int) twist {
	// A group costs its vectors and about two more, and a lane costs its entry in the table.
	lanes := bestDivisor(length, func(lanes int) float64 {
		return float64(length/lanes*(ceilDiv(lanes, p.set.Width)+2) + lanes)
	})
	groups := length / lanes
	perRow := lanes + groups
	root := p.roots(rows * length)
	table := p.table(rows*perRow, func(i int) complex128 {
		row := i / perRow
		entry := i % perRow
		if entry < lanes {
			return root(row * entry)
		}
		return root(row * (entry - lanes) * lanes)
	})
	steps := abi.Pass{InNext: lanes * p.size, OutNext: lanes * p.size}
	return twist{
		pass:  pass{Pass: steps, kernel: p.set.Twist, table: table, groups: groups},
		lanes: lanes,
		pitch: perRow * p.size,
	}
}

// apply multiplies one row. dst may be src.
func (w *twist) apply(dst, src unsafe.Pointer, row int) {
	w.kernel(&w.Pass, dst, src, unsafe.Add(w.table, row*w.pitch), w.groups, w.lanes)
}
