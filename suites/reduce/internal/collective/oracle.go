package collective

import (
	"math"
	"math/bits"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/faults"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/suites/internal/element"
)

// An oracle knows every rank's operands, and so the right results.
type oracle struct {
	generator
	userDefined bool
	// maySaturate is set if the library is assumed to have that known fault.
	maySaturate bool
}

// newOracle returns the oracle of one turn of a case. Each turn has other operands.
func newOracle(env *bench.Env, p *params, ranks, turn int) *oracle {
	return &oracle{
		generator: generator{
			format:  formatOf(p.op, p.typ),
			op:      p.op.modelled(env.Assumed),
			example: p.example,
			dist:    p.dist,
			ranks:   ranks,
			period:  periodOf(ranks),
			normal:  p.onNCCL,
			stream:  bench.Stream(env.Stream("operands").At(turn)),
		},
		userDefined: p.isUserDefined(),
		maySaturate: env.Assumed.Has(faults.ModelSaturation),
	}
}

// A share is the result that one rank gets: count elements, from index first, of the
// reduction of the ranks below operands. The rank gets nothing if operands is 0.
type share struct{ first, count, operands int }

// A partial is the reduction of consecutive ranks at one index.
type partial struct {
	value operand
	// magnitude is the sum of the magnitudes of each part, on which the bound of a sum rests.
	magnitude [2]float64
}

// single returns the partial of one rank.
func (o *oracle) single(rank, i int) partial {
	x := partial{value: o.operand(rank, i)}
	for p, number := range o.parts {
		if number.Kind() == element.Unsigned {
			x.magnitude[p] = float64(x.value[p].Bits)
		} else {
			x.magnitude[p] = math.Abs(x.value[p].Real.Hi)
		}
	}
	return x
}

// extend appends the partial of the next ranks to x.
func (o *oracle) extend(x, next *partial) {
	x.value = o.op.combine(o.format, x.value, next.value)
	x.magnitude[0] += next.magnitude[0]
	x.magnitude[1] += next.magnitude[1]
}

// fold returns the reduction of the ranks below k at an index.
func (o *oracle) fold(k, i int) partial {
	if o.example != nil {
		return partial{value: o.example.result(i)}
	}
	x := o.single(0, i)
	for rank := 1; rank < k; rank++ {
		next := o.single(rank, i)
		o.extend(&x, &next)
	}
	return x
}

// alone returns the first period of a share, which this rank works out from the
// operands of all ranks.
func (o *oracle) alone(s share) []partial {
	if s.operands == 0 {
		return nil
	}
	want := make([]partial, min(s.count, o.period))
	for i := range want {
		want[i] = o.fold(s.operands, s.first+i)
	}
	return want
}

// expect returns the first period of this rank's share of a call. All ranks of the
// call's group must call it.
//
// On many ranks, each makes only its own operands, and the partial results pass along
// a tree. Reduce-scatter needs no such help: a share is about n/P elements of P operands.
func (o *oracle) expect(g bench.Group, c call, s share) ([]partial, error) {
	if o.ranks <= bench.FewRanks || c == reduceScatter {
		return o.alone(s), nil
	}
	own := make([]partial, min(s.count, o.period))
	for i := range own {
		own[i] = o.single(g.Rank(), i)
	}
	message, err := o.exchange(g, c, cast.Bytes(own))
	if err != nil || s.operands == 0 {
		return nil, err
	}
	if len(message) != len(cast.Bytes(own)) {
		return nil, bench.ErrDamaged
	}
	return cast.Slice[partial](message), nil
}

// exchange does to the ranks' partials what the call does to their operands.
func (o *oracle) exchange(g bench.Group, c call, own []byte) ([]byte, error) {
	if c != scan && c != exscan {
		return bench.Combine(g, own, o.merge)
	}
	before, _, err := bench.Prefix(g, own, o.merge)
	switch {
	case err != nil || c == exscan:
		return before, err
	case g.Rank() == 0:
		return own, nil
	default:
		return o.merge(before, own)
	}
}

// merge joins the partials of two neighbouring runs of ranks.
func (o *oracle) merge(lower, higher []byte) ([]byte, error) {
	if len(lower) != len(higher) {
		return nil, bench.ErrDamaged
	}
	merged := slices.Clone(cast.Slice[partial](lower))
	next := cast.Slice[partial](higher)
	for i := range merged {
		o.extend(&merged[i], &next[i])
	}
	return cast.Bytes(merged), nil
}

// expectationBytes bounds the memory of [oracle.expect]. Rank 0 of a scan keeps the
// partials of each level of the tree.
func expectationBytes(n, ranks int) float64 {
	copies := 1
	period := periodOf(ranks)
	if ranks > bench.FewRanks {
		copies = 6 + bits.Len(uint(ranks))
	}
	return float64(copies * min(n, period) * cast.Size[partial]())
}
