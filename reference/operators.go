package reference

import "math"

// Integer is the integer element types.
type Integer interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

// Ordered is the element types that have an order.
type Ordered interface{ Integer | float32 | float64 }

// An Operator is an associative way to combine two elements.
type Operator[T any] struct {
	Combine     func(first, second T) T
	Identity    T
	Commutative bool
}

// Indexed is the element of [ArgMin].
type Indexed[T Ordered] struct {
	Value T
	Index int32
}

// Affine is the map x → Ax + B, the element of [Compose].
type Affine[T Integer] struct{ A, B T }

// Limits returns the least and the greatest value of T: for a floating-point
// type, the infinities.
func Limits[T Ordered]() (least, greatest T) {
	if T(1)/2 > 0 {
		return T(math.Inf(-1)), T(math.Inf(1))
	}
	// Add one bits until the value wraps or, without a sign, stays the same.
	for greatest*2+1 > greatest {
		greatest = greatest*2 + 1
	}
	return greatest + 1, greatest
}

// Sum adds. Integers wrap.
func Sum[T Ordered | complex64 | complex128]() Operator[T] {
	return Operator[T]{Commutative: true, Combine: func(a, b T) T { return a + b }}
}

// Min keeps the lesser operand.
func Min[T Ordered]() Operator[T] {
	_, greatest := Limits[T]()
	return Operator[T]{Identity: greatest, Commutative: true, Combine: func(a, b T) T { return min(a, b) }}
}

// Max keeps the greater operand.
func Max[T Ordered]() Operator[T] {
	least, _ := Limits[T]()
	return Operator[T]{Identity: least, Commutative: true, Combine: func(a, b T) T { return max(a, b) }}
}

// MinPositive keeps the least positive operand, or the greatest if none is positive.
func MinPositive[T float32 | float64]() Operator[T] {
	return Operator[T]{Identity: T(math.Inf(-1)), Commutative: true, Combine: func(a, b T) T {
		if a > 0 && b > 0 {
			return min(a, b)
		}
		return max(a, b)
	}}
}

// ComplexProduct multiplies.
func ComplexProduct[T complex64 | complex128]() Operator[T] {
	return Operator[T]{Identity: 1, Commutative: true, Combine: func(a, b T) T { return a * b }}
}

// ArgMin keeps the operand with the lesser value, or of equal ones that with
// the lower index.
func ArgMin[T Ordered]() Operator[Indexed[T]] {
	_, greatest := Limits[T]()
	return Operator[Indexed[T]]{
		Identity: Indexed[T]{greatest, math.MaxInt32}, Commutative: true,
		Combine: func(a, b Indexed[T]) Indexed[T] {
			if a.Value < b.Value || a.Value == b.Value && a.Index <= b.Index {
				return a
			}
			return b
		},
	}
}

// Compose gives the map that applies its first operand and then its second, in
// wrapping arithmetic. Cases call it affine.
func Compose[T Integer]() Operator[Affine[T]] {
	return Operator[Affine[T]]{Identity: Affine[T]{1, 0}, Combine: func(f, g Affine[T]) Affine[T] {
		return Affine[T]{g.A * f.A, g.A*f.B + g.B}
	}}
}
