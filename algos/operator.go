package algos

import "math"

// An Operator is what a scan or a fold applies. Combine must be associative and
// safe for concurrent use. It need not be commutative: operands keep their order.
type Operator[T any] interface {
	// Identity returns the value that leaves any other unchanged.
	Identity() T
	// Combine returns first ⊕ second.
	Combine(first, second T) T
}

// NewOperator returns the operator made of a function and its identity. It calls
// the function for each element; [NewBlockOperator] is faster.
func NewOperator[T any](identity T, combine func(first, second T) T) Operator[T] {
	return &funcOperator[T]{identity, combine}
}

type funcOperator[T any] struct {
	identity T
	combine  func(first, second T) T
}

func (f *funcOperator[T]) Identity() T               { return f.identity }
func (f *funcOperator[T]) Combine(first, second T) T { return f.combine(first, second) }

// Sum adds. Integers wrap.
type Sum[T Number] struct{}

// Identity returns 0.
func (Sum[T]) Identity() T { return 0 }

// Combine returns first + second.
func (Sum[T]) Combine(first, second T) T { return first + second }

// Min takes the least value. Of −0 and +0 it may take either, and a NaN makes
// the result unspecified.
type Min[T Real] struct{}

// Identity returns the greatest value of T.
func (Min[T]) Identity() T {
	_, greatest := limits[T]()
	return greatest
}

// Combine returns the lesser operand.
func (Min[T]) Combine(first, second T) T {
	if second < first {
		return second
	}
	return first
}

// Max takes the greatest value, and treats zeros and NaNs as [Min] does.
type Max[T Real] struct{}

// Identity returns the least value of T.
func (Max[T]) Identity() T {
	least, _ := limits[T]()
	return least
}

// Combine returns the greater operand.
func (Max[T]) Combine(first, second T) T {
	if second > first {
		return second
	}
	return first
}

// MinPositive takes the least positive value or, if none is positive, the
// greatest. It treats zeros and NaNs as [Min] does.
type MinPositive[T Float] struct{}

// Identity returns −∞.
func (MinPositive[T]) Identity() T { return T(math.Inf(-1)) }

// Combine returns the lesser operand if both are positive, or else the greater.
func (MinPositive[T]) Combine(first, second T) T {
	if first > 0 && second > 0 {
		return Min[T]{}.Combine(first, second)
	}
	return Max[T]{}.Combine(first, second)
}

// ComplexProduct multiplies complex numbers.
type ComplexProduct[T Complex] struct{}

// Identity returns 1.
func (ComplexProduct[T]) Identity() T { return 1 }

// Combine returns first · second.
func (ComplexProduct[T]) Combine(first, second T) T { return first * second }

// Indexed is a value and its place, laid out as MPI's pair types are.
type Indexed[T Key] struct {
	Value T
	Index int32
}

// ArgMin takes the least value and, among equal values, the lowest index. A NaN
// makes the result unspecified.
type ArgMin[T Key] struct{}

// Identity returns the greatest value at the greatest index.
func (ArgMin[T]) Identity() Indexed[T] { return Indexed[T]{Min[T]{}.Identity(), math.MaxInt32} }

// Combine returns the lesser operand, by value and then by index.
func (ArgMin[T]) Combine(first, second Indexed[T]) Indexed[T] {
	if second.Value < first.Value || second.Value == first.Value && second.Index < first.Index {
		return second
	}
	return first
}

// AffineMap is the map x → A·x + B in wrapping arithmetic.
type AffineMap[T Word] struct{ A, B T }

// Affine composes maps. It is exact, and not commutative.
type Affine[T Word] struct{}

// Identity returns x → x.
func (Affine[T]) Identity() AffineMap[T] { return AffineMap[T]{A: 1} }

// Combine returns the map that applies first and then second.
func (Affine[T]) Combine(first, second AffineMap[T]) AffineMap[T] {
	return AffineMap[T]{second.A * first.A, second.A*first.B + second.B}
}
