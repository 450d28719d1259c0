package pack

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/internal/cpu/isa"
	"github.com/hpcbench/hpcbench/internal/cpu/parallel"
)

// A pair is a distance in bytes in the destination and one in the source.
type pair struct{ dst, src int }

func (p pair) times(n int) pair { return pair{p.dst * n, p.src * n} }
func (p pair) plus(q pair) pair { return pair{p.dst + q.dst, p.src + q.src} }

// A kernel does iterations lo to hi of a loop, whose first is at dst and src.
// There is at least one.
type kernel interface {
	run(dst, src unsafe.Pointer, lo, hi int)
}

// A step is count iterations of a kernel.
type step struct {
	at     pair
	count  int
	kernel kernel
}

// A Plan copies the data of a type in one direction.
type Plan []step

// Compile returns the plans of a valid type, for memory that has the type's
// offset 0 at index origin. They use the instructions that are active now.
func Compile(t datatype.Type, origin int) (pack, unpack Plan) {
	s := shaper{}.of(t)
	plan := func(unpack bool) Plan {
		c := compiler{unpack, isa.Active, map[*shape]Plan{}}
		return c.steps(s.pieces, c.pair(0, origin+s.offset))
	}
	return plan(false), plan(true)
}

// Run does the whole plan.
func (p Plan) Run(dst, src unsafe.Pointer) {
	for i := range p {
		s := &p[i]
		s.kernel.run(unsafe.Add(dst, s.at.dst), unsafe.Add(src, s.at.src), 0, s.count)
	}
}

// Part does part i of n: its share of every step.
func (p Plan) Part(dst, src unsafe.Pointer, i, n int) {
	for _, s := range p {
		if lo, hi := parallel.Range(s.count, 1, i, n); lo < hi {
			s.kernel.run(unsafe.Add(dst, s.at.dst), unsafe.Add(src, s.at.src), lo, hi)
		}
	}
}

type compiler struct {
	unpack bool
	level  isa.Level
	bodies map[*shape]Plan
}

func (c *compiler) pair(packed, memory int) pair {
	if c.unpack {
		return pair{memory, packed}
	}
	return pair{packed, memory}
}

func (c *compiler) steps(pieces []piece, at pair) Plan {
	var plan Plan
	for len(pieces) > 0 {
		first, n := pieces[0], max(leadingRuns(pieces), 1)
		s := step{at: at.plus(c.pair(0, first.offset)), count: first.count}
		if first.body == nil {
			s.kernel, s.count = c.list(pieces[:n])
		} else {
			s.kernel = c.loop(first)
		}
		plan = append(plan, s)
		at, pieces = at.plus(c.pair(sizeOf(pieces[:n]), 0)), pieces[n:]
	}
	return plan
}

func sizeOf(pieces []piece) (size int) {
	for i := range pieces {
		size += pieces[i].size
	}
	return size
}

// list returns the kernel for runs that are copied once, and its iterations.
func (c *compiler) list(runs []piece) (kernel, int) {
	if len(runs) == 1 && runs[0].size >= longRun {
		return contiguous{}, runs[0].size
	}
	if length := commonLength(runs); length > 0 && length <= maxWords && len(runs) > inlineLimit {
		offsets := make([]int, 0, sizeOf(runs)/length)
		for _, r := range runs {
			for i := 0; i < r.size; i += length {
				offsets = append(offsets, r.offset-runs[0].offset+i)
			}
		}
		return wordsOf(length).indexed(offsets, length, c.unpack), len(offsets)
	}
	return &moveList{c.moves(runs), moverFor(c.level, runs)}, len(runs)
}

// commonLength returns a length into which the runs divide, with few more
// pieces than there are runs, or else 0. Merging neighbours
// leaves the equal blocks of an indexed type so.
func commonLength(runs []piece) int {
	length, size := runs[0].size, sizeOf(runs)
	for i := range runs {
		length = min(length, runs[i].size)
	}
	for i := range runs {
		if runs[i].size%length != 0 || size/length > 2*len(runs) {
			return 0
		}
	}
	return length
}

func (c *compiler) moves(runs []piece) []move {
	moves, packed := make([]move, len(runs)), 0
	for i, r := range runs {
		moves[i] = move{c.pair(packed, r.offset-runs[0].offset), r.size}
		packed += r.size
	}
	return moves
}

func (c *compiler) loop(p piece) kernel {
	stride, first := c.pair(p.body.size, p.stride), p.body.pieces[0]
	if p.body.flat() {
		if w := c.window(p); w != nil {
			return w
		}
		if len(p.body.pieces) == 1 && first.size <= maxWords {
			return wordsOf(first.size).strided(stride, first.size)
		}
		if len(p.body.pieces) <= inlineLimit {
			return &moveLoop{stride, c.moves(p.body.pieces), moverFor(c.level, p.body.pieces)}
		}
	}
	if len(p.body.pieces) == 1 && first.body != nil && len(first.body.pieces) == 1 && first.body.flat() && first.body.size <= maxWords {
		return c.grid(p, first)
	}
	if _, ok := c.bodies[p.body]; !ok {
		c.bodies[p.body] = c.steps(p.body.pieces, pair{})
	}
	return &nest{stride, c.bodies[p.body]}
}

const cacheLine = 64

// grid returns the kernel for a loop around a loop around one short run.
func (c *compiler) grid(outer, inner piece) kernel {
	across, along, length := c.pair(inner.size, outer.stride), c.pair(inner.body.size, inner.stride), inner.body.size
	if near, far := abs(outer.stride), abs(inner.stride); near == 0 || near > cacheLine/2 || far < cacheLine {
		if w := c.window(inner); w != nil {
			return &nest{across, Plan{{count: inner.count, kernel: w}}}
		}
		return wordsOf(length).grid(across, along, inner.count, length)
	}
	return c.tiles(across, along, inner.count, length, wordsOf(length).transposed(across, along, inner.count, length))
}

func abs(n int) int { return max(n, -n) }

// A nest repeats a plan.
type nest struct {
	stride pair
	body   Plan
}

func (k *nest) run(dst, src unsafe.Pointer, lo, hi int) {
	for i := lo; i < hi; i++ {
		k.body.Run(unsafe.Add(dst, i*k.stride.dst), unsafe.Add(src, i*k.stride.src))
	}
}
