package layout

import (
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/faults"
	"github.com/hpcbench/hpcbench/reference"
)

// A detour spells those parts of a type that meet a known fault in another way. A part
// keeps its bytes and its bounds, and all other constructors stay.
type detour struct {
	avoids  func(datatype.Type) bool
	respell func(datatype.Type) datatype.Type
}

var detours = map[bench.Assumption]detour{
	faults.DetourEmptyBlocks:     {hasOnlyEmptyBlocks, flattened},
	faults.DetourDarrays:         {isDarray, flattened},
	faults.DetourNegativeExtents: {placesNegativeExtent, flattened},
	faults.DetourZeroExtents:     {listsZeroExtent, flattened},
	faults.DetourTightHVectors:   {isTightHVector, flattenedToBytes},
	faults.DetourComplex:         {isComplex, asBytes},
	faults.DetourWideEntries:     {isBasic, asBytes},
}

// detoured returns a type with the detours among some assumptions taken.
func detoured(t datatype.Type, assumed bench.Assumptions) datatype.Type {
	for _, assumption := range assumed {
		if d, found := detours[assumption]; found {
			t = d.take(t)
		}
	}
	return t
}

func (d detour) take(t datatype.Type) datatype.Type {
	switch {
	case d.avoids(t):
		return d.respell(t)
	case !anyPart(t, d.avoids):
		return t
	}
	s := t.Spec()
	s.Types = slices.Clone(s.Types)
	for i, old := range s.Types {
		s.Types[i] = d.take(old)
	}
	return withBoundsOf(t, datatype.New(s))
}

// flattened returns a type as one list of its entries.
func flattened(t datatype.Type) datatype.Type {
	var lengths, offsets []int
	var types []datatype.Type
	reference.Flatten(t, func(e reference.Entry) {
		lengths = append(lengths, e.Count)
		offsets = append(offsets, e.Offset)
		types = append(types, e.Type)
	})
	return withBoundsOf(t, datatype.Struct(lengths, offsets, types))
}

// flattenedToBytes returns a type as one list of runs of bytes.
func flattenedToBytes(t datatype.Type) datatype.Type {
	var lengths, offsets []int
	reference.Flatten(t, func(e reference.Entry) {
		lengths = append(lengths, e.Bytes())
		offsets = append(offsets, e.Offset)
	})
	return withBoundsOf(t, datatype.HIndexed(lengths, offsets, datatype.Byte))
}

func asBytes(t datatype.Type) datatype.Type { return datatype.Contiguous(t.Size(), datatype.Byte) }

// withBoundsOf resizes a type to the bounds of the one that it replaces, unless it has those.
func withBoundsOf(t, other datatype.Type) datatype.Type {
	if other.LowerBound() == t.LowerBound() && other.Extent() == t.Extent() && other.Marked() == t.Marked() {
		return other
	}
	return datatype.Resized(t.LowerBound(), t.Extent(), other)
}
