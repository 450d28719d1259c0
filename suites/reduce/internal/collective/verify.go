package collective

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/element"
)

// An oracle knows every rank's operands, and so the right results.
type oracle struct {
	generator
	userDefined bool
}

// newOracle returns the oracle of one turn of a case. Each turn has other operands.
func newOracle(env *bench.Env, p *params, ranks, turn int) *oracle {
	return &oracle{
		generator: generator{
			format:  formatOf(p.op, p.typ),
			op:      p.op,
			example: p.example,
			dist:    p.dist,
			ranks:   ranks,
			stream:  bench.Stream(env.Stream("operands").At(turn)),
		},
		userDefined: p.isUserDefined(),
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

// slack returns the error that each part of the result at an index may have.
func (o *oracle) slack(want *partial, i int, tolerance float64) [2]float64 {
	switch {
	case tolerance == 0 || o.example != nil:
		return [2]float64{}
	case o.op.family == products:
		modulus := math.Hypot(want.value[0].Real.Hi, want.value[1].Real.Hi)
		return [2]float64{tolerance * modulus, tolerance * modulus}
	case o.classAt(i) == exact:
		return [2]float64{}
	default:
		return [2]float64{tolerance * want.magnitude[0], tolerance * want.magnitude[1]}
	}
}

func (o *oracle) agrees(got, want operand, slack [2]float64) bool {
	if o.op.family == truths { // The standard does not say which value is true.
		return (got[0].Bits == 0) == (want[0].Bits == 0)
	}
	for p := range o.parts {
		if got[p] == want[p] || (math.IsNaN(got[p].Real.Hi) && math.IsNaN(want[p].Real.Hi)) {
			continue
		}
		distance := math.Abs(got[p].Real.Add(want[p].Real.Scale(-1)).Hi)
		isClose := distance <= slack[p] && !math.IsInf(distance, 0) // A NaN is not.
		if got[p].Bits != want[p].Bits || !isClose {
			return false
		}
	}
	return true
}

// saturated reports whether MPI's own sum of narrow unsigned numbers has stuck at the
// greatest value, where it should have wrapped around.
func (o *oracle) saturated(got operand, want *partial) bool {
	number := o.parts[0]
	if o.userDefined || o.op.family != sums || (number != element.Uint8 && number != element.Uint16) {
		return false
	}
	greatest := number.Wrap(math.MaxUint64)
	return got[0] == greatest && want.magnitude[0] > float64(greatest.Bits)
}

// A mismatch is one wrong element.
type mismatch struct {
	index     int
	got, want operand
	slack     [2]float64
	// disputed marks a saturated sum, which Open MPI's maintainers do not hold to be wrong.
	disputed bool
}

// A tally counts wrong elements, and keeps the one to report.
type tally struct {
	wrong int
	shown mismatch
}

// add counts more wrong elements. The first fault that nobody disputes is the one
// shown, or else the first fault.
func (t *tally) add(later tally) {
	if later.wrong > 0 && (t.wrong == 0 || (t.shown.disputed && !later.shown.disputed)) {
		t.shown = later.shown
	}
	t.wrong += later.wrong
}

// judge compares the start of v with a share of the result.
func (o *oracle) judge(v *vector, s share) error {
	tolerance := o.op.tolerance(o.format, s.operands)
	var t tally
	for i := range s.count {
		got := v.get(i)
		want := o.fold(s.operands, s.first+i)
		slack := o.slack(&want, s.first+i, tolerance)
		if !o.agrees(got, want.value, slack) {
			t.add(tally{1, mismatch{s.first + i, got, want.value, slack, o.saturated(got, &want)}})
		}
	}
	return o.verdict(t, s)
}

// verdict returns the error for the wrong elements of a share, or nil if there are none.
func (o *oracle) verdict(t tally, s share) error {
	if t.wrong == 0 {
		return nil
	}
	detail := fmt.Sprintf("%s (%d of %d elements differ)", o.explain(t.shown, s.operands), t.wrong, s.count)
	switch {
	case t.shown.disputed:
		return bench.Wrongf("unsigned sums wrap around", "%s\ndisputed: Open MPI's maintainers hold overflow to be outside the standard", detail)
	case o.userDefined:
		return bench.Wrongf("results of a user operator", "%s", detail)
	default:
		return bench.Wrongf(o.op.family.property, "%s", detail)
	}
}

// explain spells a wrong element, with the first of its k operands.
func (o *oracle) explain(m mismatch, k int) string {
	const maxShown = 5
	text := fmt.Sprintf("result[%d] = %s, want %s", m.index, o.spell(m.got), o.spell(m.want))
	if slack := max(m.slack[0], m.slack[1]); slack > 0 {
		text += fmt.Sprintf(" ± %.2g", slack)
	}
	var operands []string
	for rank := range min(k, maxShown) {
		operands = append(operands, o.spell(o.operand(rank, m.index)))
	}
	if k > maxShown {
		operands = append(operands, "…")
	}
	return fmt.Sprintf("%s: the %s of %s", text, o.op.name, strings.Join(operands, ", "))
}

// verifyIdentical holds the ranks to one result, which MPI_Allreduce must give even
// where it rounds.
func verifyIdentical(group bench.Group, v *vector) error {
	var hash uint64
	for i := range v.n {
		for _, part := range v.get(i) {
			if math.IsNaN(part.Real.Hi) { // The sign and the payload of a NaN are open.
				part = element.Float(math.NaN())
			}
			// Adding 0 turns −0 into +0.
			hash = bench.Mix(hash ^ math.Float64bits(part.Real.Hi+0))
			hash = bench.Mix(hash ^ math.Float64bits(part.Real.Lo+0))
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
