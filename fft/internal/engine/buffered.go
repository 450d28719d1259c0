package engine

import "unsafe"

// A Side says where the elements of an input or an output lie.
type Side struct {
	Size     int // the bytes of an element
	Length   int // the elements of a row
	Stride   int // from one element to the next
	Pitch    int // from one row to the next
	Distance int // from one transform to the next
}

// row returns the start of a row of a batch whose transforms have some rows each.
func (s *Side) row(base unsafe.Pointer, row, rowsEach int) unsafe.Pointer {
	return unsafe.Add(base, row/rowsEach*s.Distance+row%rowsEach*s.Pitch)
}

// A buffered transform copies a whole batch into scratch, transforms it there, and
// copies it out. So any two layouts will do, even over the same memory.
type buffered struct {
	out, in   Side
	rows      int // of one transform
	pitch     int // of the rows in scratch
	transform Transform
	work      scratch
}

// Buffered plans a batch of transforms in any layout.
func (p Planner) Buffered(shape []int, isReal bool, batch int, out, in Side) Transform {
	rows := product(shape[:len(shape)-1])
	pitch := min(in.Length, out.Length) * p.size
	return &buffered{
		out:       out,
		in:        in,
		rows:      rows,
		pitch:     pitch,
		transform: p.Array(shape, isReal, equalSteps(pitch), equalSteps(rows*pitch)),
		work:      p.scratch(batch * rows * pitch),
	}
}

func (b *buffered) Run(t *Thread, dst, src unsafe.Pointer, count int) {
	work := b.work.shared(t)
	lo, hi := t.share(count*b.rows, 1)
	gather := Steps{Out: b.in.Size, In: b.in.Stride}
	for row := lo; row < hi; row++ {
		move(unsafe.Add(work, row*b.pitch), b.in.row(src, row, b.rows), b.in.Length, b.in.Size, gather)
	}
	t.wait()
	b.transform.Run(t, work, work, count)
	t.wait()
	scatter := Steps{Out: b.out.Stride, In: b.out.Size}
	for row := lo; row < hi; row++ {
		move(b.out.row(dst, row, b.rows), unsafe.Add(work, row*b.pitch), b.out.Length, b.out.Size, scatter)
	}
}
