package reduce

import (
	"cmp"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/suites/internal/array"
)

// Fold returns the adapter, for cli.Main, of a fold with the operator that cases
// call op. E is a number, or for argmin and affine an algos.Indexed or an
// algos.AffineMap. The fold of no elements is the operator's identity.
//
// It panics if the operator does not take elements of type E.
func Fold[E any](implementation *bench.Implementation, op string, fold func(in []E) E) bench.Adapter {
	typ := array.OperatorFor[E](op).Type
	return bench.Adapter{
		Suite: Suite.Name,
		Impl:  implementation,
		Cases: array.Narrowed(foldPresets, "op="+op+"/type="+typ),
		Supports: func(c bench.Case) error {
			if err := onlyFolds(c); err != nil {
				return err
			}
			p := parseFold(c)
			return cmp.Or(array.CheckChoice("op", p.OpName, op), array.CheckChoice("type", p.Op.Type, typ))
		},
		Prepare: func(env *bench.Env, c bench.Case) (*bench.Trial, error) {
			f := newFold(env, c)
			out, in := cast.Slice[E](f.out), cast.Slice[E](f.in)
			return f.trial(bench.Loop(func(int) { out[0] = fold(in) })), nil
		},
	}
}
