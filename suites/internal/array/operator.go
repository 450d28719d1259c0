package array

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/reference"
)

// Ops names the operators.
var Ops = []string{"sum", "min", "max", "minpositive", "complexproduct", "argmin", "affine"}

// EveryOperator is the part of a sweep that names each operator on a type or two.
const EveryOperator = "op=sum,min,max,minpositive,complexproduct,argmin,affine/type=u32,f64,c128"

// An Operator is one operator on one type. It hides the type of its elements, so
// that adapters deal in bytes and need no table of their own.
type Operator struct {
	Name, Type string
	Size       int // of an element, in bytes
	// Ref and Go are the kernels of packages reference and algos.
	Ref, Go Kernels

	dists []string
	Oracle
}

// An Oracle makes operands and judges results.
type Oracle interface {
	// Alloc returns a buffer of n elements, as [bench.Alloc] does.
	Alloc(env *bench.Env, name string, n int) []byte
	// Written returns the output of a call that writes every element of out.
	Written(out []byte) bench.Output
	// Fill sets dst to the input's operands from index lo on.
	Fill(dst []byte, in Input, lo int)
	// Judge reads the operands, and returns the judge of their scans and their fold.
	Judge(group bench.Group, x Operands) Judge
	// Laws holds one form of the operator to its laws, on all triples of the operands.
	Laws(x Operands, combine Elementwise, identity []byte) error
}

// OperatorOf returns the operator that a case's op and type name, or nil.
func OperatorOf(c bench.Case) *Operator {
	for _, op := range Operators {
		if op.Name == c.Get("op") && op.Type == c.Get("type") {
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

// Operands returns this rank's part of a case's input, frozen unless it is to rove.
func (op *Operator) Operands(env *bench.Env, c bench.Case) Operands {
	lo, hi := Share(env.Group, c.Int("n"))
	x := Operands{In: op.Alloc(env, "in", hi-lo), Lo: lo, Rounded: c.Get("dist") == "uniform"}
	op.Fill(x.In, InputOf(env, c), lo)
	if c.Get("dist") != "roving" {
		bench.Freeze(env, "in", x.In)
	}
	return x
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

// Validate refuses a case whose op, type and dist do not go together.
func Validate(c bench.Case) error {
	if err := Only(c, "op", Ops...); err != nil {
		return err
	}
	op := OperatorOf(c)
	if op == nil {
		return fmt.Errorf("op=%s takes the types %s", c.Get("op"), strings.Join(TypesOf(c.Get("op")), ", "))
	}
	if !slices.Contains(op.dists, c.Get("dist")) {
		return fmt.Errorf("op=%s on %s takes the dists %s", op.Name, op.Type, strings.Join(op.dists, ", "))
	}
	return nil
}

// Companions returns the case on operands that show what random ones hide:
// an element that is lost in the rounding, or that is never the best so far.
func Companions(c bench.Case) []bench.Case {
	if op := OperatorOf(c); op != nil && c.Get("dist") == "uniform" {
		for _, dist := range []string{"exact", "improving"} {
			if slices.Contains(op.dists, dist) {
				return []bench.Case{c.With("dist", dist)}
			}
		}
	}
	return nil
}

// Operators lists every operator on every type that it takes.
var Operators = slices.Concat(
	onReal[int8](), onReal[uint8](), onReal[int16](), onReal[uint16](),
	onWord[int32](), onWord[uint32](), onWord[int64](), onWord[uint64](),
	onFloat[float32](), onFloat[float64](),
	onComplex[complex64, float32]("c64"), onComplex[complex128, float64]("c128"),
)

var selecting = []string{"uniform", "extremes", "improving", "worsening", "ties", "negative", "positive", "roving"}

// define joins an oracle to the operator of package algos, whose element G has
// the layout of E.
func define[E comparable, G any](name, typ string, o *oracle[E], tuned algos.Operator[G], dists ...string) *Operator {
	return &Operator{
		Name: name, Type: typ, Size: Bits[E]() / 8, dists: dists,
		Ref: refKernels[E]{o.op}, Go: goKernels[G]{tuned}, Oracle: o,
	}
}

func selector[T reference.Ordered](name string, op reference.Operator[T], tuned algos.Operator[T], merit func(uint64) T) *Operator {
	operands := func(in Input) func(int) T { return candidates(in, merit) }
	return define(name, TypeName[T](), &oracle[T]{op: op, operands: operands}, tuned, selecting...)
}

func onReal[T reference.Ordered]() []*Operator {
	sum, dists := &oracle[T]{op: reference.Sum[T](), operands: addends[T]}, []string{"uniform", "extremes"}
	if IsFloat[T]() {
		sum.gap, sum.bound, dists = realGap[T], SumBound[T], append(dists, "exact")
	}
	return []*Operator{
		define("sum", TypeName[T](), sum, algos.Sum[T]{}, dists...),
		selector("min", reference.Min[T](), algos.Min[T]{}, lesser[T]),
		selector("max", reference.Max[T](), algos.Max[T]{}, Scale[T]),
	}
}

func onKey[T Key]() []*Operator {
	argmin := &oracle[reference.Indexed[T]]{op: reference.ArgMin[T](), operands: indexed[T]}
	return append(onReal[T](), define("argmin", TypeName[T](), argmin, algos.ArgMin[T]{}, selecting...))
}

func onWord[T int32 | uint32 | int64 | uint64]() []*Operator {
	affine := &oracle[reference.Affine[T]]{op: reference.Compose[T](), operands: maps[T]}
	return append(onKey[T](), define("affine", TypeName[T](), affine, algos.Affine[T]{}, "uniform", "extremes"))
}

func onFloat[T float32 | float64]() []*Operator {
	return append(onKey[T](), selector("minpositive", reference.MinPositive[T](), algos.MinPositive[T]{}, nearerPositive[T]))
}

func onComplex[C complexNumber, T reference.Ordered](typ string) []*Operator {
	sum := &oracle[C]{op: reference.Sum[C](), operands: complexAddends[C, T], gap: complexGap[C], bound: SumBound[T]}
	product := &oracle[C]{op: reference.ComplexProduct[C](), operands: factors[C], gap: complexGap[C], bound: productBound[T]}
	return []*Operator{
		define("sum", typ, sum, algos.Sum[C]{}, "uniform", "exact", "extremes"),
		define("complexproduct", typ, product, algos.ComplexProduct[C]{}, "uniform", "exact"),
	}
}
