// Package laws checks that an operator is fit for a parallel reduction or scan.
//
// MPI, Thrust and package algos regroup operands as they please, swap them if
// the operator is declared commutative, and pad with its identity. An operator
// that breaks one of these laws gives answers that change with the library and
// with the number of ranks or threads. [Check] looks for operands that show it.
package laws

import (
	"errors"
	"fmt"
	"slices"
)

// An Operator is a way to combine two values, and what is claimed of it besides
// associativity.
type Operator[T comparable] struct {
	// Combine returns first ⊕ second. An MPI user function's in is first.
	Combine func(first, second T) T
	// Commutative claims that the operands may be swapped.
	Commutative bool
	// Identity, unless nil, returns the value that leaves any other unchanged.
	Identity func() T
	// Equal, unless nil, replaces ==, to allow for rounding. Without it, two
	// values that each hold a NaN are equal too.
	Equal func(a, b T) bool
}

// A Law is a property of an operator.
type Law string

// The laws, in the order in which they are checked.
const (
	Commutativity Law = "commutativity"
	Associativity Law = "associativity"
	Identity      Law = "identity"
)

// A Counterexample is the error of an operator that breaks a law.
type Counterexample[T comparable] struct {
	Law Law
	// Operands are a and b of a ⊕ b, or a, b and c of a ⊕ b ⊕ c. For the law of
	// identity, one of the two is the identity.
	Operands []T
	// Left and Right are the two sides of the law, which should be equal.
	Left, Right T
}

func (c *Counterexample[T]) Error() string {
	a, b := c.Operands[0], c.Operands[1]
	switch c.Law {
	case Commutativity:
		return fmt.Sprintf("not commutative: %+v ⊕ %+v = %+v, but %+[2]v ⊕ %+[1]v = %+[4]v", a, b, c.Left, c.Right)
	case Associativity:
		return fmt.Sprintf("not associative: (%+v ⊕ %+v) ⊕ %+v = %+v, but %+[1]v ⊕ (%+[2]v ⊕ %+[3]v) = %+[5]v", a, b, c.Operands[2], c.Left, c.Right)
	}
	return fmt.Sprintf("wrong identity: %+v ⊕ %+v = %+v, want %+v", a, b, c.Left, c.Right)
}

// Check tries the laws on the samples, and returns a *[Counterexample] for the
// first that breaks. Early samples are preferred, so put simple ones first.
// Check tries every triple of the first 64 samples and every pair of the first 512.
// If there are more samples, it tries as many random tuples too, the same each time.
//
// With no samples it makes its own, if T is built of numbers and booleans by
// structs and arrays. Integers are small, extreme and random. Floats have few
// digits, so that sums and products of three are exact. The law of identity is also
// tried on huge floats.
func Check[T comparable](op Operator[T], samples ...T) error {
	if op.Combine == nil {
		return errors.New("laws: the operator has no Combine")
	}
	if op.Equal == nil {
		op.Equal = func(a, b T) bool { return a == b || holdsNaN(a) && holdsNaN(b) }
	}
	var huge []T
	if len(samples) == 0 {
		var err error
		samples, huge, err = generate[T]()
		if err != nil {
			return err
		}
	}
	if err := op.checkCommutativity(samples); err != nil {
		return err
	}
	if err := op.checkAssociativity(samples); err != nil {
		return err
	}
	return op.checkIdentity(slices.Concat(samples, huge))
}

func (op Operator[T]) checkCommutativity(samples []T) error {
	if !op.Commutative {
		return nil
	}
	for x := range tuples(samples, 2) {
		left := op.Combine(x[0], x[1])
		right := op.Combine(x[1], x[0])
		if !op.Equal(left, right) {
			return &Counterexample[T]{Commutativity, x, left, right}
		}
	}
	return nil
}

func (op Operator[T]) checkAssociativity(samples []T) error {
	for x := range tuples(samples, 3) {
		left := op.Combine(op.Combine(x[0], x[1]), x[2])
		right := op.Combine(x[0], op.Combine(x[1], x[2]))
		if !op.Equal(left, right) {
			return &Counterexample[T]{Associativity, x, left, right}
		}
	}
	return nil
}

func (op Operator[T]) checkIdentity(samples []T) error {
	if op.Identity == nil {
		return nil
	}
	for _, sample := range samples {
		for _, x := range [][]T{{op.Identity(), sample}, {sample, op.Identity()}} {
			got := op.Combine(x[0], x[1])
			if !op.Equal(got, sample) {
				return &Counterexample[T]{Identity, x, got, sample}
			}
		}
	}
	return nil
}

// holdsNaN relies on a NaN being the only thing that makes a value unequal to itself.
func holdsNaN[T comparable](x T) bool {
	same := x
	return x != same
}
