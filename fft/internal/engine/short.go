package engine

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/internal/kernel/abi"
)

// shortRows transforms a batch of rows that are one butterfly each. It transposes a
// chunk of them into scratch, so that each lane of a vector has a row of its own.
type shortRows struct {
	transpose   pass
	butterflies pass
	width       int // the lanes of a vector
	chunk       int // how many rows are done together
	distance    Steps
	work        scratch
	leftover    Transform // for the rows that do not fill a vector
}

func (p Planner) shortRows(n int, distance Steps) Transform {
	oneAtATime := p.singleButterfly(n, 1, equalSteps(p.size), distance)
	if distance.Out == 0 || n == 1 || p.set.Transpose == nil {
		return oneAtATime
	}
	width := p.set.Width
	chunk := roundUp(chunkBytes/(n*p.size), width)
	pitch := chunk * p.size
	s := &shortRows{width: width, chunk: chunk, distance: distance, work: p.scratch(n * pitch), leftover: oneAtATime}
	s.transpose = pass{
		Pass:   abi.Pass{InFirst: distance.In, InStep: distance.In, InNext: width * distance.In, OutNext: width * p.size, Radix: n},
		kernel: p.set.Transpose,
		table:  multiples(n, pitch),
	}
	s.butterflies = p.pass(abi.FirstOfRow, n, n, 1, Steps{In: pitch})
	s.butterflies.table = multiples(chunk, distance.Out)
	return s
}

// multiples returns a table of the first n multiples of a step.
func multiples(n, step int) unsafe.Pointer {
	table := make([]int, n)
	for i := range table {
		table[i] = i * step
	}
	return unsafe.Pointer(&table[0])
}

func (s *shortRows) Run(t *Thread, dst, src unsafe.Pointer, count int) {
	lo, hi := t.share(count, s.width)
	for hi-lo >= s.width {
		out, in := s.distance.at(dst, src, lo)
		work := s.work.own(t)
		vectors := min(s.chunk, hi-lo) / s.width
		s.transpose.run(work, in, vectors, s.transpose.Radix)
		s.butterflies.run(out, work, 1, vectors*s.width)
		lo += vectors * s.width
	}
	if lo < hi {
		out, in := s.distance.at(dst, src, lo)
		s.leftover.Run(t.alone, out, in, hi-lo)
	}
}
