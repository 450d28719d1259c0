package mpi

import (
	"errors"
	"time"

	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/native"
)

// basics gives the predefined datatype of each basic type.
var basics = map[datatype.Type]*Datatype{
	datatype.Byte: Byte, datatype.Char: Char, datatype.Bool: Bool,
	datatype.Int8: Int8, datatype.Int16: Int16, datatype.Int32: Int32, datatype.Int64: Int64,
	datatype.Uint8: Uint8, datatype.Uint16: Uint16, datatype.Uint32: Uint32, datatype.Uint64: Uint64,
	datatype.Float32: Float, datatype.Float64: Double, datatype.Complex64: FloatComplex, datatype.Complex128: DoubleComplex,
}

// Commit creates t in the library, with one call for each constructor in its
// tree, and commits it. For a basic type it returns the predefined datatype.
// The datatype of a Go struct S is Commit(datatype.Of[S]()).
func (l *Library) Commit(t datatype.Type) (*Datatype, error) { return l.CommitOn(t) }

// CommitOn is [Library.Commit] for a type that is built on committed ones. Where the
// tree of t has a type from which one of oldTypes was committed, it uses that datatype.
// The caller still owns oldTypes, and may free them as soon as CommitOn returns.
func (l *Library) CommitOn(t datatype.Type, oldTypes ...*Datatype) (*Datatype, error) {
	if l.missing() {
		return nil, errNil("MPI_Type_commit", "library")
	}
	if err := t.Err(); err != nil {
		return nil, err
	}
	if predefined, ok := basics[t]; ok {
		return predefined, nil
	}
	b := builder{lib: l, made: map[datatype.Type]*Datatype{}}
	for _, old := range oldTypes {
		if old.missing() {
			return nil, errNil("MPI_Type_commit", "datatype")
		}
		if old.source != t { // The result must be a datatype of its own.
			b.made[old.source] = old
			b.disagrees = b.disagrees || old.disagrees
		}
	}
	root, err := b.create(t)
	if err == nil {
		err = b.commit(root)
	}
	if err != nil {
		return nil, errors.Join(err, b.freeExcept(nil))
	}
	if err := b.freeExcept(root); err != nil {
		return nil, errors.Join(err, root.Free())
	}
	root.cost = b.cost
	root.disagrees = b.disagrees
	return root, nil
}

// A builder creates the types of one tree. It creates a shared subtree only once.
type builder struct {
	lib   *Library
	made  map[datatype.Type]*Datatype
	parts []*Datatype // in the order of creation
	cost  time.Duration
	// disagrees is set once the library gives a type another extent than
	// package datatype does. The data of later types may then lie elsewhere.
	disagrees bool
}

func (b *builder) commit(t *Datatype) error {
	return b.lib.begin("MPI_Type_commit").pass(native.Ptr(&t.handle)).timed(&b.cost).do()
}

// freeExcept frees every type that the builder has created but one.
func (b *builder) freeExcept(kept *Datatype) error {
	var err error
	for _, part := range b.parts {
		if part != kept {
			err = errors.Join(err, part.Free())
		}
	}
	return err
}

// create makes a type in the library, after the types that it is built from.
func (b *builder) create(t datatype.Type) (*Datatype, error) {
	if known, ok := basics[t]; ok {
		return known, nil
	}
	if known, ok := b.made[t]; ok {
		return known, nil
	}
	spec := t.Spec()
	k := b.lib.begin(constructors[spec.Kind])
	oldTypes := make([]handle, len(spec.Types))
	for i, old := range spec.Types {
		created, err := b.create(old)
		if err != nil {
			return nil, err
		}
		oldTypes[i] = k.handleOf(&created.object)
	}
	created := &Datatype{lib: b.lib, source: t, size: t.Size()}
	if err := k.constructor(&spec, oldTypes).pass(native.Ptr(&created.handle)).timed(&b.cost).do(); err != nil {
		return nil, err
	}
	b.made[t] = created
	b.parts = append(b.parts, created)
	return created, b.setSpan(created)
}

// setSpan notes which bytes the library will touch for an element of a new type.
func (b *builder) setSpan(created *Datatype) error {
	theirs, err := b.lib.Measure(created)
	if err != nil {
		return err
	}
	ours := created.source
	// Libraries count empty blocks in the true extent, so ours is the tighter bound.
	created.span = span{ours.TrueLowerBound(), ours.TrueLowerBound() + ours.TrueExtent(), theirs.Extent}
	if b.disagrees && ours.Size() > 0 {
		created.span = span{theirs.TrueLowerBound, theirs.TrueLowerBound + theirs.TrueExtent, theirs.Extent}
	}
	if theirs.Extent != ours.Extent() {
		b.disagrees = true
	}
	return nil
}

var constructors = map[datatype.Kind]string{
	datatype.KindContiguous:    "MPI_Type_contiguous",
	datatype.KindVector:        "MPI_Type_vector",
	datatype.KindHVector:       "MPI_Type_create_hvector",
	datatype.KindIndexed:       "MPI_Type_indexed",
	datatype.KindHIndexed:      "MPI_Type_create_hindexed",
	datatype.KindIndexedBlock:  "MPI_Type_create_indexed_block",
	datatype.KindHIndexedBlock: "MPI_Type_create_hindexed_block",
	datatype.KindStruct:        "MPI_Type_create_struct",
	datatype.KindResized:       "MPI_Type_create_resized",
	datatype.KindSubarray:      "MPI_Type_create_subarray",
	datatype.KindDarray:        "MPI_Type_create_darray",
	datatype.KindDup:           "MPI_Type_dup",
}

var (
	orders        = [...]string{datatype.RowMajor: "MPI_ORDER_C", datatype.ColumnMajor: "MPI_ORDER_FORTRAN"}
	distributions = [...]string{
		datatype.Block: "MPI_DISTRIBUTE_BLOCK", datatype.Cyclic: "MPI_DISTRIBUTE_CYCLIC", datatype.None: "MPI_DISTRIBUTE_NONE",
	}
)

// constructor passes all but the last argument of a constructor.
func (k *call) constructor(s *datatype.Spec, oldTypes []handle) *call {
	blocks := len(s.Displacements)
	switch s.Kind {
	case datatype.KindStruct:
		return k.ints(blocks).array(s.Lengths).addresses(s.Displacements).handles(oldTypes)
	case datatype.KindResized:
		return k.pass(native.Int(oldTypes[0]), native.Int(s.LowerBound), native.Int(s.Extent))
	case datatype.KindContiguous:
		k.ints(s.Count)
	case datatype.KindVector:
		k.ints(s.Count, s.Length, s.Stride)
	case datatype.KindHVector:
		k.ints(s.Count, s.Length).pass(native.Int(s.Stride))
	case datatype.KindIndexed:
		k.ints(blocks).array(s.Lengths).array(s.Displacements)
	case datatype.KindHIndexed:
		k.ints(blocks).array(s.Lengths).addresses(s.Displacements)
	case datatype.KindIndexedBlock:
		k.ints(blocks, s.Length).array(s.Displacements)
	case datatype.KindHIndexedBlock:
		k.ints(blocks, s.Length).addresses(s.Displacements)
	case datatype.KindSubarray:
		k.ints(len(s.Sizes)).array(s.Sizes).array(s.Subsizes).array(s.Starts).constant(orders[s.Order])
	case datatype.KindDarray:
		k.darray(s)
	case datatype.KindBasic, datatype.KindDup:
	}
	return k.pass(native.Int(oldTypes[0]))
}

// darray passes the arguments of MPI_Type_create_darray that precede the old type.
func (k *call) darray(s *datatype.Spec) {
	kinds := make([]int, len(s.Sizes))
	arguments := make([]int, len(s.Sizes))
	for d, block := range s.Blocks {
		kinds[d] = int(k.value(distributions[s.Distributions[d]]))
		arguments[d] = block
		if block == datatype.DefaultBlock {
			arguments[d] = int(k.value("MPI_DISTRIBUTE_DFLT_DARG"))
		}
	}
	k.ints(s.Processes(), s.Rank, len(s.Sizes)).array(s.Sizes).array(kinds).array(arguments).array(s.Grid).constant(orders[s.Order])
}
