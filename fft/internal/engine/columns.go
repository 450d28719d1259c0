package engine

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/internal/kernel/abi"
)

// Columns plans complex transforms of the adjacent columns of a matrix with n
// rows, which are a pitch apart.
func (p Planner) Columns(n, lanes int, pitch, distance Steps) Transform {
	f := p.columnFactoring(n)
	switch {
	case !hasKernels(n) || lanes == 1 && n > abi.MaxRadix:
		return p.transposed(n, lanes, pitch, distance)
	case len(f.radices) == 1:
		return p.singleButterfly(n, lanes, pitch, distance)
	}
	c := &columns{strips: strips{lanes, p.stripWidth(n, lanes), p.size, distance}}
	row, done := c.width*p.size, f.radices[0]
	c.work = p.scratch(n * row)
	c.first = p.pass(abi.FirstOfColumns, n, done, 1, Steps{row, n / done * pitch.In})
	c.first.table = unsafe.Pointer(&reversal(f.radices, row)[0])
	c.first.InNext, c.first.TableNext = pitch.In, word
	if n*pitch.In >= farBytes {
		c.first.Ahead = pitch.In
	}
	for _, radix := range f.radices[1:] {
		next := Steps{row, row}
		if done*radix == n {
			next.Out = pitch.Out
		}
		s := p.pass(abi.NextOfColumns, n, radix, done, Steps{done * next.Out, done * next.In})
		s.InNext, s.OutNext, s.TableNext = next.In, next.Out, (radix-1)*p.size
		c.rest, done = append(c.rest, s), done*radix
	}
	return c
}

// stripWidth returns how many columns of n elements to transform together.
func (p Planner) stripWidth(n, lanes int) int {
	bytes := max(smallStrip/n, min(burst, largeStrip/n), cacheLine)
	strips := roundUp(ceilDiv(lanes*p.size, bytes), p.threads)
	return roundUp(ceilDiv(lanes, strips), cacheLine/p.size)
}

// strips cuts matrices into strips of adjacent columns.
type strips struct {
	lanes, width, size int
	distance           Steps
}

// share returns the numbers of the thread's strips.
func (s *strips) share(t *Thread, count int) (lo, hi int) {
	return t.share(count*ceilDiv(s.lanes, s.width), 1)
}

// at returns the start of a strip, and its columns.
func (s *strips) at(dst, src unsafe.Pointer, strip int) (out, in unsafe.Pointer, lanes int) {
	each := ceilDiv(s.lanes, s.width)
	column := strip % each * s.width
	dst, src = s.distance.at(dst, src, strip/each)
	out, in = Steps{s.size, s.size}.at(dst, src, column)
	return out, in, min(s.width, s.lanes-column)
}

// columns takes each strip through all its passes, in scratch between the first
// and the last, so that the matrix is read and written once.
type columns struct {
	strips
	first pass
	rest  []pass
	work  scratch
}

func (c *columns) Run(t *Thread, dst, src unsafe.Pointer, count int) {
	work, last := c.work.own(t), len(c.rest)-1
	for strip, hi := c.share(t, count); strip < hi; strip++ {
		out, in, lanes := c.at(dst, src, strip)
		c.first.run(work, in, c.first.groups, lanes)
		for i := range last {
			s := &c.rest[i]
			for group := range s.groups {
				block := unsafe.Add(work, group*s.Radix*s.OutStep)
				s.run(block, block, s.done, lanes)
			}
		}
		c.rest[last].run(out, work, c.rest[last].done, lanes)
	}
}

// singleButterfly transforms columns whose length is a radix, with no scratch.
type singleButterfly struct {
	pass
	lanes, size int
}

func (p Planner) singleButterfly(n, lanes int, pitch, distance Steps) Transform {
	s := &singleButterfly{p.pass(abi.FirstOfColumns, n, n, 1, pitch), lanes, p.size}
	s.table, s.OutNext, s.InNext = unsafe.Pointer(new(int)), distance.Out, distance.In
	return s
}

func (s *singleButterfly) Run(t *Thread, dst, src unsafe.Pointer, count int) {
	t, first, end := t.divide(count, s.Radix*s.lanes*s.size)
	if lo, hi := t.share(s.lanes, cacheLine/s.size); first < end && lo < hi {
		s.run(unsafe.Add(dst, first*s.OutNext+lo*s.size), unsafe.Add(src, first*s.InNext+lo*s.size), end-first, hi-lo)
	}
}

// transposed copies each strip into rows, for the lengths that only rows can do.
type transposed struct {
	strips
	n     int
	pitch Steps
	rows  Transform
	work  scratch
}

func (p Planner) transposed(n, lanes int, pitch, distance Steps) Transform {
	width, row := min(lanes, cacheLine/p.size), n*p.size
	return &transposed{strips{lanes, width, p.size, distance}, n, pitch, p.Rows(n, Steps{row, row}), p.scratch(width * row)}
}

func (c *transposed) Run(t *Thread, dst, src unsafe.Pointer, count int) {
	row := c.n * c.size
	for strip, hi := c.share(t, count); strip < hi; strip++ {
		out, in, lanes := c.at(dst, src, strip)
		work := c.work.own(t)
		for lane := range lanes {
			move(unsafe.Add(work, lane*row), unsafe.Add(in, lane*c.size), c.n, c.size, Steps{c.size, c.pitch.In})
		}
		c.rows.Run(t.alone, work, work, lanes)
		for lane := range lanes {
			move(unsafe.Add(out, lane*c.size), unsafe.Add(work, lane*row), c.n, c.size, Steps{c.pitch.Out, c.size})
		}
	}
}
