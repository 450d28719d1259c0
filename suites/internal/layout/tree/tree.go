// Package tree spells a datatype in a case's name. Each constructor comes with its
// arguments after underscores, and then its old types after colons. Plus signs join
// a list, so a shell needs no quotes:
//
//	resized_0_16:vector_3_2_4:f64
//	struct_1+6_0+8:char:f64
package tree

import (
	"fmt"
	"math"
	"reflect"
	"strconv"

	"github.com/hpcbench/hpcbench/datatype"
)

// A Tree is a basic type, or a constructor with its arguments and its old types.
type Tree struct {
	Kind     datatype.Kind
	Basic    datatype.Type // if Kind is KindBasic
	Args     [][]int       // a single number is a list of one
	Children []Tree
}

// The limits of a tree.
const (
	maxSpelling = 4096    // characters
	MaxSteps    = 1 << 20 // of one walk over the type map
)

// Build returns the datatype that the tree spells.
func (t Tree) Build() datatype.Type {
	if t.Kind == datatype.KindBasic {
		return t.Basic
	}
	spec := datatype.Spec{Kind: t.Kind, Types: make([]datatype.Type, len(t.Children))}
	for i, child := range t.Children {
		if i > 0 && reflect.DeepEqual(child, t.Children[i-1]) {
			spec.Types[i] = spec.Types[i-1] // A library then gets one handle twice.
		} else {
			spec.Types[i] = child.Build()
		}
	}
	for i, p := range parameters[t.Kind] {
		p.set(&spec, t.Args[i])
	}
	return datatype.New(spec)
}

// A parameter is one argument of a constructor.
type parameter struct {
	isList  bool
	inBytes bool // The argument is then an MPI_Aint, and otherwise a C int.
	set     func(s *datatype.Spec, values []int)
}

func (p parameter) bytes() parameter {
	p.inBytes = true
	return p
}

func number(field func(*datatype.Spec) *int) parameter {
	return parameter{set: func(s *datatype.Spec, values []int) { *field(s) = values[0] }}
}

func list(field func(*datatype.Spec) *[]int) parameter {
	return parameter{isList: true, set: func(s *datatype.Spec, values []int) { *field(s) = values }}
}

var (
	count         = number(func(s *datatype.Spec) *int { return &s.Count })
	length        = number(func(s *datatype.Spec) *int { return &s.Length })
	stride        = number(func(s *datatype.Spec) *int { return &s.Stride })
	lowerBound    = number(func(s *datatype.Spec) *int { return &s.LowerBound })
	extent        = number(func(s *datatype.Spec) *int { return &s.Extent })
	rank          = number(func(s *datatype.Spec) *int { return &s.Rank })
	lengths       = list(func(s *datatype.Spec) *[]int { return &s.Lengths })
	displacements = list(func(s *datatype.Spec) *[]int { return &s.Displacements })
	sizes         = list(func(s *datatype.Spec) *[]int { return &s.Sizes })
	subsizes      = list(func(s *datatype.Spec) *[]int { return &s.Subsizes })
	starts        = list(func(s *datatype.Spec) *[]int { return &s.Starts })
	blocks        = list(func(s *datatype.Spec) *[]int { return &s.Blocks })
	grid          = list(func(s *datatype.Spec) *[]int { return &s.Grid })

	order = parameter{set: func(s *datatype.Spec, values []int) {
		s.Order = constants[datatype.Order](values)[0]
	}}
	distributions = parameter{isList: true, set: func(s *datatype.Spec, values []int) {
		s.Distributions = constants[datatype.Distribution](values)
	}}
)

// parameters lists those of each constructor, in the order of its spelling.
var parameters = map[datatype.Kind][]parameter{
	datatype.KindContiguous:    {count},
	datatype.KindVector:        {count, length, stride},
	datatype.KindHVector:       {count, length, stride.bytes()},
	datatype.KindIndexed:       {lengths, displacements},
	datatype.KindHIndexed:      {lengths, displacements.bytes()},
	datatype.KindIndexedBlock:  {length, displacements},
	datatype.KindHIndexedBlock: {length, displacements.bytes()},
	datatype.KindStruct:        {lengths, displacements.bytes()},
	datatype.KindResized:       {lowerBound.bytes(), extent.bytes()},
	datatype.KindSubarray:      {sizes, subsizes, starts, order},
	datatype.KindDarray:        {rank, sizes, distributions, blocks, grid, order},
	datatype.KindDup:           {},
}

// constants converts numbers to an enumeration. A number out of range stays invalid.
func constants[T ~uint8](numbers []int) []T {
	converted := make([]T, len(numbers))
	for i, n := range numbers {
		converted[i] = T(min(uint(n), math.MaxUint8))
	}
	return converted
}

// Name returns the name of the constructor or of the basic type at the root.
func (t Tree) Name() string {
	if t.Kind == datatype.KindBasic {
		return t.Basic.String()
	}
	return t.Kind.String()
}

// String returns the spelling that [Parse] reads.
func (t Tree) String() string { return string(t.appendTo(nil)) }

func (t Tree) appendTo(text []byte) []byte {
	text = append(text, t.Name()...)
	for _, values := range t.Args {
		text = append(text, '_')
		for i, n := range values {
			if i > 0 {
				text = append(text, '+')
			}
			text = strconv.AppendInt(text, int64(n), 10)
		}
	}
	for _, child := range t.Children {
		text = child.appendTo(append(text, ':'))
	}
	return text
}

// Steps bounds the work of walking the type map, empty parts included.
func (t Tree) Steps() float64 {
	switch t.Kind {
	case datatype.KindBasic:
		return 1
	case datatype.KindStruct:
		steps := 1.0
		for i, member := range t.Children {
			steps += visits(t.Args[0][i]) * member.Steps()
		}
		return steps
	default:
		return max(t.copies(), 1) * t.Children[0].Steps()
	}
}

// copies returns how often a walk visits the one old type of a constructor.
func (t Tree) copies() float64 {
	switch t.Kind {
	case datatype.KindContiguous, datatype.KindIndexed, datatype.KindHIndexed:
		return visits(t.Args[0]...)
	case datatype.KindVector, datatype.KindHVector:
		return visits(t.Args[0]...) * visits(t.Args[1]...)
	case datatype.KindIndexedBlock, datatype.KindHIndexedBlock:
		return visits(t.Args[0]...) * float64(len(t.Args[1]))
	case datatype.KindSubarray:
		return cells(t.Args[0])
	case datatype.KindDarray:
		return cells(t.Args[1])
	default:
		return 1
	}
}

// visits adds up counts, of which an empty one still costs a step.
func visits(counts ...int) (sum float64) {
	for _, n := range counts {
		sum += float64(max(n, 1))
	}
	return sum
}

// cells returns the elements in an array of the given sizes.
func cells(sizes []int) float64 {
	product := 1.0
	for _, size := range sizes {
		product *= visits(size)
	}
	return product
}

// check says why the tree is no datatype, or too large a one.
func (t Tree) check() error {
	if err := t.Build().Err(); err != nil {
		return err
	}
	if t.Steps() > MaxSteps {
		return fmt.Errorf("the tree has over %d entries, which is the limit", MaxSteps)
	}
	return nil
}
