//nolint:unused // unused does not follow generic interfaces
package algos

import "github.com/hpcbench/hpcbench/algos/internal/kernel"

//go:generate go run ../tools/gen/loops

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

func (o Min[T]) describe() (Operator[T], *kernel.Operator) {
	return o, kernel.OperatorOf[T](kernel.Min)
}

func (o Max[T]) describe() (Operator[T], *kernel.Operator) {
	return o, kernel.OperatorOf[T](kernel.Max)
}

func (o MinPositive[T]) describe() (Operator[T], *kernel.Operator) {
	return o, kernel.OperatorOf[T](kernel.MinPositive)
}

func (o ComplexProduct[T]) describe() (Operator[T], *kernel.Operator) {
	return o, kernel.OperatorOf[T](kernel.ComplexProduct)
}

func (o ArgMin[T]) describe() (Operator[Indexed[T]], *kernel.Operator) {
	return o, kernel.OperatorOf[T](kernel.ArgMin)
}

func (o Affine[T]) describe() (Operator[AffineMap[T]], *kernel.Operator) {
	return o, kernel.OperatorOf[T](kernel.Affine)
}

func (f *funcOperator[T]) describe() (Operator[T], *kernel.Operator) { return f, nil }

// foreign gives the plain loops to an operator whose type is the caller's.
type foreign[T any] struct{ Operator[T] }
