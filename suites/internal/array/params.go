package array

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
)

// A Distribution is a value of the axis dist of a scan or a fold.
type Distribution string

// The distributions. Those from DistImproving on are for an operator that selects one operand.
const (
	DistUniform      Distribution = "uniform"   // random
	DistExact        Distribution = "exact"     // no order of operations rounds
	DistExtremes     Distribution = "extremes"  // the ends of the type's range
	DistImproving    Distribution = "improving" // each operand beats the one before
	DistWorsening    Distribution = "worsening" // no operand beats the one before
	DistTies         Distribution = "ties"      // five distinct values
	DistNegative     Distribution = "negative"  // the lower half of the range
	DistPositive     Distribution = "positive"  // the upper half of the range
	DistMovingWinner Distribution = "roving"    // one operand beats all others, and a fold moves it between calls
)

// Dist is the axis that chooses the operands of a scan or a fold.
var Dist = bench.Option("dist",
	"the operands: random; with an exact answer; with extreme values; and for an operator that selects, "+
		"each better or worse than the last, few distinct, of one sign, or with one winner, which a fold moves between calls",
	DistUniform, DistExact, DistExtremes, DistImproving, DistWorsening, DistTies, DistNegative, DistPositive, DistMovingWinner)

// Params are the axes that scans and folds have in common.
type Params struct {
	// Op is nil if no operator has that name and type, which [Params.Validate] refuses.
	Op     *Operator
	OpName string
	Dist   Distribution
	N      int // elements over all ranks
}

// Parse reads the axes op, type, dist and n.
func Parse(c bench.Case) Params {
	return Params{Op: OperatorOf(c), OpName: c.Get("op"), Dist: Distribution(c.Get("dist")), N: c.Int("n")}
}

// OperatorOf returns the operator that a case's op and type name, or nil.
func OperatorOf(c bench.Case) *Operator { return FindOperator(c.Get("op"), c.Get("type")) }

// Validate refuses an operator, a type and a distribution that do not go together.
func (p Params) Validate() error {
	if err := CheckChoice("op", p.OpName, Ops...); err != nil {
		return err
	}
	if p.Op == nil {
		return fmt.Errorf("op=%s takes the types %s", p.OpName, strings.Join(TypesOf(p.OpName), ", "))
	}
	if !slices.Contains(p.Op.dists, p.Dist) {
		return fmt.Errorf("op=%s on %s takes the dists %s", p.OpName, p.Op.Type, strings.Join(bench.Names(p.Op.dists...), ", "))
	}
	return nil
}

// Companions returns, for a case on random operands, the same case on operands that
// show what random ones hide: an element that is lost in the rounding, or one that
// is skipped but would not have won.
func (p Params) Companions(c bench.Case) []bench.Case {
	if p.Op == nil || p.Dist != DistUniform {
		return nil
	}
	for _, dist := range []Distribution{DistExact, DistImproving} {
		if slices.Contains(p.Op.dists, dist) {
			return []bench.Case{c.With("dist", string(dist))}
		}
	}
	return nil
}

// Input describes the operands of the case.
func (p Params) Input(env *bench.Env) Input { return Input{env.Stream("operands"), p.Dist, p.N} }

// Operands returns this rank's part of the input. It is frozen, unless a winner is to move in it.
func (p Params) Operands(env *bench.Env) Operands {
	lo, hi := Share(env.Group, p.N)
	x := Operands{In: p.Op.Alloc(env, "in", hi-lo), Lo: lo, Rounded: p.Dist == DistUniform}
	p.Op.Fill(x.In, p.Input(env), lo)
	if p.Dist != DistMovingWinner {
		bench.Freeze(env, "in", x.In)
	}
	return x
}
