package collective

import (
	"math"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/reference"
	"github.com/hpcbench/hpcbench/suites/internal/array"
)

// An operator is a value of the axis op: what it takes, which operands try it
// hardest, and what it gives.
type operator struct {
	name       string
	predefined *mpi.Op
	groups     group // that a predefined operator takes, unless it is indexed
	indexed    bool
	*family
	combine func(e *element, first, second operand) operand
}

// A family is the operators that have operands and a way of judging in common.
type family struct {
	property string
	draw     func(*draw) operand
}

var (
	sums       = &family{"sums", addend}
	products   = &family{"products", factor}
	selections = &family{"least and greatest values", candidate}
	truths     = &family{"logical operators", truth}
	masks      = &family{"bitwise operators", mask}
	maps       = &family{"operands in the order of ranks", affineMap}
)

const integers = cIntegers | otherIntegers

var operators = []*operator{
	{"sum", mpi.Sum, integers | reals | complexes, false, sums, add},
	{"prod", mpi.Prod, integers | reals | complexes, false, products, multiply},
	{"min", mpi.Min, integers | reals, false, selections, least},
	{"max", mpi.Max, integers | reals, false, selections, greatest},
	{"minloc", mpi.MinLoc, 0, true, selections, least},
	{"maxloc", mpi.MaxLoc, 0, true, selections, greatest},
	{"land", mpi.Land, cIntegers | logicals, false, truths, onTruths(and)},
	{"lor", mpi.Lor, cIntegers | logicals, false, truths, onTruths(or)},
	{"lxor", mpi.Lxor, cIntegers | logicals, false, truths, onTruths(xor)},
	{"band", mpi.Band, integers | bytes, false, masks, onBits(and)},
	{"bor", mpi.Bor, integers | bytes, false, masks, onBits(or)},
	{"bxor", mpi.Bxor, integers | bytes, false, masks, onBits(xor)},
	{"minpositive", nil, 0, false, selections, leastPositive},
	{"complexproduct", nil, 0, false, products, multiply},
	{"argmin", nil, 0, true, selections, least},
	{"affine", nil, 0, false, maps, compose},
}

// Ops names the operators of MPI's calls.
func Ops() []string {
	names := make([]string, len(operators))
	for i, op := range operators {
		names[i] = op.name
	}
	return names
}

func operatorOf(c bench.Case) *operator {
	name := c.Get("op")
	return operators[slices.IndexFunc(operators, func(op *operator) bool { return op.name == name })]
}

func (op *operator) takes(t *basic) bool {
	if op.predefined == nil {
		return slices.Contains(array.TypesOf(op.name), t.name)
	}
	return op.groups&t.group != 0 || op.indexed && t.pair != nil
}

func (op *operator) typeNames() (names []string) {
	for _, t := range basics {
		if op.takes(t) {
			names = append(names, t.name)
		}
	}
	return names
}

func add(e *element, x, y operand) operand {
	for p, part := range e.parts {
		if part.kind == floating {
			x[p].real = x[p].real.Add(y[p].real)
		} else {
			x[p] = part.wrap(x[p].bits + y[p].bits)
		}
	}
	return x
}

func multiply(e *element, x, y operand) operand {
	if e.parts[0].kind != floating {
		return operand{e.parts[0].wrap(x[0].bits * y[0].bits)}
	}
	a, b, c, d := x[0].real, x[1].real, y[0].real, y[1].real
	if product := a.Hi * c.Hi; math.IsNaN(product) || math.IsInf(product, 0) { // only real factors give these
		return operand{float(product)}
	}
	return operand{{real: a.Mul(c).Add(b.Mul(d).Scale(-1))}, {real: a.Mul(d).Add(b.Mul(c))}}
}

// choose returns y if it is the better or, of two that are as good, has the lower index.
func choose(e *element, x, y operand, better, worse bool) operand {
	if better || !worse && len(e.parts) == 2 && e.parts[1].less(y[1], x[1]) {
		return y
	}
	return x
}

func least(e *element, x, y operand) operand {
	return choose(e, x, y, e.parts[0].less(y[0], x[0]), e.parts[0].less(x[0], y[0]))
}

func greatest(e *element, x, y operand) operand {
	return choose(e, x, y, e.parts[0].less(x[0], y[0]), e.parts[0].less(y[0], x[0]))
}

var (
	minPositive = reference.MinPositive[float64]().Combine
	composition = reference.Compose[uint64]().Combine
)

func leastPositive(_ *element, x, y operand) operand {
	return operand{float(minPositive(x[0].real.Hi, y[0].real.Hi))}
}

func compose(e *element, x, y operand) operand {
	both := composition(reference.Affine[uint64]{A: x[0].bits, B: x[1].bits}, reference.Affine[uint64]{A: y[0].bits, B: y[1].bits})
	return operand{e.parts[0].wrap(both.A), e.parts[1].wrap(both.B)}
}

func and(a, b uint64) uint64 { return a & b }
func or(a, b uint64) uint64  { return a | b }
func xor(a, b uint64) uint64 { return a ^ b }

func onBits(f func(a, b uint64) uint64) func(*element, operand, operand) operand {
	return func(_ *element, x, y operand) operand { return operand{{bits: f(x[0].bits, y[0].bits)}} }
}

func onTruths(f func(a, b uint64) uint64) func(*element, operand, operand) operand {
	return onBits(func(a, b uint64) uint64 { return f(min(a, 1), min(b, 1)) })
}

// gamma is γ(k) = k·u / (1 − k·u), which bounds the relative error of k roundings.
// It and the bounds in tolerance are from Higham, Accuracy and Stability of
// Numerical Algorithms, sections 3.1, 3.6 and 4.2. They hold for any order.
func gamma(k int, format number) float64 {
	// The oracle's own error is below 2⁻⁶ u.
	ku := float64(k) * math.Ldexp(1+0x1p-6, -format.digits())
	return ku / (1 - ku)
}

// tolerance returns the relative error that rounding may leave in each part of
// the result of k operands. For a sum it is relative to the sum of that part's
// magnitudes, and for a product to the result's modulus.
func (op *operator) tolerance(e *element, k int) float64 {
	switch format := e.parts[0]; {
	case format.kind != floating || op.family != sums && op.family != products:
		return 0
	case op.family == products && len(e.parts) == 2:
		return math.Sqrt2 * gamma(2*(k-1), format)
	default:
		return gamma(k-1, format)
	}
}
