package collective

import (
	"slices"
	"unsafe"

	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/element"
)

// A layoutName is a way in which a datatype's bounds can differ from those of its
// data. A library must allow for each in its own buffers.
type layoutName string

const (
	dense    layoutName = "dense"    // an array of C structs
	padded   layoutName = "padded"   // a gap follows each element
	shifted  layoutName = "shifted"  // the data starts above the origin, with gaps if it has one part
	negative layoutName = "negative" // the data lies below the origin, with gaps
	spread   layoutName = "spread"   // the parts lie apart and in reverse order, the last at the origin
	columns  layoutName = "columns"  // each part has an array of its own, so that elements interleave
	backward layoutName = "backward" // the extent is negative
)

// A layout places part p of element i at offsets[p] + i·extent from the origin.
type layout struct {
	format  *format
	name    layoutName
	offsets [2]int
	extent  int
	bundle  int // how many elements make one of the datatype
}

func newLayout(p *params) *layout {
	f := formatOf(p.op, p.typ)
	l := &layout{format: f, name: p.layout, offsets: f.offsets, extent: f.extent, bundle: p.bundle}
	unit := f.alignment()
	switch l.name {
	case padded:
		l.extent *= 4
	case shifted:
		l.offsets = [2]int{3 * unit, 4 * unit}
		l.extent = 2 * unit
	case negative:
		l.offsets = [2]int{-5 * unit, -4 * unit}
		l.extent = 3 * unit
	case spread:
		l.offsets = [2]int{3 * unit * (len(f.parts) - 1), 0}
		l.extent = 5 * unit
	case columns:
		l.offsets = [2]int{0, (p.n + 1) * unit}
		l.extent = unit
	case backward:
		l.extent = -l.extent
	}
	return l
}

// span returns the bytes that n elements cover, from the origin. A dense array
// has its last element's padding, as it does in C.
func (l *layout) span(n int) (low, high int) {
	if n == 0 {
		return 0, 0
	}
	offsets := l.offsets[:len(l.format.parts)]
	last := (n - 1) * l.extent
	return slices.Min(offsets) + min(last, 0), slices.Max(offsets) + l.format.alignment() + max(last, 0)
}

func (l *layout) bytes(n int) int {
	low, high := l.span(n)
	return high - low
}

// hasGaps reports whether an array has bytes that are no data.
func (l *layout) hasGaps() bool { return l.name != dense || l.format.size() != l.extent }

// datatype returns the derived type of a bundle.
func (l *layout) datatype() datatype.Type {
	t := l.partsType()
	if t.Size() != l.extent || t.TrueExtent() != l.extent {
		t = datatype.Resized(min(t.LowerBound(), 0), l.extent, t)
	}
	if l.bundle > 1 {
		t = datatype.Contiguous(l.bundle, t)
	}
	return t
}

// partsType returns the simplest type that places the parts of one element.
func (l *layout) partsType() datatype.Type {
	var types []datatype.Type
	var lengths []int
	for _, part := range l.format.parts {
		types = append(types, basicTypes[part])
		lengths = append(lengths, 1)
	}
	switch {
	case l.offsets != l.format.offsets || types[0] != types[len(types)-1]:
		return datatype.Struct(lengths, l.offsets[:len(types)], types)
	case len(types) == 2:
		return datatype.Contiguous(2, types[0])
	default:
		return types[0]
	}
}

var basicTypes = map[element.Number]datatype.Type{
	element.Int8: datatype.Int8, element.Int16: datatype.Int16, element.Int32: datatype.Int32, element.Int64: datatype.Int64,
	element.Uint8: datatype.Uint8, element.Uint16: datatype.Uint16, element.Uint32: datatype.Uint32, element.Uint64: datatype.Uint64,
	element.Float32: datatype.Float32, element.Float64: datatype.Float64,
}

// bytesAt returns some of the memory that MPI has given to an operator.
func bytesAt(origin unsafe.Pointer, offset, size int) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(origin, offset)), size)
}

// goOperator returns an operator of package algos, for MPI's arrays of this layout.
func (l *layout) goOperator(op *array.Operator) func(in, inout unsafe.Pointer, n int) {
	combine := op.Elementwise()
	if !l.hasGaps() {
		size := l.bundle * l.extent
		return func(in, inout unsafe.Pointer, n int) { combine(bytesAt(in, 0, n*size), bytesAt(inout, 0, n*size)) }
	}
	// The operator takes whole structs, and must not touch the gaps. So it works on copies.
	first := make([]byte, op.Size)
	second := make([]byte, op.Size)
	return func(in, inout unsafe.Pointer, n int) {
		for i := range n * l.bundle {
			for p := range l.format.parts {
				copy(first[l.format.offsets[p]:], l.partAt(in, i, p))
				copy(second[l.format.offsets[p]:], l.partAt(inout, i, p))
			}
			combine(first, second)
			for p := range l.format.parts {
				copy(l.partAt(inout, i, p), second[l.format.offsets[p]:])
			}
		}
	}
}

// partAt returns part p of element i of an array of MPI's.
func (l *layout) partAt(origin unsafe.Pointer, i, p int) []byte {
	return bytesAt(origin, l.offsets[p]+i*l.extent, l.format.parts[p].Width())
}
