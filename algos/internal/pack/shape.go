// Package pack compiles a datatype into plans that copy its data.
//
// It works in two steps. The type becomes a shape: runs of bytes and loops,
// with neighbours merged (shape.go). The shape becomes a plan for each
// direction, by the choice of a kernel for each loop and each list of runs
// (compile.go). Both keep a subtree that the type shares as one copy.
package pack

import "github.com/hpcbench/hpcbench/datatype"

// A shape is the data of a type, in the order in which it is packed. Its first
// piece is at offset 0, so that a pointer to a shape always points at data.
type shape struct {
	pieces []piece
	size   int
}

// A piece is a run of size bytes if body is nil, and otherwise a loop: count
// copies of body, stride bytes apart.
type piece struct {
	offset, size  int
	count, stride int
	body          *shape
}

// A placedShape is a shape whose first piece is at an offset.
type placedShape struct {
	*shape
	offset int
}

// inlineLimit is the most pieces that are copied from a shape into its parent.
// It bounds a plan at a constant multiple of the type's description.
const inlineLimit = 8

// A shapeCache holds the shape of each type that has been seen.
type shapeCache map[datatype.Type]placedShape

// of returns the shape of a type.
func (known shapeCache) of(t datatype.Type) placedShape {
	if p, ok := known[t]; ok {
		return p
	}
	b := placedShape{shape: new(shape)}
	// A list of blocks mostly has a piece for each. Growing the slice would double the garbage.
	b.pieces = make([]piece, 0, len(t.Spec().Displacements))
	if t.Kind() == datatype.KindBasic {
		b.add(piece{size: t.Size()})
	}
	var elementType datatype.Type // neighbouring groups often have the same
	var element placedShape
	for g := range t.Groups() {
		if g.Type != elementType {
			elementType = g.Type
			element = known.of(g.Type)
		}
		if element.size > 0 {
			b.addGroup(g, element)
		}
	}
	known[t] = b
	return b
}

// addGroup appends the blocks of a group, whose elements have the given shape.
func (b *placedShape) addGroup(g datatype.Group, element placedShape) {
	block := repeat(element.shape, g.Length, g.Type.Extent())
	if g.Count > 1 {
		inner := placedShape{shape: new(shape)}
		inner.add(block)
		block = repeat(inner.shape, g.Count, g.Stride)
	}
	block.offset = g.Offset + element.offset
	b.add(block)
}

// repeat returns count copies of a shape as one piece, at offset 0.
func repeat(s *shape, count, stride int) piece {
	loop := piece{size: count * s.size, count: count, stride: stride, body: s}
	if len(s.pieces) == 1 {
		only := s.pieces[0]
		switch {
		case count == 1:
			return only
		case only.body == nil && only.size == stride: // The copies touch, and make one run.
			return piece{size: loop.size}
		case only.body != nil && only.count*only.stride == stride: // Each copy continues the inner loop.
			loop.count = count * only.count
			loop.stride = only.stride
			loop.body = only.body
		}
	}
	return loop
}

// add appends a piece. It unrolls a short loop, and merges a run with the one
// that it follows in memory.
func (b *placedShape) add(p piece) {
	if p.shouldUnroll() {
		for i := range p.count {
			for _, inner := range p.body.pieces {
				inner.offset += p.offset + i*p.stride
				b.add(inner)
			}
		}
		return
	}
	if b.size == 0 {
		b.offset = p.offset
	}
	p.offset -= b.offset
	b.size += p.size
	if n := len(b.pieces); n > 0 && p.body == nil {
		if last := &b.pieces[n-1]; last.body == nil && last.offset+last.size == p.offset {
			last.size += p.size
			return
		}
	}
	b.pieces = append(b.pieces, p)
}

// shouldUnroll reports whether the piece is a loop that is short enough to be written out.
func (p piece) shouldUnroll() bool {
	return p.body != nil && p.count <= inlineLimit/len(p.body.pieces) && (p.count == 1 || p.body.flat())
}

// isShortRun reports whether the shape is one run that two words cover.
func (s *shape) isShortRun() bool { return len(s.pieces) == 1 && s.flat() && s.size <= maxWords }

// flat reports whether the shape has no loop.
func (s *shape) flat() bool { return leadingRuns(s.pieces) == len(s.pieces) }

// leadingRuns returns the number of pieces before the first loop.
func leadingRuns(pieces []piece) int {
	for i := range pieces {
		if pieces[i].body != nil {
			return i
		}
	}
	return len(pieces)
}
