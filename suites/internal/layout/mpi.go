package layout

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/reference"
)

// pairs are MPI's predefined types of a value and an index, by their layouts' names.
var pairs = map[string]struct {
	predefined *mpi.Datatype
	equivalent datatype.Type
}{
	"shortint":  {mpi.ShortInt, datatype.Of[mpi.Located[int16]]()},
	"twoint":    {mpi.TwoInt, datatype.Of[mpi.Located[int32]]()},
	"longint":   {mpi.LongInt, datatype.Of[mpi.Located[int64]]()},
	"floatint":  {mpi.FloatInt, datatype.Of[mpi.Located[float32]]()},
	"doubleint": {mpi.DoubleInt, datatype.Of[mpi.Located[float64]]()},
}

// Predefined returns the layouts that MPI has without any constructor.
func Predefined() []string {
	var basics []string
	for _, basic := range datatype.Basics() {
		basics = append(basics, basic.String())
	}
	slices.Sort(basics)
	return append(basics, slices.Sorted(maps.Keys(pairs))...)
}

// Children says what becomes of the derived types that another is built on.
type Children string

// The ways to build a type.
const (
	Uncommitted Children = "uncommitted" // They are never committed, and are freed after the whole is.
	Committed   Children = "committed"   // Each is committed before its use, and lives as long as the whole.
	Freed       Children = "freed"       // Each is committed before its use, and freed after it.
)

// An MPIType is a view whose element an MPI has committed.
type MPIType struct {
	View
	Handle *mpi.Datatype
	// Cost is the time that the library took to create and commit the type and its children.
	Cost time.Duration

	library  *mpi.Library
	given    datatype.Type // to the library; it is the view's element unless a known fault is assumed
	children Children
	kept     []*mpi.Datatype // other datatypes that are freed with this one
	absolute bool            // The displacements are addresses.
}

// Commit creates the element of a view in a library. It returns a *[bench.Wrong] if
// the library refuses the type.
func Commit(library *mpi.Library, v View) (MPIType, error) { return Uncommitted.Commit(library, v) }

// Commit is the function [Commit] for a type with such children.
func (c Children) Commit(library *mpi.Library, v View) (MPIType, error) {
	return c.commit(library, v, v.Element)
}

// CommitAssuming is [Children.Commit] on a library with some known faults. The library gets
// the type with their detours taken, and must measure it as their models do. The result has
// the view that those give.
func (c Children) CommitAssuming(library *mpi.Library, v View, assumed bench.Assumptions) (MPIType, error) {
	t, err := c.commit(library, v.Modelled(assumed), detoured(v.Element, assumed))
	if err != nil || len(assumed) == 0 {
		return t, err
	}
	got, err := t.Measures()
	if err == nil {
		err = VerifyMeasures(t.given, got, ModelledMeasures(v.Element, assumed))
	}
	if err != nil {
		return t, cmp.Or(t.Free(), err)
	}
	return t, nil
}

func (c Children) commit(library *mpi.Library, v View, given datatype.Type) (MPIType, error) {
	t := MPIType{View: v, given: given, library: library, children: c}
	for _, pair := range pairs {
		if given == pair.equivalent {
			t.Handle = pair.predefined
			return t, nil
		}
	}
	handle, err := t.build(given)
	t.Handle = handle
	if refusal, ok := errors.AsType[*mpi.Error](err); ok {
		err = bench.Wrongf("valid types accepted", "%v, for %s", refusal, given)
	}
	return t, err
}

// build commits a part of the element, after its own children if they are to be committed.
func (t *MPIType) build(part datatype.Type) (*mpi.Datatype, error) {
	var oldTypes []*mpi.Datatype
	if t.children != Uncommitted {
		for _, child := range derivedChildren(part) {
			old, err := t.build(child)
			if err != nil {
				return nil, err
			}
			oldTypes = append(oldTypes, old)
		}
	}
	handle, err := t.library.CommitOn(part, oldTypes...)
	if err != nil {
		return nil, err
	}
	t.Cost += handle.Cost()
	if t.children == Freed {
		return handle, t.replaceByDecoys(oldTypes)
	}
	t.kept = append(t.kept, oldTypes...)
	return handle, nil
}

// derivedChildren returns the distinct derived types that a type is built on.
func derivedChildren(t datatype.Type) (children []datatype.Type) {
	seen := map[datatype.Type]bool{}
	for _, old := range t.Spec().Types {
		if old.Kind() != datatype.KindBasic && !seen[old] {
			seen[old] = true
			children = append(children, old)
		}
	}
	return children
}

// decoy is a type with which any call would go wrong.
var decoy = datatype.Vector(3, 1, 5, datatype.Uint8)

// replaceByDecoys frees each datatype, and commits another. In a library that does not
// count its references, that one takes the place of the first.
func (t *MPIType) replaceByDecoys(oldTypes []*mpi.Datatype) error {
	for _, old := range oldTypes {
		if err := old.Free(); err != nil {
			return err
		}
		other, err := t.library.Commit(decoy)
		if err != nil {
			return err
		}
		t.kept = append(t.kept, other)
	}
	return nil
}

// Again commits the type once more, for a caller that frees it.
func (t MPIType) Again() (MPIType, error) {
	if t.Handle == mpi.Packed {
		return t, nil
	}
	again, err := t.children.commit(t.library, t.View, t.given)
	again.absolute = t.absolute
	return again, err
}

// Absolute commits the type once more, with the addresses of the data in some memory
// for its displacements. Its one buffer is all of that memory, passed as MPI_BOTTOM.
func (t MPIType) Absolute(memory []byte) (MPIType, error) {
	address, err := t.library.Address(t.Buffer(memory))
	if err != nil {
		return MPIType{}, err
	}
	view := View{displaced(t.Element, address), t.Count}
	given := view.Element
	if t.given != t.Element {
		given = displaced(t.given, address)
	}
	moved, err := t.children.commit(t.library, view, given)
	moved.absolute = true
	return moved, err
}

// displaced returns a type whose entries and bounds lie some bytes further on. As a
// program would, it adds them to a list of displacements in bytes, if the type has one.
func displaced(t datatype.Type, bytes int) datatype.Type {
	s := t.Spec()
	switch s.Kind {
	case datatype.KindResized:
		return datatype.Resized(s.LowerBound+bytes, s.Extent, displaced(s.Types[0], bytes))
	case datatype.KindHIndexed, datatype.KindHIndexedBlock, datatype.KindStruct:
		s.Displacements = slices.Clone(s.Displacements)
		for i := range s.Displacements {
			s.Displacements[i] += bytes
		}
		return datatype.New(s)
	default:
		return datatype.HIndexed([]int{1}, []int{bytes}, t)
	}
}

// Free releases the type, and the children that it has kept.
func (t MPIType) Free() error {
	err := t.Handle.Free()
	for _, other := range t.kept {
		err = errors.Join(err, other.Free())
	}
	return err
}

// Measures returns what the library says of one element.
func (t MPIType) Measures() (reference.Measures, error) {
	m, err := t.library.Measure(t.Handle)
	return reference.Measures(m), err
}

// Buffer returns all the elements in memory that is laid out as [View.Bounds] says.
func (t MPIType) Buffer(memory []byte) mpi.Buffer { return t.Part(memory, 0, t.Count) }

// Part is [MPIType.Buffer] for the elements from lo up to hi. With absolute addresses,
// lo must be 0.
func (t MPIType) Part(memory []byte, lo, hi int) mpi.Buffer {
	origin, _ := t.Bounds()
	part := mpi.Typed(memory, hi-lo, t.Handle).At(origin + lo*t.Element.Extent())
	if t.absolute {
		part = mpi.Bottom(memory, hi, t.Handle)
	}
	if t.given != t.Element {
		return part.Unchecked() // The memory fits the model, which the binding knows nothing of.
	}
	return part
}

// Blame explains why the binding has refused a buffer that fits the type map. It
// returns the wrong bounds that the library gave the type, or else the refusal.
func (t MPIType) Blame(refusal error) error {
	got, err := t.Measures()
	if err != nil {
		return err
	}
	if err := VerifyMeasures(t.Element, got, reference.Measure(t.Element)); err != nil {
		return err
	}
	return refusal
}
