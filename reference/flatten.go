package reference

import "github.com/hpcbench/hpcbench/datatype"

// An Entry is Count adjacent entries of a type map, all of one basic Type.
type Entry struct {
	Type          datatype.Type
	Offset, Count int
}

// Bytes returns the size of the entry's data.
func (e Entry) Bytes() int { return e.Count * e.Type.Size() }

// Measures are the size and the bounds of a type, in bytes.
type Measures struct {
	Size, LowerBound, Extent, TrueLowerBound, TrueExtent int
}

// Flatten visits the type map of a valid type, in order. It works from the
// constructors' arguments alone, by the definitions of MPI 4.1, section 5.1.
func Flatten(t datatype.Type, visit func(Entry)) {
	flattener{}.walk(t, 0, visitor{visit, ignoreMarkers})
}

// Measure returns the measures of a valid type, from its whole type map.
func Measure(t datatype.Type) Measures { return flattener{}.measure(t) }

// Pack copies the data of t from memory, where offset 0 is at index origin, to
// consecutive bytes of packed.
func Pack(packed, memory []byte, origin int, t datatype.Type) {
	Flatten(t, func(e Entry) {
		copy(packed[:e.Bytes()], memory[origin+e.Offset:])
		packed = packed[e.Bytes():]
	})
}

// Unpack is the inverse of Pack. If packed is short, it fills the start of the
// type map, as a short message does.
func Unpack(memory, packed []byte, origin int, t datatype.Type) {
	Flatten(t, func(e Entry) {
		copied := copy(memory[origin+e.Offset:][:e.Bytes()], packed)
		packed = packed[copied:]
	})
}

// A visitor is told of the entries of a type map, and of its pairs of markers.
type visitor struct {
	data    func(Entry)
	markers func(lower, upper int)
}

func ignoreMarkers(_, _ int) {}

// A flattener remembers the extents that it has measured.
type flattener map[datatype.Type]int

func (f flattener) extent(t datatype.Type) int {
	if t.Kind() == datatype.KindBasic {
		return t.Size()
	}
	if _, ok := f[t]; !ok {
		f[t] = f.measure(t).Extent
	}
	return f[t]
}

// An interval is the least one that covers all that it has been given.
type interval struct {
	low, high int
	present   bool
}

func (i *interval) include(low, high int) {
	if i.present {
		low = min(low, i.low)
		high = max(high, i.high)
	}
	*i = interval{low, high, true}
}

func (f flattener) measure(t datatype.Type) Measures {
	var data, markers interval
	size := 0
	alignment := 1
	f.walk(t, 0, visitor{func(e Entry) {
		size += e.Bytes()
		alignment = max(alignment, e.Type.Alignment())
		data.include(e.Offset, e.Offset+e.Bytes())
	}, markers.include})
	bounds := markers
	if !markers.present {
		bounds = data
		for (bounds.high-bounds.low)%alignment != 0 {
			bounds.high++
		}
	}
	return Measures{size, bounds.low, bounds.high - bounds.low, data.low, data.high - data.low}
}

// block visits length elements of t, the first at offset.
func (f flattener) block(t datatype.Type, offset, length int, v visitor) {
	if t.Kind() == datatype.KindBasic && length > 0 {
		v.data(Entry{t, offset, length})
		return
	}
	for i := range length {
		f.walk(t, offset+i*f.extent(t), v)
	}
}

// walk visits one element of t, whose origin is at an offset.
func (f flattener) walk(t datatype.Type, at int, v visitor) {
	s := t.Spec()
	switch s.Kind {
	case datatype.KindBasic:
		f.block(t, at, 1, v)
	case datatype.KindDup:
		f.block(s.Types[0], at, 1, v)
	case datatype.KindContiguous:
		f.block(s.Types[0], at, s.Count, v)
	case datatype.KindVector, datatype.KindHVector:
		stride := s.Stride * f.unit(&s)
		for i := range s.Count {
			f.block(s.Types[0], at+i*stride, s.Length, v)
		}
	case datatype.KindIndexed, datatype.KindHIndexed:
		for i, d := range s.Displacements {
			f.block(s.Types[0], at+d*f.unit(&s), s.Lengths[i], v)
		}
	case datatype.KindIndexedBlock, datatype.KindHIndexedBlock:
		for _, d := range s.Displacements {
			f.block(s.Types[0], at+d*f.unit(&s), s.Length, v)
		}
	case datatype.KindStruct:
		for i, d := range s.Displacements {
			f.block(s.Types[i], at+d, s.Lengths[i], v)
		}
	case datatype.KindResized:
		v.markers(at+s.LowerBound, at+s.LowerBound+s.Extent)
		f.block(s.Types[0], at, 1, visitor{v.data, ignoreMarkers})
	case datatype.KindSubarray, datatype.KindDarray:
		f.array(&s, at, v)
	}
}

// unit returns the bytes in one unit of a constructor's strides and displacements.
func (f flattener) unit(s *datatype.Spec) int {
	if s.Kind == datatype.KindVector || s.Kind == datatype.KindIndexed || s.Kind == datatype.KindIndexedBlock {
		return f.extent(s.Types[0])
	}
	return 1
}

// array visits the selected elements of an array in their order in memory.
func (f flattener) array(s *datatype.Spec, at int, v visitor) {
	type dimension struct {
		size     int
		selected []int
	}
	dimensions := make([]dimension, len(s.Sizes))
	extent := f.extent(s.Types[0])
	whole := extent
	for d, size := range s.Sizes {
		position := d
		if s.Order == datatype.ColumnMajor {
			position = len(s.Sizes) - 1 - d
		}
		dimensions[position] = dimension{size, selected(s, d)}
		whole *= size
	}
	v.markers(at, at+whole)
	// The dimensions are now in order from the slowest.
	var descend func(rest []dimension, index int)
	descend = func(rest []dimension, index int) {
		if len(rest) == 0 {
			f.block(s.Types[0], at+index*extent, 1, visitor{v.data, ignoreMarkers})
			return
		}
		for _, i := range rest[0].selected {
			descend(rest[1:], index*rest[0].size+i)
		}
	}
	descend(dimensions, 0)
}

// selected lists the indices of dimension d that belong to the type.
func selected(s *datatype.Spec, d int) []int {
	var indices []int
	for i := range s.Sizes[d] {
		if isSelected(s, d, i) {
			indices = append(indices, i)
		}
	}
	return indices
}

func isSelected(s *datatype.Spec, d, i int) bool {
	if s.Kind == datatype.KindSubarray {
		return s.Starts[d] <= i && i < s.Starts[d]+s.Subsizes[d]
	}
	return owner(s, d, i) == coordinate(s, d)
}

// owner returns the coordinate of the process that holds index i of dimension d.
func owner(s *datatype.Spec, d, i int) int {
	block := s.Blocks[d]
	switch {
	case s.Distributions[d] == datatype.None:
		return 0
	case block == datatype.DefaultBlock && s.Distributions[d] == datatype.Cyclic:
		block = 1
	case block == datatype.DefaultBlock:
		block = (s.Sizes[d] + s.Grid[d] - 1) / s.Grid[d]
	}
	return i / block % s.Grid[d]
}

// coordinate returns the place of the array's rank along dimension d of its grid.
func coordinate(s *datatype.Spec, d int) int {
	faster := 1
	for _, processes := range s.Grid[d+1:] {
		faster *= processes
	}
	return s.Rank / faster % s.Grid[d]
}
