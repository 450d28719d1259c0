package pack

import "github.com/hpcbench/hpcbench/internal/cpu/isa"

const cacheLine = 64

// A compiler turns shapes into plans for one direction, by choosing kernels.
type compiler struct {
	unpack bool
	level  isa.Level
	bodies map[*shape]Plan // the plans of loop bodies, each of which is compiled once
}

// distance assigns bytes in the packed data and bytes in memory to destination and source.
func (c *compiler) distance(packed, memory int) distance {
	if c.unpack {
		return distance{dst: memory, src: packed}
	}
	return distance{dst: packed, src: memory}
}

// steps returns a step for each loop among the pieces, and one for each list of
// consecutive runs.
func (c *compiler) steps(pieces []piece, at distance) Plan {
	var plan Plan
	for len(pieces) > 0 {
		first := pieces[0]
		taken := max(leadingRuns(pieces), 1)
		s := step{at: at.plus(c.distance(0, first.offset)), count: first.count}
		if first.body == nil {
			s.kernel, s.count = c.list(pieces[:taken])
		} else {
			s.kernel = c.loop(first)
		}
		plan = append(plan, s)
		at = at.plus(c.distance(sizeOf(pieces[:taken]), 0))
		pieces = pieces[taken:]
	}
	return plan
}

func sizeOf(pieces []piece) (size int) {
	for i := range pieces {
		size += pieces[i].size
	}
	return size
}

// list returns the kernel for runs that are copied once, and its number of iterations.
func (c *compiler) list(runs []piece) (kernel, int) {
	if len(runs) == 1 && runs[0].size >= longRun {
		return contiguous{}, runs[0].size
	}
	length := commonLength(runs)
	if length == 0 || length > maxWords || len(runs) <= inlineLimit {
		return &moveList{c.moves(runs), moverFor(c.level, runs)}, len(runs)
	}
	offsets := make([]int, 0, sizeOf(runs)/length)
	for _, r := range runs {
		for i := 0; i < r.size; i += length {
			offsets = append(offsets, r.offset-runs[0].offset+i)
		}
	}
	return wordsOf(length).indexed(offsets, length, c.unpack), len(offsets)
}

// commonLength returns the length of the shortest run, if the runs divide into at most
// twice as many blocks of that length. Otherwise it returns 0. An indexed type of equal
// blocks has such runs, once the blocks that touch have been merged.
func commonLength(runs []piece) int {
	length := runs[0].size
	for i := range runs {
		length = min(length, runs[i].size)
	}
	if sizeOf(runs)/length > 2*len(runs) {
		return 0
	}
	for i := range runs {
		if runs[i].size%length != 0 {
			return 0
		}
	}
	return length
}

// moves returns a move for each run, at offsets from the first.
func (c *compiler) moves(runs []piece) []move {
	moves := make([]move, len(runs))
	packed := 0
	for i, r := range runs {
		moves[i] = move{c.distance(packed, r.offset-runs[0].offset), r.size}
		packed += r.size
	}
	return moves
}

// loop returns the kernel for a piece that is a loop.
func (c *compiler) loop(p piece) kernel {
	stride := c.distance(p.body.size, p.stride)
	if p.body.flat() {
		if w := c.window(p); w != nil {
			return w
		}
		if p.body.isShortRun() {
			return wordsOf(p.body.size).strided(stride, p.body.size)
		}
		if len(p.body.pieces) <= inlineLimit {
			return &moveLoop{stride, c.moves(p.body.pieces), moverFor(c.level, p.body.pieces)}
		}
	}
	inner := p.body.pieces[0]
	if len(p.body.pieces) == 1 && inner.body != nil && inner.body.isShortRun() {
		return c.grid(p, inner)
	}
	if _, compiled := c.bodies[p.body]; !compiled {
		c.bodies[p.body] = c.steps(p.body.pieces, distance{})
	}
	return &nestedLoop{stride, c.bodies[p.body]}
}

// grid returns the kernel for a loop around a loop around one short run. The inner
// loop goes along a column, and the outer loop goes across the columns.
func (c *compiler) grid(outer, inner piece) kernel {
	across := c.distance(inner.size, outer.stride)
	along := c.distance(inner.body.size, inner.stride)
	length := inner.body.size

	// In a transposition a cache line of memory holds runs of several columns, and
	// no two runs of one column.
	transposes := outer.stride != 0 && abs(outer.stride) <= cacheLine/2 && abs(inner.stride) >= cacheLine
	if transposes {
		byBands := wordsOf(length).transposed(across, along, inner.count, length)
		return c.tiles(across, along, inner.count, length, byBands)
	}
	if w := c.window(inner); w != nil {
		return &nestedLoop{across, Plan{{count: inner.count, kernel: w}}}
	}
	return wordsOf(length).grid(across, along, inner.count, length)
}

func abs(n int) int { return max(n, -n) }
