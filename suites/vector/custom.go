package vector

import (
	"cmp"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/element"
)

// Operation returns the adapter, for cli.Main, of a function that does the
// operation that cases call op. It panics if there is no such operation.
func Operation[T array.Key](implementation *bench.Implementation, op string, do func(x Operands[T])) bench.Adapter {
	if _, err := bench.Choice("op", "", algorithms...).Canonical(op); err != nil {
		panic(err)
	}
	typ := element.Of[T]().String()
	return bench.Adapter{
		Suite: Suite.Name,
		Impl:  implementation,
		Cases: array.Narrowed(presets, "op="+op+"/type="+typ),
		Supports: func(c bench.Case) error {
			p := parse(c)
			return cmp.Or(array.CheckChoice("op", p.op, operation(op)), array.CheckChoice("type", p.typ.String(), typ))
		},
		Prepare: inGo(func(_ operation, _ int, x Operands[T]) func() { return func() { do(x) } }),
	}
}
