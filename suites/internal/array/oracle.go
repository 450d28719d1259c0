package array

import (
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/reference"
)

// An Oracle makes the operands of an operator, and verifies its results.
type Oracle interface {
	// Alloc returns a buffer of n elements, as [bench.Alloc] does.
	Alloc(env *bench.Env, name string, n int) []byte
	// Written returns the output of a call that writes every element of out.
	Written(out []byte) bench.Output
	// Fill sets dst to the input's operands from index lo on.
	Fill(dst []byte, in Input, lo int)
	// NewVerifier reads the operands, and returns the verifier of their scans and their fold.
	NewVerifier(group bench.Group, x Operands) Verifier
	// CheckLaws tries the laws of one form of the operator on all triples of the operands.
	CheckLaws(x Operands, combine Elementwise, identity []byte) error
}

// An oracle is the [Oracle] for elements of type E.
type oracle[E comparable] struct {
	op       reference.Operator[E]
	operands func(Input) func(i int) E
	// uniform, unless nil, makes the operands of dist=uniform faster than operands does.
	uniform  func(dst []E, lo int, s bench.Stream)
	rounding *rounding[E] // nil for an operator that is always exact
}

func (o *oracle[E]) Alloc(env *bench.Env, name string, n int) []byte {
	return cast.Bytes(bench.Alloc[E](env, name, n))
}

func (o *oracle[E]) Written(out []byte) bench.Output { return bench.Written(cast.Slice[E](out)) }

func (o *oracle[E]) Fill(dst []byte, in Input, lo int) {
	if o.uniform != nil && in.Dist == DistUniform {
		o.uniform(cast.Slice[E](dst), lo, in.Stream)
		return
	}
	Generate(cast.Slice[E](dst), lo, o.operands(in))
}
