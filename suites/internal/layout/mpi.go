package layout

import (
	"errors"
	"maps"
	"slices"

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

// An MPIType is a view whose element an MPI has committed.
type MPIType struct {
	View
	Handle  *mpi.Datatype
	library *mpi.Library
}

// Commit creates the element of a view in a library. It returns a *[bench.Wrong] if
// the library refuses the type.
func Commit(library *mpi.Library, v View) (MPIType, error) {
	for _, pair := range pairs {
		if v.Element == pair.equivalent {
			return MPIType{View: v, Handle: pair.predefined, library: library}, nil
		}
	}
	handle, err := library.Commit(v.Element)
	if refusal, ok := errors.AsType[*mpi.Error](err); ok {
		err = bench.Wrongf("valid types accepted", "%v, for %s", refusal, v.Element)
	}
	return MPIType{View: v, Handle: handle, library: library}, err
}

// Again commits the type once more, for a caller that frees it.
func (t MPIType) Again() (MPIType, error) {
	if t.Handle == mpi.Packed {
		return t, nil
	}
	return Commit(t.library, t.View)
}

// Free releases the type.
func (t MPIType) Free() error { return t.Handle.Free() }

// Measures returns what the library says of one element.
func (t MPIType) Measures() (reference.Measures, error) {
	m, err := t.library.Measure(t.Handle)
	return reference.Measures(m), err
}

// Buffer returns all the elements in memory that is laid out as [View.Bounds] says.
func (t MPIType) Buffer(memory []byte) mpi.Buffer { return t.Part(memory, 0, t.Count) }

// Part is [MPIType.Buffer] for the elements from lo up to hi.
func (t MPIType) Part(memory []byte, lo, hi int) mpi.Buffer {
	origin, _ := t.Bounds()
	return mpi.Typed(memory, hi-lo, t.Handle).At(origin + lo*t.Element.Extent())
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
