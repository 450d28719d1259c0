package engine

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/internal/kernel/abi"
)

// Columns plans complex transforms of the adjacent columns of a matrix with n
// rows, which are a pitch apart. Each column is a lane.
func (p Planner) Columns(n, lanes int, pitch, distance Steps) Transform {
	if !hasKernels(n) || lanes == 1 && n > abi.MaxRadix {
		return p.transposed(n, lanes, pitch, distance)
	}
	radices := p.columnFactoring(n).radices
	if len(radices) == 1 {
		return p.singleButterfly(n, lanes, pitch, distance)
	}
	c := &columns{strips: strips{lanes: lanes, width: p.stripWidth(n, lanes), size: p.size, distance: distance}}
	workPitch := c.width * p.size
	c.work = p.scratch(n * workPitch)

	c.first = p.pass(abi.FirstOfColumns, n, radices[0], 1, Steps{Out: workPitch, In: n / radices[0] * pitch.In})
	c.first.table = unsafe.Pointer(&reversal(radices, workPitch)[0])
	c.first.InNext = pitch.In
	c.first.TableNext = word
	if n*pitch.In >= farBytes {
		c.first.Ahead = pitch.In
	}

	done := radices[0]
	for _, radix := range radices[1:] {
		rowStep := equalSteps(workPitch)
		if done*radix == n {
			rowStep.Out = pitch.Out // The last pass writes the output.
		}
		s := p.pass(abi.NextOfColumns, n, radix, done, rowStep.times(done))
		s.InNext = rowStep.In
		s.OutNext = rowStep.Out
		s.TableNext = (radix - 1) * p.size
		c.rest = append(c.rest, s)
		done *= radix
	}
	return c
}

// stripWidth returns how many columns of n elements to transform together. Every
// thread gets as many strips, and a strip's rows are whole cache lines.
func (p Planner) stripWidth(n, lanes int) int {
	rowBytes := max(smallStrip/n, min(burst, largeStrip/n), cacheLine)
	count := roundUp(ceilDiv(lanes*p.size, rowBytes), p.threads)
	return roundUp(ceilDiv(lanes, count), cacheLine/p.size)
}

// strips cuts matrices into strips of adjacent columns, which it numbers through
// all the matrices.
type strips struct {
	lanes    int // the columns of a matrix
	width    int // the columns of a strip
	size     int // the bytes of an element
	distance Steps
}

// share returns the numbers of the thread's strips, among those of count matrices.
func (s *strips) share(t *Thread, count int) (lo, hi int) {
	return t.share(count*ceilDiv(s.lanes, s.width), 1)
}

// at returns the start of a strip, and how many columns it has.
func (s *strips) at(dst, src unsafe.Pointer, strip int) (out, in unsafe.Pointer, lanes int) {
	perMatrix := ceilDiv(s.lanes, s.width)
	column := strip % perMatrix * s.width
	dst, src = s.distance.at(dst, src, strip/perMatrix)
	out, in = equalSteps(s.size).at(dst, src, column)
	return out, in, min(s.width, s.lanes-column)
}

// columns takes each strip through all its passes. The strip stays in scratch
// between the first pass and the last, so that the matrix is read and written once.
type columns struct {
	strips
	first pass
	rest  []pass
	work  scratch
}

func (c *columns) Run(t *Thread, dst, src unsafe.Pointer, count int) {
	work := c.work.own(t)
	last := len(c.rest) - 1
	lo, hi := c.share(t, count)
	for strip := lo; strip < hi; strip++ {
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
	s := &singleButterfly{pass: p.pass(abi.FirstOfColumns, n, n, 1, pitch), lanes: lanes, size: p.size}
	s.table = unsafe.Pointer(new(int)) // The one butterfly's outputs start at 0.
	s.InNext = distance.In
	s.OutNext = distance.Out
	return s
}

func (s *singleButterfly) Run(t *Thread, dst, src unsafe.Pointer, count int) {
	t, first, end := t.divide(count, s.Radix*s.lanes*s.size)
	lo, hi := t.share(s.lanes, cacheLine/s.size)
	if first < end && lo < hi {
		out := unsafe.Add(dst, first*s.OutNext+lo*s.size)
		in := unsafe.Add(src, first*s.InNext+lo*s.size)
		s.run(out, in, end-first, hi-lo)
	}
}

// transposed copies the columns of each strip into rows, for the lengths that only
// the algorithms of rows can do.
type transposed struct {
	strips
	n     int
	pitch Steps
	rows  Transform
	work  scratch
}

func (p Planner) transposed(n, lanes int, pitch, distance Steps) Transform {
	width := min(lanes, cacheLine/p.size)
	rowBytes := n * p.size
	return &transposed{
		strips: strips{lanes: lanes, width: width, size: p.size, distance: distance},
		n:      n,
		pitch:  pitch,
		rows:   p.Rows(n, equalSteps(rowBytes)),
		work:   p.scratch(width * rowBytes),
	}
}

func (c *transposed) Run(t *Thread, dst, src unsafe.Pointer, count int) {
	rowBytes := c.n * c.size
	gather := Steps{Out: c.size, In: c.pitch.In}
	scatter := Steps{Out: c.pitch.Out, In: c.size}
	lo, hi := c.share(t, count)
	for strip := lo; strip < hi; strip++ {
		out, in, lanes := c.at(dst, src, strip)
		work := c.work.own(t)
		for lane := range lanes {
			move(unsafe.Add(work, lane*rowBytes), unsafe.Add(in, lane*c.size), c.n, c.size, gather)
		}
		c.rows.Run(t.alone, work, work, lanes)
		for lane := range lanes {
			move(unsafe.Add(out, lane*c.size), unsafe.Add(work, lane*rowBytes), c.n, c.size, scatter)
		}
	}
}
