package array

import (
	"errors"
	"fmt"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/laws"
)

func (o *oracle[E]) CheckLaws(x Operands, combine Elementwise, identity []byte) error {
	const terms = 3 // in the longest expression of a law
	v := verifier[E]{oracle: o, Operands: x}
	in, inout := make([]E, 1), make([]E, 1)
	err := laws.Check(laws.Operator[E]{
		Combine: func(first, second E) E {
			in[0] = first
			inout[0] = second
			combine(cast.Bytes(in), cast.Bytes(inout))
			return inout[0]
		},
		Commutative: o.op.Commutative,
		Identity:    func() E { return cast.Slice[E](identity)[0] },
		Equal:       func(a, b E) bool { return v.agree(a, b, terms) },
	}, cast.Slice[E](x.In)...)
	if c, broken := errors.AsType[*laws.Counterexample[E]](err); broken {
		return bench.Wrongf(fmt.Sprint("the law of ", c.Law), "%v", c)
	}
	return err
}
