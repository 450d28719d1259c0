package layout

import (
	"math/rand/v2"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/suites/internal/layout/tree"
)

// A generator makes a random tree. Most of its choices are those of real programs,
// which keep entries apart and aligned.
type generator struct {
	r *rand.Rand
	// irregular lets the generator also overlap entries, misalign them, and give
	// types negative extents.
	irregular bool
}

// RandomTree returns a small tree whose type map the standard settles.
func RandomTree(r *rand.Rand) tree.Tree {
	g := generator{r: r, irregular: r.IntN(4) == 0}
	for {
		t := g.settled(1 + r.IntN(4))
		if isSmall(t) {
			return t
		}
	}
}

func isSmall(t tree.Tree) bool {
	const (
		maxSteps      = 2000
		maxCharacters = 400
		maxBytes      = 1 << 16
	)
	typ := t.Build()
	reach := max(typ.TrueExtent(), absExtent(typ), typ.TrueLowerBound(), -typ.TrueLowerBound())
	return typ.Err() == nil && t.Steps() <= maxSteps && len(t.String()) <= maxCharacters && reach <= maxBytes
}

// RandomCount returns how many elements of a tree a case takes. That is mostly a few,
// and sometimes enough to cross the sizes at which libraries change their protocol
// or cut a message into pieces.
func RandomCount(r *rand.Rand, t tree.Tree) int {
	if r.IntN(8) > 0 {
		return bench.OneOf(r, 1, 1, 2, 2, 3, 4, 1+r.IntN(20))
	}
	const (
		maxSpan  = 1 << 21
		maxSteps = 1 << 14
	)
	typ := t.Build()
	bytes := 1 << (10 + r.IntN(9))
	bytes += r.IntN(bytes)
	return max(1, min(bytes/max(typ.Size(), 1), maxSpan/max(room(typ, 1), 1), int(maxSteps/t.Steps())))
}

func (g generator) oneIn(n int) bool { return g.r.IntN(n) == 0 }

// count is mostly small, now and then 0, and now and then past an unrolled loop.
func (g generator) count() int {
	switch {
	case g.oneIn(25):
		return 0
	case g.oneIn(10):
		return bench.OneOf(g.r, 7, 8, 9, 16, 17, 33, 64, 5+g.r.IntN(130))
	}
	return 1 + g.r.IntN(4)
}

// gap is often 0, because libraries merge blocks that touch.
func (g generator) gap() int {
	if g.irregular && g.oneIn(3) {
		return -g.r.IntN(4)
	}
	return bench.OneOf(g.r, 0, 0, 1, 1, 2, 3, g.r.IntN(20))
}

// unit is the step of byte displacements for a type.
func (g generator) unit(t datatype.Type) int {
	if g.irregular && g.oneIn(2) {
		return 1
	}
	return max(t.Alignment(), 1)
}

func (g generator) order() datatype.Order { return datatype.Order(g.r.IntN(2)) }

// room returns the bytes that length elements need, as a multiple of their alignment.
func room(t datatype.Type, length int) int {
	extent := absExtent(t)
	return roundUp(max(length-1, 0)*extent+max(extent, t.TrueExtent()), t.Alignment())
}

// settled makes a tree, and resizes it if its bounds are open. It also resizes most
// trees whose bounds some libraries get wrong, which would hide their other faults.
func (g generator) settled(depth int) tree.Tree {
	t := g.tree(depth)
	typ := t.Build()
	if typ.Err() != nil {
		return t
	}
	resize := hasOpenBounds(typ)
	if !resize && (inheritsOtherBounds(typ) || dependsOnOrderOfPadding(typ)) {
		resize = !g.oneIn(4)
	}
	if resize {
		return tree.Resized(typ.LowerBound(), typ.Extent(), t)
	}
	return t
}

// kinds lists the constructors, the common ones more than once.
var kinds = []datatype.Kind{
	datatype.KindContiguous, datatype.KindVector, datatype.KindVector, datatype.KindHVector,
	datatype.KindIndexed, datatype.KindHIndexed, datatype.KindIndexedBlock, datatype.KindHIndexedBlock,
	datatype.KindStruct, datatype.KindStruct, datatype.KindStruct,
	datatype.KindResized, datatype.KindSubarray, datatype.KindDarray, datatype.KindDup,
}

func (g generator) tree(depth int) tree.Tree {
	if depth == 0 {
		anyBasic := bench.OneOf(g.r, datatype.Basics()...)
		return tree.Basic(bench.OneOf(g.r, anyBasic, datatype.Char, datatype.Int32, datatype.Float64))
	}
	kind := bench.OneOf(g.r, kinds...)
	if kind == datatype.KindStruct {
		return g.structure(depth)
	}
	old := g.settled(depth - 1)
	switch kind {
	case datatype.KindContiguous:
		return tree.Contiguous(g.count(), old)
	case datatype.KindVector, datatype.KindHVector:
		return g.vector(kind, old)
	case datatype.KindResized:
		return g.resized(old)
	case datatype.KindSubarray:
		return g.subarray(old)
	case datatype.KindDarray:
		return g.darray(old)
	case datatype.KindDup:
		return tree.Dup(old)
	default:
		return g.indexed(kind, old)
	}
}

func (g generator) vector(kind datatype.Kind, old tree.Tree) tree.Tree {
	length := bench.OneOf(g.r, 1, g.count())
	stride := length + g.gap()
	construct := tree.Vector
	if kind == datatype.KindHVector {
		t := old.Build()
		stride = room(t, length) + g.gap()*g.unit(t)
		construct = tree.HVector
	}
	count := g.count()
	direction := bench.OneOf(g.r, 1, 1, 1, -1)
	return construct(count, length, direction*stride, old)
}

// A block has a width, and starts at a multiple of its unit.
type block struct{ width, unit int }

// places lays blocks out with gaps: in order, backwards or shuffled, and from
// offset 0 or to either side of it.
func (g generator) places(blocks []block) []int {
	order := g.r.Perm(len(blocks))
	switch g.r.IntN(4) {
	case 0, 1:
		slices.Sort(order)
	case 2:
		slices.Sort(order)
		slices.Reverse(order)
	}
	places := make([]int, len(blocks))
	end := bench.OneOf(g.r, 0, 0, 0, 8, -8*g.r.IntN(8))
	for _, i := range order {
		places[i] = roundUp(end, blocks[i].unit) + g.gap()*blocks[i].unit
		end = places[i] + blocks[i].width
	}
	return places
}

func (g generator) indexed(kind datatype.Kind, old tree.Tree) tree.Tree {
	oneLength := kind == datatype.KindIndexedBlock || kind == datatype.KindHIndexedBlock
	inBytes := kind == datatype.KindHIndexed || kind == datatype.KindHIndexedBlock
	t := old.Build()
	blocks := make([]block, min(g.count(), 20))
	lengths := make([]int, len(blocks))
	length := g.count()
	for i := range blocks {
		if !oneLength {
			length = g.count()
		}
		lengths[i] = length
		blocks[i] = block{length, 1}
		if inBytes {
			blocks[i] = block{room(t, length), g.unit(t)}
		}
	}
	if oneLength {
		lengths = []int{length}
	}
	return tree.Tree{Kind: kind, Args: [][]int{lengths, g.places(blocks)}, Children: []tree.Tree{old}}
}

func (g generator) structure(depth int) tree.Tree {
	blocks := make([]block, min(g.count(), 10))
	members := make([]tree.Tree, len(blocks))
	lengths := make([]int, len(blocks))
	for i := range blocks {
		members[i] = g.settled(bench.OneOf(g.r, 0, g.r.IntN(depth), depth-1))
		lengths[i] = bench.OneOf(g.r, 1, g.count())
		t := members[i].Build()
		blocks[i] = block{room(t, lengths[i]), g.unit(t)}
	}
	places := g.places(blocks)
	for i, member := range members {
		// The member's data, not its origin, is to start at its place.
		places[i] -= member.Build().TrueLowerBound() / blocks[i].unit * blocks[i].unit
	}
	return tree.Struct(lengths, places, members...)
}

func (g generator) resized(old tree.Tree) tree.Tree {
	t := old.Build()
	unit := g.unit(t)
	extent := room(t, 1) + g.gap()*unit
	switch {
	case g.oneIn(5): // Elements interleave, as the columns of a matrix do.
		extent = unit * (1 + g.r.IntN(2))
	case g.irregular && g.oneIn(3):
		extent = -extent
	}
	shifted := t.LowerBound() + unit*(g.r.IntN(5)-2)
	return tree.Resized(bench.OneOf(g.r, 0, t.LowerBound(), shifted), extent, old)
}

func (g generator) subarray(old tree.Tree) tree.Tree {
	var sizes, subsizes, starts []int
	for range 1 + g.r.IntN(4) {
		size := max(g.count(), 1) + g.r.IntN(3)
		subsize := bench.OneOf(g.r, size, 1+g.r.IntN(size), 1+g.r.IntN(size))
		sizes = append(sizes, size)
		subsizes = append(subsizes, subsize)
		starts = append(starts, g.r.IntN(size-subsize+1))
	}
	return tree.Subarray(sizes, subsizes, starts, g.order(), old)
}

func (g generator) darray(old tree.Tree) tree.Tree {
	var s datatype.Spec
	for range 1 + g.r.IntN(3) {
		size := 1 + g.r.IntN(11)
		processes := 1 + g.r.IntN(3)
		distribution := bench.OneOf(g.r, datatype.Block, datatype.Block, datatype.Cyclic, datatype.Cyclic, datatype.None)
		blockSize := 1 + g.r.IntN(3)
		switch {
		case distribution == datatype.None:
			processes = 1
			blockSize = datatype.DefaultBlock
		case g.oneIn(2):
			blockSize = datatype.DefaultBlock
		case distribution == datatype.Block:
			blockSize += (size - 1) / processes // The blocks must cover the dimension.
		}
		s.Sizes = append(s.Sizes, size)
		s.Distributions = append(s.Distributions, distribution)
		s.Blocks = append(s.Blocks, blockSize)
		s.Grid = append(s.Grid, processes)
	}
	rank := g.r.IntN(s.Processes())
	return tree.Darray(rank, s.Sizes, s.Distributions, s.Blocks, s.Grid, g.order(), old)
}
