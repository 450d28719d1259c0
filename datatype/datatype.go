// Package datatype describes where the bytes of a message lie in memory: an
// MPI derived datatype as a plain, immutable Go value that needs no MPI.
//
// A type stands for its type map, a list of (basic type, byte offset). The
// constructors have the names and arguments of MPI's, and nest:
//
//	column := datatype.Resized(0, 8, datatype.Vector(rows, 1, cols, datatype.Float64))
//	if err := column.Err(); err != nil { … }
//
// A constructor that refuses its arguments returns a type whose Err says why,
// and so does every type built from that one. One check at the end is enough.
//
// Bounds follow section 5.1 of MPI 4.1 to the letter: they come from the
// markers that Resized sets if the type map has any, and otherwise from its
// entries, with the extent rounded up to their strictest alignment.
package datatype

import (
	"errors"
	"fmt"
	"slices"
)

// MaxDepth is the deepest nesting of constructors. Each dimension of a
// subarray or a distributed array counts as a level.
const MaxDepth = 1000

// A Type is a basic or a derived datatype. Copies of a Type are ==. Types that
// were constructed separately are not, whatever their type maps. Every measure
// of a type whose Err is not nil is 0.
type Type struct{ node *node }

type node struct {
	spec Spec
	name string // of a basic type
	err  error
	// plain is a subarray or a distributed array in simpler constructors.
	plain Type
	depth int
	measures
}

// A Kind is a constructor.
type Kind uint8

// The kinds of type, one for each constructor.
const (
	KindBasic Kind = iota + 1
	KindContiguous
	KindVector
	KindHVector
	KindIndexed
	KindHIndexed
	KindIndexedBlock
	KindHIndexedBlock
	KindStruct
	KindResized
	KindSubarray
	KindDarray
	KindDup
)

var kindNames = map[Kind]string{
	KindBasic: "basic", KindContiguous: "contiguous", KindVector: "vector", KindHVector: "hvector",
	KindIndexed: "indexed", KindHIndexed: "hindexed", KindIndexedBlock: "indexedblock",
	KindHIndexedBlock: "hindexedblock", KindStruct: "struct", KindResized: "resized",
	KindSubarray: "subarray", KindDarray: "darray", KindDup: "dup",
}

func (k Kind) String() string { return kindNames[k] }

// A Spec is a constructor with its arguments, as MPI_Type_get_contents gives
// them. Fields that the constructor does not take are ignored.
type Spec struct {
	Kind Kind
	// Types holds the type of each block of a struct, and the one old type of
	// every other derived type.
	Types []Type

	Count         int   // contiguous, vector, hvector
	Length        int   // vector, hvector, indexedblock, hindexedblock: elements in a block
	Stride        int   // vector: in extents; hvector: in bytes
	Lengths       []int // indexed, hindexed, struct: elements in each block
	Displacements []int // indexed, indexedblock: in extents; hindexed, hindexedblock, struct: in bytes

	LowerBound, Extent int // resized

	Order            Order          // subarray, darray
	Sizes            []int          // subarray, darray: of the whole array
	Subsizes, Starts []int          // subarray
	Rank             int            // darray
	Distributions    []Distribution // darray
	Blocks           []int          // darray: the distribution arguments
	Grid             []int          // darray: processes along each dimension
}

// New applies a constructor to its arguments, which it copies.
func New(s Spec) Type {
	s.Types = slices.Clone(s.Types)
	s.Distributions = slices.Clone(s.Distributions)
	for _, list := range []*[]int{&s.Lengths, &s.Displacements, &s.Sizes, &s.Subsizes, &s.Starts, &s.Blocks, &s.Grid} {
		*list = slices.Clone(*list)
	}
	n := &node{spec: s}
	for _, old := range s.Types {
		if err := old.Err(); err != nil {
			return refused(err)
		}
		n.depth = max(n.depth, old.Depth())
	}
	n.depth += max(1, len(s.Sizes))
	if err := n.complete(); err != nil {
		return refused(fmt.Errorf("datatype: %s: %w", s.Kind, err))
	}
	return Type{n}
}

// complete validates the arguments of a new node, and works out its measures.
func (n *node) complete() error {
	if n.depth > MaxDepth {
		return fmt.Errorf("nested deeper than %d levels", MaxDepth)
	}
	if err := n.spec.validate(); err != nil {
		return err
	}
	if n.spec.Kind == KindSubarray || n.spec.Kind == KindDarray {
		n.plain = n.spec.plainArray()
		if n.plain.Err() != nil {
			return ErrOverflow
		}
	}
	return n.measure()
}

// refused returns the type that stands for an error.
func refused(err error) Type { return Type{&node{err: err}} }

var zero = node{err: errors.New("datatype: the zero Type is not a datatype")}

// get returns the node of a type, which for the zero Type holds an error.
func (t Type) get() *node {
	if t.node == nil {
		return &zero
	}
	return t.node
}

// Err returns why the type, or one that it is built from, was refused.
func (t Type) Err() error { return t.get().err }

// Kind returns the constructor that made the type.
func (t Type) Kind() Kind { return t.get().spec.Kind }

// Spec returns the constructor that made the type and its arguments. The
// slices are the type's own and must not be changed.
func (t Type) Spec() Spec { return t.get().spec }

// Depth returns the levels of constructors in the type: 0 for a basic type.
func (t Type) Depth() int { return t.get().depth }
