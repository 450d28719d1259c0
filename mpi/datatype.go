package mpi

import (
	"errors"
	"time"

	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/native"
)

// A Datatype is a predefined datatype, or a derived one that a library has committed.
type Datatype struct {
	object
	span
	size   int
	lib    *Library
	source datatype.Type
	cost   time.Duration
	// disagrees is set if the library gave a part another extent than package datatype does.
	disagrees bool
}

// missing reports whether t is nil or the zero value.
func (t *Datatype) missing() bool { return t == nil || (t.lib == nil && t.predefined == "") }

// datatype passes a datatype.
func (k *call) datatype(t *Datatype) *call {
	if t.missing() {
		return k.lacks("datatype")
	}
	return k.object(&t.object)
}

// String returns the name of a predefined datatype, or the constructors of a derived one.
func (t *Datatype) String() string {
	if t.missing() {
		return "MPI_DATATYPE_NULL"
	}
	if t.predefined != "" {
		return t.predefined
	}
	return t.source.String()
}

// Cost returns the time that the library took to create and commit the
// datatype: the sum over its calls, each timed in C.
func (t *Datatype) Cost() time.Duration {
	if t.missing() {
		return 0
	}
	return t.cost
}

// Free releases the datatype. It does nothing to a predefined one.
func (t *Datatype) Free() error {
	if t.missing() {
		return errNil("MPI_Type_free", "datatype")
	}
	return t.lib.free("MPI_Type_free", &t.object)
}

// Measures is what a library says of a datatype, in bytes.
type Measures struct {
	Size                       int
	LowerBound, Extent         int
	TrueLowerBound, TrueExtent int
}

// Measure asks the library for a datatype's size and bounds.
func (l *Library) Measure(t *Datatype) (Measures, error) {
	m := new(Measures)
	err := errors.Join(
		l.begin("MPI_Type_size_x").datatype(t).pass(native.Ptr(&m.Size)).do(),
		l.begin("MPI_Type_get_extent").datatype(t).pass(native.Ptr(&m.LowerBound), native.Ptr(&m.Extent)).do(),
		l.begin("MPI_Type_get_true_extent").datatype(t).pass(native.Ptr(&m.TrueLowerBound), native.Ptr(&m.TrueExtent)).do(),
	)
	return *m, err
}
