package array

import (
	"errors"
	"fmt"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/laws"
)

func (o *oracle[E]) Laws(x Operands, combine Elementwise, identity []byte) error {
	j, pair := judge[E]{oracle: o, Operands: x}, make([]E, 2)
	err := laws.Check(laws.Operator[E]{
		Combine: func(first, second E) E {
			pair[0], pair[1] = first, second
			combine(cast.Bytes(pair[:1]), cast.Bytes(pair[1:]))
			return pair[1]
		},
		Commutative: o.op.Commutative,
		Identity:    func() E { return cast.Slice[E](identity)[0] },
		Equal:       func(a, b E) bool { return j.agree(a, b, 3) },
	}, cast.Slice[E](x.In)...)
	if c, broken := errors.AsType[*laws.Counterexample[E]](err); broken {
		return bench.Wrongf(fmt.Sprint("the law of ", c.Law), "%v", c)
	}
	return err
}
