package transfer

import (
	"iter"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/reference"
	"github.com/hpcbench/hpcbench/suites/internal/layout"
)

// A shape is one of the ways in which a rank can lay out the signature of a case's layout.
type shape int

const (
	layoutShape    shape = iota // the layout itself
	denseShape                  // with no gaps
	scatteredShape              // with other gaps
	shapes
)

// scatteredSpan is the most bytes that a scattered shape takes for a byte of data.
const scatteredSpan = 3

// shape returns one element of the layout in a shape.
func (p params) shape(s shape) layout.View {
	one := layout.View{Element: p.view.Element, Count: 1}
	switch s {
	case denseShape:
		return one.Receiver(layout.Dense)
	case scatteredShape:
		return one.Receiver(layout.Scattered)
	}
	return one
}

// An elementType is a committed datatype, and where the reference says that its data lies.
type elementType struct {
	datatype datatype.Type
	handle   *mpi.Datatype
	// perElement is how many of these make one element of the case's layout.
	perElement   int
	size, extent int
	runs         []layout.Run // in the order of the type map
}

func newElementType(one layout.View, handle *mpi.Datatype) *elementType {
	measures := reference.Measure(one.Element)
	return &elementType{datatype: one.Element, handle: handle, perElement: one.Count, size: measures.Size, extent: measures.Extent, runs: layout.Runs(one.Element)}
}

// bounds returns the index of the origin in the memory of count elements, and the
// length of that memory. The origin is aligned for any basic type.
func (t *elementType) bounds(count int) (origin, span int) {
	if count == 0 {
		return 0, 0
	}
	low := t.datatype.TrueLowerBound()
	origin = alignArea(max(-low, 0))
	return origin, origin + (count-1)*t.extent + low + t.datatype.TrueExtent()
}

// A block is the elements of one message in the memory of a buffer.
type block struct {
	typ    *elementType
	count  int
	origin int // the index in the memory
}

func (b block) size() int { return b.count * b.typ.size }

// split calls f on ranges of elements that cover the block, on all CPUs if it is long.
func (b block) split(f func(lo, hi int)) {
	const grainBytes = 256 << 10
	bench.Split(b.count, grainBytes/b.typ.size, f)
}

// runs yields the index in memory and the length of the data of the elements from lo to hi.
func (b block) runs(lo, hi int) iter.Seq2[int, int] {
	t := b.typ
	return func(yield func(at, length int) bool) {
		if len(t.runs) == 1 && t.size == t.extent {
			yield(b.origin+lo*t.extent+t.runs[0].Offset, (hi-lo)*t.size)
			return
		}
		for i := lo; i < hi; i++ {
			for _, r := range t.runs {
				if !yield(b.origin+i*t.extent+r.Offset, r.Length) {
					return
				}
			}
		}
	}
}

// pieces yields a content's bytes for the elements from lo to hi, each piece with its index in memory.
func (b block) pieces(c content, lo, hi int) iter.Seq2[int, []byte] {
	return func(yield func(at int, piece []byte) bool) {
		data := newReader(c, lo*b.typ.size, (hi-lo)*b.typ.size)
		for at, length := range b.runs(lo, hi) {
			for end := at + length; at < end; {
				piece := data.next(end - at)
				if !yield(at, piece) {
					return
				}
				at += len(piece)
			}
		}
	}
}

// An arrangement is the places of the blocks of a buffer.
type arrangement struct {
	blocks []block
	origin int // of the array, if the blocks are parts of one
	size   int // of the memory
}

// areaAlignment is that of the most demanding basic type.
const areaAlignment = 16

func alignArea(offset int) int { return (offset + areaAlignment - 1) / areaAlignment * areaAlignment }

// add appends a block, of some elements of the layout, in an area of its own.
func (a *arrangement) add(t *elementType, elements int) {
	count := elements * t.perElement
	start := alignArea(a.size)
	origin, span := t.bounds(count)
	a.blocks = append(a.blocks, block{typ: t, count: count, origin: start + origin})
	a.size = start + span
}

// apart returns the arrangement of some equal blocks, each in an area of its own.
func apart(t *elementType, elements, blocks int) arrangement {
	var a arrangement
	for range blocks {
		a.add(t, elements)
	}
	return a
}

// inArray returns the arrangement of the parts of one array.
func inArray(t *elementType, parts mpi.Parts) arrangement {
	length := 0
	for i, count := range parts.Counts {
		length = max(length, parts.Displacements[i]+count)
	}
	a := arrangement{blocks: make([]block, len(parts.Counts))}
	a.origin, a.size = t.bounds(length)
	for i, count := range parts.Counts {
		a.blocks[i] = block{typ: t, count: count, origin: a.origin + parts.Displacements[i]*t.extent}
	}
	return a
}
