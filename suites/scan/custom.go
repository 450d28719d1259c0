package scan

import (
	"cmp"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/suites/internal/array"
)

// Inclusive returns the adapter, for cli.Main, of an inclusive scan with the
// operator that cases call op. E is a number, or for argmin and affine an
// algos.Indexed or an algos.AffineMap. out is never in.
//
// It panics if the operator does not take elements of type E.
func Inclusive[E any](implementation *bench.Implementation, op string, scan func(out, in []E)) bench.Adapter {
	return custom[E](implementation, op, inclusive, func(out []byte, x array.Operands) func() {
		return func() { scan(cast.Slice[E](out), cast.Slice[E](x.In)) }
	})
}

// Exclusive is [Inclusive] for out[i] = first ⊕ in[0] ⊕ … ⊕ in[i−1].
func Exclusive[E any](implementation *bench.Implementation, op string, scan func(out, in []E, first E)) bench.Adapter {
	return custom[E](implementation, op, exclusive, func(out []byte, x array.Operands) func() {
		return func() { scan(cast.Slice[E](out), cast.Slice[E](x.In), cast.Slice[E](x.First)[0]) }
	})
}

// Segmented is [Inclusive] for a scan that starts afresh wherever heads is 1.
func Segmented[E any](implementation *bench.Implementation, op string, scan func(out, in []E, heads []uint8)) bench.Adapter {
	return custom[E](implementation, op, segmented, func(out []byte, x array.Operands) func() {
		return func() { scan(cast.Slice[E](out), cast.Slice[E](x.In), x.Heads) }
	})
}

func custom[E any](implementation *bench.Implementation, op string, k kind, bind binder) bench.Adapter {
	typ := array.OperatorFor[E](op).Type
	return bench.Adapter{
		Suite: Suite.Name,
		Impl:  implementation,
		Cases: array.Narrowed(presets, "op="+op+"/type="+typ+"/kind="+string(k)),
		Supports: func(c bench.Case) error {
			p := parse(c)
			return cmp.Or(
				array.CheckChoice("op", p.OpName, op),
				array.CheckChoice("type", p.Op.Type, typ),
				array.CheckChoice("kind", p.kind, k),
				array.CheckChoice("place", p.place, outOfPlace))
		},
		Prepare: func(env *bench.Env, c bench.Case) (*bench.Trial, error) {
			return newProblem(env, c).goTrial(bind), nil
		},
	}
}
