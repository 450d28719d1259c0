package collective

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
)

// An oracle knows every rank's operands.
type oracle struct {
	draw
	stream   bench.Stream
	extremes bool
	// operandOf and resultOf are set for an example.
	operandOf func(rank, i int) operand
	resultOf  func(i int) operand
}

// newOracle returns the oracle of one turn. Each has other operands.
func newOracle(env *bench.Env, c bench.Case, ranks, turn int) *oracle {
	example := examples[c.Get("example")]
	return &oracle{
		draw:   draw{element: elementOf(c), op: operatorOf(c), ranks: ranks, positive: c.Get("dist") == "positive"},
		stream: bench.Stream(env.Stream("operands").At(turn)), extremes: c.Get("dist") == "extremes",
		operandOf: example.operand, resultOf: example.result,
	}
}

func (o *oracle) operand(rank, i int) operand {
	if o.operandOf != nil {
		return o.operandOf(rank, i)
	}
	o.seek(i)
	o.rank, o.own = rank, bench.Stream(o.shared).At(rank+1)
	return o.op.draw(&o.draw)
}

// seek sets what all ranks share at an index.
func (o *oracle) seek(i int) {
	if o.shared = o.stream.At(i); o.extremes {
		o.class = class(o.shared) % classes
	}
}

// load sets a vector to a rank's operands.
func (o *oracle) load(v *vector, rank int) {
	for i := range v.n {
		v.set(i, o.operand(rank, i))
	}
}

// result returns the reduction of ranks 0 to k-1 at an index, and the error that
// each part may have, given the operator's tolerance.
func (o *oracle) result(k, i int, tolerance float64) (want operand, slack [2]float64) {
	if o.resultOf != nil {
		return o.resultOf(i), slack
	}
	for rank := range k {
		x := o.operand(rank, i)
		slack[0], slack[1] = slack[0]+math.Abs(x[0].real.Hi), slack[1]+math.Abs(x[1].real.Hi)
		if rank > 0 {
			x = o.op.combine(o.element, want, x)
		}
		want = x
	}
	switch {
	case tolerance == 0 || o.op.family == sums && o.class == exact:
		return want, [2]float64{}
	case o.op.family == products:
		modulus := math.Hypot(want[0].real.Hi, want[1].real.Hi)
		return want, [2]float64{tolerance * modulus, tolerance * modulus}
	default:
		return want, [2]float64{tolerance * slack[0], tolerance * slack[1]}
	}
}

func (o *oracle) agrees(got, want operand, slack [2]float64) bool {
	if o.op.family == truths { // the standard does not say which value is true
		return (got[0].bits == 0) == (want[0].bits == 0)
	}
	for p := range o.parts {
		if got[p] == want[p] || math.IsNaN(got[p].real.Hi) && math.IsNaN(want[p].real.Hi) {
			continue
		}
		gap := math.Abs(got[p].real.Add(want[p].real.Scale(-1)).Hi)
		if got[p].bits != want[p].bits || !(gap <= slack[p]) || math.IsInf(gap, 0) {
			return false
		}
	}
	return true
}

// saturates reports whether a narrow unsigned sum has stuck at the greatest
// value, where it should have wrapped around.
func (o *oracle) saturates(got operand, k, i int) bool {
	if format := o.parts[0]; o.op.family != sums || format != u8 && format != u16 || got[0] != format.wrap(math.MaxUint64) {
		return false
	}
	sum := 0.0
	for rank := range k {
		sum += float64(o.operand(rank, i)[0].bits)
	}
	return sum >= math.Ldexp(1, 8*o.parts[0].width)
}

// judge compares the first count elements of v with the reductions of ranks 0 to
// k-1 from index first on.
func (o *oracle) judge(v *vector, first, count, k int, userDefined bool) error {
	tolerance := o.op.tolerance(o.element, k)
	shown, disputed, wrong := -1, false, 0
	for i := range count {
		if want, slack := o.result(k, first+i, tolerance); !o.agrees(v.get(i), want, slack) {
			// A fault that nobody disputes goes before one that some do.
			if wrong++; shown < 0 || disputed {
				if d := !userDefined && o.saturates(v.get(i), k, first+i); shown < 0 || !d {
					shown, disputed = i, d
				}
			}
		}
	}
	if wrong == 0 {
		return nil
	}
	detail := fmt.Sprintf("%s (%d of %d elements differ)", o.explain(v.get(shown), k, first+shown, tolerance), wrong, count)
	switch {
	case disputed:
		return bench.Wrongf("unsigned sums wrap around", "%s\ndisputed: Open MPI's maintainers hold overflow to be outside the standard", detail)
	case userDefined:
		return bench.Wrongf("results of a user operator", "%s", detail)
	default:
		return bench.Wrongf(o.op.property, "%s", detail)
	}
}

func (o *oracle) explain(got operand, k, i int, tolerance float64) string {
	const mostShown = 5
	want, slack := o.result(k, i, tolerance)
	text := fmt.Sprintf("result[%d] = %s, want %s", i, o.format(got), o.format(want))
	if most := max(slack[0], slack[1]); most > 0 {
		text += fmt.Sprintf(" ± %.2g", most)
	}
	var operands []string
	for rank := range min(k, mostShown) {
		operands = append(operands, o.format(o.operand(rank, i)))
	}
	if k > mostShown {
		operands = append(operands, "…")
	}
	return fmt.Sprintf("%s: the %s of %s", text, o.op.name, strings.Join(operands, ", "))
}

// identical holds the ranks to one result, as MPI_Allreduce must even where it rounds.
func identical(group bench.Group, v *vector) error {
	var hash uint64
	for i := range v.n {
		for _, part := range v.get(i) {
			if math.IsNaN(part.real.Hi) { // its sign and payload are open
				part = float(math.NaN())
			}
			hash = bench.Mix(bench.Mix(hash^math.Float64bits(part.real.Hi+0)) ^ math.Float64bits(part.real.Lo+0))
		}
	}
	mine := binary.LittleEndian.AppendUint64(nil, hash)
	first, err := bench.Broadcast(group, mine)
	if err != nil {
		return err
	}
	if !slices.Equal(mine, first) {
		return bench.Wrongf("one result on all ranks", "rank %d has a result that is rounded otherwise than rank 0's", group.Rank())
	}
	return nil
}
