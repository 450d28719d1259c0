package sort

import (
	"cmp"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/element"
)

// Keys returns the adapter, for cli.Main, of a function that sorts keys in
// ascending order. It is given no NaNs.
func Keys[K array.Key](implementation *bench.Implementation, sort func(keys []K)) bench.Adapter {
	return custom(implementation, opKeys, sort, nil)
}

// Pairs is [Keys] for a stable sort that moves each value with its key.
func Pairs[K array.Key](implementation *bench.Implementation, sort func(keys []K, values []uint32)) bench.Adapter {
	return custom(implementation, opPairs, nil, sort)
}

func custom[K array.Key](implementation *bench.Implementation, op operation, sortKeys func([]K), sortPairs func([]K, []uint32)) bench.Adapter {
	typ := element.Of[K]().String()
	return bench.Adapter{
		Suite: Suite.Name,
		Impl:  implementation,
		Cases: array.Narrowed(presets, "type="+typ+"/op="+string(op)),
		Supports: func(c bench.Case) error {
			p := parse(c)
			return cmp.Or(array.CheckChoice("type", p.typ.String(), typ), array.CheckChoice("op", p.op, op), p.refuseNaNs())
		},
		Prepare: func(env *bench.Env, c bench.Case) (*bench.Trial, error) {
			return newProblem[K](env, c).goTrial(sortKeys, sortPairs), nil
		},
	}
}
