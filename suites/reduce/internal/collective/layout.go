package collective

import (
	"slices"
	"unsafe"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/suites/internal/array"
)

// layoutNames are the ways in which a datatype's bounds can differ from those
// of its data. A library must allow for each in its own buffers.
var layoutNames = []string{"dense", "padded", "shifted", "negative", "spread", "columns", "backward"}

// A layout places part p of element i at offsets[p] + i·extent from the origin.
type layout struct {
	*element
	name    string
	offsets [2]int
	extent  int
	bundle  int // how many make one element of the datatype
}

func layoutOf(c bench.Case) *layout {
	e := elementOf(c)
	l, unit := &layout{e, c.Get("layout"), e.offsets, e.extent, c.Int("bundle")}, e.alignment()
	switch l.name {
	case "padded": // a gap after each element
		l.extent *= 4
	case "shifted": // the data starts above the origin, with gaps if it has one part
		l.offsets, l.extent = [2]int{3 * unit, 4 * unit}, 2*unit
	case "negative": // below it, and there are gaps
		l.offsets, l.extent = [2]int{-5 * unit, -4 * unit}, 3*unit
	case "spread": // the parts are apart, and in reverse order; the last is at the origin
		l.offsets, l.extent = [2]int{3 * unit * (len(l.parts) - 1), 0}, 5*unit
	case "columns": // an array for each part, so that elements interleave
		l.offsets, l.extent = [2]int{0, (c.Int("n") + 1) * unit}, unit
	case "backward": // a negative extent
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
	offsets, last := l.offsets[:len(l.parts)], (n-1)*l.extent
	return slices.Min(offsets) + min(last, 0), slices.Max(offsets) + l.alignment() + max(last, 0)
}

func (l *layout) bytes(n int) int {
	low, high := l.span(n)
	return high - low
}

// hasGaps reports whether an array has bytes that are no data.
func (l *layout) hasGaps() bool { return l.name != "dense" || l.size() != l.extent }

// datatype returns the derived type of a bundle.
func (l *layout) datatype() datatype.Type {
	types := make([]datatype.Type, len(l.parts))
	for p, part := range l.parts {
		types[p] = datatypes[part]
	}
	t := types[0]
	switch {
	case l.offsets != l.element.offsets || len(types) == 2 && types[1] != t:
		t = datatype.Struct([]int{1, 1}[:len(types)], l.offsets[:len(types)], types)
	case len(types) == 2:
		t = datatype.Contiguous(2, t)
	}
	if t.Size() != l.extent || t.TrueExtent() != l.extent {
		t = datatype.Resized(min(t.LowerBound(), 0), l.extent, t)
	}
	if l.bundle > 1 {
		t = datatype.Contiguous(l.bundle, t)
	}
	return t
}

var datatypes = map[number]datatype.Type{
	i8: datatype.Int8, i16: datatype.Int16, i32: datatype.Int32, i64: datatype.Int64,
	u8: datatype.Uint8, u16: datatype.Uint16, u32: datatype.Uint32, u64: datatype.Uint64,
	f32: datatype.Float32, f64: datatype.Float64,
}

// A vector is n elements in memory.
type vector struct {
	*layout
	label     string
	memory    []byte
	origin, n int
	gap       byte // what every byte that is no data holds
}

// alloc returns a vector whose bytes are all gap. A skewed one starts one part
// later than the case's align says.
func (l *layout) alloc(env *bench.Env, name string, n int, gap byte, skewed bool) *vector {
	low, high := l.span(n)
	v, skew := &vector{layout: l, label: name, origin: -low, n: n, gap: gap}, 0
	if skewed {
		skew = l.alignment()
	}
	switch units := (skew + high - low) / l.alignment(); l.alignment() {
	case 1:
		v.memory = bench.Alloc[byte](env, name, units)
	case 2:
		v.memory = cast.Bytes(bench.Alloc[uint16](env, name, units))
	case 4:
		v.memory = cast.Bytes(bench.Alloc[uint32](env, name, units))
	case 8:
		v.memory = cast.Bytes(bench.Alloc[uint64](env, name, units))
	default:
		v.memory = cast.Bytes(bench.Alloc[complex128](env, name, units))
	}
	if v.memory = v.memory[skew:]; l.hasGaps() {
		fill(v.memory, gap)
	}
	return v
}

func fill(memory []byte, b byte) {
	for i := range memory {
		memory[i] = b
	}
}

func (v *vector) buffer(t *mpi.Datatype) mpi.Buffer {
	return mpi.Typed(v.memory, v.n/v.bundle, t).At(v.origin)
}

func (v *vector) part(i, p int) []byte {
	return v.memory[v.origin+v.offsets[p]+i*v.extent:][:v.parts[p].width]
}

func (v *vector) set(i int, x operand) {
	for p, format := range v.parts {
		format.store(v.part(i, p), x[p])
	}
}

func (v *vector) get(i int) (x operand) {
	for p, format := range v.parts {
		x[p] = format.load(v.part(i, p))
	}
	return x
}

// data yields each part of each element.
func (v *vector) data(yield func([]byte) bool) {
	for i := range v.n {
		for p := range v.parts {
			if !yield(v.part(i, p)) {
				return
			}
		}
	}
}

// written returns the output of a call that must write all the data, and no gap.
func (v *vector) written() bench.Output {
	narrowest := slices.MinFunc(v.parts, func(a, b number) int { return a.width - b.width })
	output := bench.Output{Memory: v.memory, Width: narrowest.width}
	if v.hasGaps() {
		output.Runs = v.data
	}
	return output
}

// damagedGap returns the index of the first gap byte that has changed, or -1.
func (v *vector) damagedGap() int {
	if !v.hasGaps() {
		return -1
	}
	blank := *v
	blank.memory = slices.Clone(v.memory)
	for part := range blank.data {
		fill(part, v.gap)
	}
	return slices.IndexFunc(blank.memory, func(b byte) bool { return b != v.gap })
}

// goOperator returns an operator of package algos, for MPI's arrays of this layout.
func (l *layout) goOperator(op *array.Operator) func(in, inout unsafe.Pointer, n int) {
	combine := op.Elementwise()
	view := func(p unsafe.Pointer, offset, size int) []byte {
		return unsafe.Slice((*byte)(unsafe.Add(p, offset)), size)
	}
	if !l.hasGaps() {
		size := l.bundle * l.extent
		return func(in, inout unsafe.Pointer, n int) { combine(view(in, 0, n*size), view(inout, 0, n*size)) }
	}
	// The operator takes whole structs, and the gaps are not ours to touch.
	first, second := make([]byte, op.Size), make([]byte, op.Size)
	return func(in, inout unsafe.Pointer, n int) {
		for i := range n * l.bundle {
			for p, part := range l.parts {
				copy(first[l.element.offsets[p]:], view(in, l.offsets[p]+i*l.extent, part.width))
				copy(second[l.element.offsets[p]:], view(inout, l.offsets[p]+i*l.extent, part.width))
			}
			combine(first, second)
			for p, part := range l.parts {
				copy(view(inout, l.offsets[p]+i*l.extent, part.width), second[l.element.offsets[p]:])
			}
		}
	}
}
