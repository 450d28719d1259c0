package array

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/reference"
	"github.com/hpcbench/hpcbench/suites/internal/element"
)

// Ops names the operators.
var Ops = []string{"sum", "min", "max", "minpositive", "complexproduct", "argmin", "affine"}

// An Operator is one operator on one type. It hides the type of its elements, so
// that adapters deal in bytes and need no table of their own.
type Operator struct {
	Name, Type string // as cases spell them
	Size       int    // of an element, in bytes
	// Ref has the kernels of package reference, and Go those of package algos.
	Ref Kernels
	Go  TunedKernels
	Oracle

	dists []Distribution // those that it takes
}

// Operators lists every operator on every type that it takes.
var Operators = slices.Concat(
	realOperators[int8](), realOperators[uint8](), realOperators[int16](), realOperators[uint16](),
	wordOperators[int32](), wordOperators[uint32](), wordOperators[int64](), wordOperators[uint64](),
	floatOperators[float32](), floatOperators[float64](),
	complexOperators[complex64, float32](), complexOperators[complex128, float64](),
)

// FindOperator returns the operator that has the name and takes the type, or nil.
func FindOperator(name, typ string) *Operator {
	for _, op := range Operators {
		if op.Name == name && op.Type == typ {
			return op
		}
	}
	return nil
}

// OperatorFor returns the named operator whose elements, in package algos, have
// type E. It panics if there is none.
func OperatorFor[E any](name string) *Operator {
	for _, op := range Operators {
		if _, ok := op.Go.(goKernels[E]); ok && op.Name == name {
			return op
		}
	}
	panic(fmt.Sprintf("no operator %q takes elements of type %T; the operators are %s", name, *new(E), strings.Join(Ops, ", ")))
}

// TypesOf names the types that an operator takes.
func TypesOf(name string) []string {
	var types []string
	for _, op := range Operators {
		if op.Name == name {
			types = append(types, op.Type)
		}
	}
	return types
}

// selectingDists are the distributions of an operator that returns one of its operands.
var selectingDists = []Distribution{
	DistUniform, DistExtremes, DistImproving, DistWorsening, DistTies, DistNegative, DistPositive, DistMovingWinner,
}

// newOperator joins an oracle to the operator of package algos, whose element G has
// the layout of E.
func newOperator[E comparable, G any](name string, typ element.Type, o *oracle[E], tuned algos.Operator[G], dists ...Distribution) *Operator {
	return &Operator{
		Name:   name,
		Type:   typ.String(),
		Size:   cast.Size[E](),
		Ref:    refKernels[E]{o.op},
		Go:     goKernels[G]{tuned},
		Oracle: o,
		dists:  dists,
	}
}

// newSelectingOperator returns an operator on numbers that returns one of its operands.
func newSelectingOperator[T reference.Ordered](name string, op reference.Operator[T], tuned algos.Operator[T], prefer preference[T]) *Operator {
	operands := func(in Input) func(int) T { return candidates(in, prefer) }
	return newOperator(name, element.Of[T](), &oracle[T]{op: op, operands: operands}, tuned, selectingDists...)
}

func realOperators[T reference.Ordered]() []*Operator {
	sum := &oracle[T]{op: reference.Sum[T](), operands: addends[T], uniform: GenerateUniform[T]}
	dists := []Distribution{DistUniform, DistExtremes}
	if isFloat[T]() {
		sum.rounding = &rounding[T]{realDistance[T], sumError, unitRoundoff[T]()}
		dists = append(dists, DistExact)
	}
	return []*Operator{
		newOperator("sum", element.Of[T](), sum, algos.Sum[T]{}, dists...),
		newSelectingOperator("min", reference.Min[T](), algos.Min[T]{}, preferLeast[T]),
		newSelectingOperator("max", reference.Max[T](), algos.Max[T]{}, Scale[T]),
	}
}

func keyOperators[T Key]() []*Operator {
	o := &oracle[reference.Indexed[T]]{op: reference.ArgMin[T](), operands: indexedCandidates[T]}
	argmin := newOperator("argmin", element.Of[T](), o, algos.ArgMin[T]{}, selectingDists...)
	return append(realOperators[T](), argmin)
}

func wordOperators[T int32 | uint32 | int64 | uint64]() []*Operator {
	o := &oracle[reference.Affine[T]]{op: reference.Compose[T](), operands: affineMaps[T]}
	affine := newOperator("affine", element.Of[T](), o, algos.Affine[T]{}, DistUniform, DistExtremes)
	return append(keyOperators[T](), affine)
}

func floatOperators[T float32 | float64]() []*Operator {
	minPositive := newSelectingOperator("minpositive", reference.MinPositive[T](), algos.MinPositive[T]{}, preferLeastPositive[T])
	return append(keyOperators[T](), minPositive)
}

// complexOperators returns the operators on C, whose parts have type T.
func complexOperators[C complexNumber, T reference.Ordered]() []*Operator {
	sum := &oracle[C]{
		op:       reference.Sum[C](),
		operands: complexAddends[C, T],
		rounding: &rounding[C]{complexDistance[C], sumError, unitRoundoff[T]()},
	}
	product := &oracle[C]{
		op:       reference.ComplexProduct[C](),
		operands: factors[C],
		rounding: &rounding[C]{complexDistance[C], productError, unitRoundoff[T]()},
	}
	return []*Operator{
		newOperator("sum", element.Of[C](), sum, algos.Sum[C]{}, DistUniform, DistExact, DistExtremes),
		newOperator("complexproduct", element.Of[C](), product, algos.ComplexProduct[C]{}, DistUniform, DistExact),
	}
}
