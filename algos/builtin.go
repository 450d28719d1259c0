//nolint:unused,gocritic // unused does not follow generic interfaces, and the compiler inlines a closure but not a method value
package algos

import "github.com/hpcbench/hpcbench/algos/internal/kernel"

// A builtIn is an operator of this package. Each has its own copy of the plain
// loops, since the compiler inlines Combine only where it sees the type.
type builtIn[T any] interface {
	// describe returns the operator itself, and its vector kernels if it has any.
	describe() (self Operator[T], kernels *kernel.Operator)
	fold(carry T, src []T) T
	scan(carry T, dst, src []T, heads []uint8, kind kernel.ScanKind) T
}

func (o Sum[T]) describe() (Operator[T], *kernel.Operator) {
	return o, kernel.OperatorOf[T](kernel.Sum)
}

func (o Sum[T]) fold(carry T, src []T) T {
	return foldLoop(carry, src, func(a, b T) T { return o.Combine(a, b) })
}

func (o Sum[T]) scan(carry T, dst, src []T, heads []uint8, kind kernel.ScanKind) T {
	return scanLoop(carry, dst, src, heads, kind, func(a, b T) T { return o.Combine(a, b) })
}

func (o Min[T]) describe() (Operator[T], *kernel.Operator) {
	return o, kernel.OperatorOf[T](kernel.Min)
}

func (o Min[T]) fold(carry T, src []T) T {
	return foldLoop(carry, src, func(a, b T) T { return o.Combine(a, b) })
}

func (o Min[T]) scan(carry T, dst, src []T, heads []uint8, kind kernel.ScanKind) T {
	return scanLoop(carry, dst, src, heads, kind, func(a, b T) T { return o.Combine(a, b) })
}

func (o Max[T]) describe() (Operator[T], *kernel.Operator) {
	return o, kernel.OperatorOf[T](kernel.Max)
}

func (o Max[T]) fold(carry T, src []T) T {
	return foldLoop(carry, src, func(a, b T) T { return o.Combine(a, b) })
}

func (o Max[T]) scan(carry T, dst, src []T, heads []uint8, kind kernel.ScanKind) T {
	return scanLoop(carry, dst, src, heads, kind, func(a, b T) T { return o.Combine(a, b) })
}

func (o MinPositive[T]) describe() (Operator[T], *kernel.Operator) {
	return o, kernel.OperatorOf[T](kernel.MinPositive)
}

func (o MinPositive[T]) fold(carry T, src []T) T {
	return foldLoop(carry, src, func(a, b T) T { return o.Combine(a, b) })
}

func (o MinPositive[T]) scan(carry T, dst, src []T, heads []uint8, kind kernel.ScanKind) T {
	return scanLoop(carry, dst, src, heads, kind, func(a, b T) T { return o.Combine(a, b) })
}

func (o ComplexProduct[T]) describe() (Operator[T], *kernel.Operator) {
	return o, kernel.OperatorOf[T](kernel.ComplexProduct)
}

func (o ComplexProduct[T]) fold(carry T, src []T) T {
	return foldLoop(carry, src, func(a, b T) T { return o.Combine(a, b) })
}

func (o ComplexProduct[T]) scan(carry T, dst, src []T, heads []uint8, kind kernel.ScanKind) T {
	return scanLoop(carry, dst, src, heads, kind, func(a, b T) T { return o.Combine(a, b) })
}

func (o ArgMin[T]) describe() (Operator[Indexed[T]], *kernel.Operator) {
	return o, kernel.OperatorOf[T](kernel.ArgMin)
}

func (o ArgMin[T]) fold(carry Indexed[T], src []Indexed[T]) Indexed[T] {
	return foldLoop(carry, src, func(a, b Indexed[T]) Indexed[T] { return o.Combine(a, b) })
}

func (o ArgMin[T]) scan(carry Indexed[T], dst, src []Indexed[T], heads []uint8, kind kernel.ScanKind) Indexed[T] {
	return scanLoop(carry, dst, src, heads, kind, func(a, b Indexed[T]) Indexed[T] { return o.Combine(a, b) })
}

func (o Affine[T]) describe() (Operator[AffineMap[T]], *kernel.Operator) {
	return o, kernel.OperatorOf[T](kernel.Affine)
}

func (o Affine[T]) fold(carry AffineMap[T], src []AffineMap[T]) AffineMap[T] {
	return foldLoop(carry, src, func(a, b AffineMap[T]) AffineMap[T] { return o.Combine(a, b) })
}

func (o Affine[T]) scan(carry AffineMap[T], dst, src []AffineMap[T], heads []uint8, kind kernel.ScanKind) AffineMap[T] {
	return scanLoop(carry, dst, src, heads, kind, func(a, b AffineMap[T]) AffineMap[T] { return o.Combine(a, b) })
}

func (f *funcOperator[T]) describe() (Operator[T], *kernel.Operator) { return f, nil }

func (f *funcOperator[T]) fold(carry T, src []T) T { return foldLoop(carry, src, f.combine) }

func (f *funcOperator[T]) scan(carry T, dst, src []T, heads []uint8, kind kernel.ScanKind) T {
	return scanLoop(carry, dst, src, heads, kind, f.combine)
}
