package collective

import (
	"math"
	"slices"

	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/reference"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/element"
)

// An operator is a value of the axis op: what it takes, which operands try it
// hardest, and what it gives.
type operator struct {
	name       string
	predefined *mpi.Op // or nil for a user operator
	groups     group   // that a predefined operator takes, unless it is indexed
	indexed    bool    // Its operands are pairs of a value and an index.
	averages   bool    // The sum is divided by the number of ranks.
	family     *family
	combine    func(f *format, first, second operand) operand
}

func (op *operator) commutes() bool { return op.family != maps }

// A family is the operators that have operands and a way of judging in common.
type family struct {
	property string // what a failure is reported under
	draw     func(*generator) operand
}

var (
	sums       = &family{"sums", (*generator).addend}
	products   = &family{"products", (*generator).factor}
	selections = &family{"least and greatest values", (*generator).candidate}
	truths     = &family{"logical operators", (*generator).truth}
	masks      = &family{"bitwise operators", (*generator).mask}
	maps       = &family{"operands in the order of ranks", (*generator).affineMap}
)

const integers = cIntegers | otherIntegers

var operators = []*operator{
	{name: "sum", predefined: mpi.Sum, groups: integers | reals | complexes, family: sums, combine: add},
	{name: "prod", predefined: mpi.Prod, groups: integers | reals | complexes, family: products, combine: multiply},
	{name: "min", predefined: mpi.Min, groups: integers | reals, family: selections, combine: least},
	{name: "max", predefined: mpi.Max, groups: integers | reals, family: selections, combine: greatest},
	{name: "minloc", predefined: mpi.MinLoc, indexed: true, family: selections, combine: least},
	{name: "maxloc", predefined: mpi.MaxLoc, indexed: true, family: selections, combine: greatest},
	{name: "land", predefined: mpi.Land, groups: cIntegers | logicals, family: truths, combine: onTruths(and)},
	{name: "lor", predefined: mpi.Lor, groups: cIntegers | logicals, family: truths, combine: onTruths(or)},
	{name: "lxor", predefined: mpi.Lxor, groups: cIntegers | logicals, family: truths, combine: onTruths(xor)},
	{name: "band", predefined: mpi.Band, groups: integers | bytes, family: masks, combine: onBits(and)},
	{name: "bor", predefined: mpi.Bor, groups: integers | bytes, family: masks, combine: onBits(or)},
	{name: "bxor", predefined: mpi.Bxor, groups: integers | bytes, family: masks, combine: onBits(xor)},
	{name: "minpositive", family: selections, combine: leastPositive},
	{name: "complexproduct", family: products, combine: multiply},
	{name: "argmin", indexed: true, family: selections, combine: least},
	{name: "affine", family: maps, combine: compose},
}

var allOperators = append(slices.Clip(operators), average)

// Ops names the operators of the calls of MPI and NCCL.
func Ops() []string {
	names := make([]string, len(allOperators))
	for i, op := range allOperators {
		names[i] = op.name
	}
	return names
}

func operatorNamed(name string) *operator {
	return allOperators[slices.IndexFunc(allOperators, func(op *operator) bool { return op.name == name })]
}

func (op *operator) takes(t *basic) bool {
	switch {
	case op.predefined == nil:
		return slices.Contains(array.TypesOf(op.name), t.name)
	case op.indexed:
		return t.pair != nil
	}
	return op.groups&t.group != 0
}

func (op *operator) typeNames() (names []string) {
	for _, t := range basics {
		if op.takes(t) {
			names = append(names, t.name)
		}
	}
	return names
}

func add(f *format, x, y operand) operand {
	for p, part := range f.parts {
		if part.Kind() == element.Floating {
			x[p].Real = x[p].Real.Add(y[p].Real)
		} else {
			x[p] = part.Wrap(x[p].Bits + y[p].Bits)
		}
	}
	return x
}

func multiply(f *format, x, y operand) operand {
	if !f.isFloating() {
		return operand{f.parts[0].Wrap(x[0].Bits * y[0].Bits)}
	}
	// Only real factors are ever infinite or NaN.
	if product := x[0].Real.Hi * y[0].Real.Hi; math.IsNaN(product) || math.IsInf(product, 0) {
		return realOperand(product)
	}
	re := x[0].Real.Mul(y[0].Real).Add(x[1].Real.Mul(y[1].Real).Scale(-1))
	im := x[0].Real.Mul(y[1].Real).Add(x[1].Real.Mul(y[0].Real))
	return operand{{Real: re}, {Real: im}}
}

// choose returns the operand that wins. Of two that tie, the lower index wins.
func choose(f *format, x, y operand, xWins, yWins bool) operand {
	tie := !xWins && !yWins
	if yWins || (tie && len(f.parts) == 2 && f.parts[1].Less(y[1], x[1])) {
		return y
	}
	return x
}

func least(f *format, x, y operand) operand {
	return choose(f, x, y, f.parts[0].Less(x[0], y[0]), f.parts[0].Less(y[0], x[0]))
}

func greatest(f *format, x, y operand) operand {
	return choose(f, x, y, f.parts[0].Less(y[0], x[0]), f.parts[0].Less(x[0], y[0]))
}

var (
	minPositive = reference.MinPositive[float64]().Combine
	composition = reference.Compose[uint64]().Combine
)

func leastPositive(_ *format, x, y operand) operand {
	return realOperand(minPositive(x[0].Real.Hi, y[0].Real.Hi))
}

func compose(f *format, x, y operand) operand {
	both := composition(reference.Affine[uint64]{A: x[0].Bits, B: x[1].Bits}, reference.Affine[uint64]{A: y[0].Bits, B: y[1].Bits})
	return operand{f.parts[0].Wrap(both.A), f.parts[1].Wrap(both.B)}
}

func and(a, b uint64) uint64 { return a & b }
func or(a, b uint64) uint64  { return a | b }
func xor(a, b uint64) uint64 { return a ^ b }

func onBits(combine func(a, b uint64) uint64) func(*format, operand, operand) operand {
	return func(_ *format, x, y operand) operand { return operand{{Bits: combine(x[0].Bits, y[0].Bits)}} }
}

// onTruths takes any value but 0 for 1.
func onTruths(combine func(a, b uint64) uint64) func(*format, operand, operand) operand {
	return onBits(func(a, b uint64) uint64 { return combine(min(a, 1), min(b, 1)) })
}

// gamma is γ(k) = k·u / (1 − k·u), which bounds the relative error of k roundings.
// It and the bounds in tolerance are from Higham, Accuracy and Stability of
// Numerical Algorithms, sections 3.1, 3.6 and 4.2. They hold for any order.
func gamma(k int, number element.Number) float64 {
	const oracleError = 0x1p-6 // a bound on the oracle's own, as a part of u
	ku := float64(k) * (1 + oracleError) * element.Roundoff(number.Digits())
	return ku / (1 - ku)
}

// tolerance returns the relative error that rounding may leave in each part of
// the result of k operands. For a sum it is relative to the sum of that part's
// magnitudes, and for a product to the result's modulus.
func (op *operator) tolerance(f *format, k int) float64 {
	rounds := f.isFloating() && (op.family == sums || op.family == products)
	switch {
	case !rounds:
		return 0
	case op.averages:
		// NCCL multiplies each operand by 1/k, which it may have rounded twice. Our own
		// quotient is rounded too.
		return gamma(k+3, f.parts[0])
	case op.family == products && len(f.parts) == 2:
		return math.Sqrt2 * gamma(2*(k-1), f.parts[0])
	default:
		return gamma(k-1, f.parts[0])
	}
}
