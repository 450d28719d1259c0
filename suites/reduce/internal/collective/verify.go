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

// slack returns the error that each part of the result at an index may have.
func (o *oracle) slack(want *partial, i int, tolerance float64) [2]float64 {
	switch {
	case tolerance == 0 || o.example != nil:
		return [2]float64{}
	case o.op.family == products:
		modulus := math.Hypot(want.value[0].Real.Hi, want.value[1].Real.Hi)
		return [2]float64{tolerance * modulus, tolerance * modulus}
	case o.op.averages: // Each operand's product with 1/k may also underflow.
		underflow := math.Ldexp(float64(o.ranks), o.parts[0].SubnormalExponent())
		return [2]float64{tolerance*want.magnitude[0] + underflow}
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

// judge compares the start of v with a share of the result, whose first period is want.
func (o *oracle) judge(v *vector, s share, want []partial) error {
	tallies := make([]tally, periods(s.count, o.period))
	tallies[0] = o.compare(v, 0, len(want), s, want)
	forLaterPeriods(s.count, o.period, func(k, lo, hi int) {
		if tallies[0].wrong > 0 || !v.repeatsStart(lo, hi) {
			tallies[k] = o.compare(v, lo, hi, s, want)
		}
	})
	var total tally
	for _, t := range tallies {
		total.add(t)
	}
	return o.verdict(total, s)
}

// compare judges one period of v: its elements from lo up to hi.
func (o *oracle) compare(v *vector, lo, hi int, s share, want []partial) (t tally) {
	tolerance := o.op.tolerance(o.format, s.operands)
	for i := lo; i < hi; i++ {
		got := v.get(i)
		right := &want[i-lo]
		if o.op.averages {
			right = o.mean(right)
		}
		slack := o.slack(right, s.first+i, tolerance)
		if o.agrees(got, right.value, slack) {
			continue
		}
		if saturated := o.saturated(got, right); !saturated || !o.maySaturate {
			t.add(tally{1, mismatch{s.first + i, got, right.value, slack, saturated}})
		}
	}
	return t
}

// mean divides the sum of all ranks by their number. A quotient of integers is rounded towards 0.
func (o *oracle) mean(sum *partial) *partial {
	ranks := float64(o.ranks)
	if o.isFloating() {
		return &partial{value: realOperand(sum.value[0].Real.Hi / ranks), magnitude: [2]float64{sum.magnitude[0] / ranks}}
	}
	return &partial{value: operand{{Bits: uint64(int64(sum.value[0].Bits) / int64(o.ranks))}}}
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

// verifyIdentical checks that the ranks have the same results, which MPI_Allreduce must give
// even where it rounds.
func (o *oracle) verifyIdentical(group bench.Group, results []*vector) error {
	var hash uint64
	for _, v := range results {
		hashes := make([]uint64, periods(v.n, o.period))
		hashes[0] = v.hash(0, min(v.n, o.period))
		forLaterPeriods(v.n, o.period, func(k, lo, hi int) {
			if hi-lo == o.period && v.repeatsStart(lo, hi) {
				hashes[k] = hashes[0]
			} else {
				hashes[k] = v.hash(lo, hi)
			}
		})
		for _, h := range hashes {
			hash = bench.Mix(hash ^ h)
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

// hash returns a hash of the floating-point values of the elements from lo up to hi.
func (v *vector) hash(lo, hi int) (hash uint64) {
	for i := lo; i < hi; i++ {
		for _, part := range v.get(i) {
			if math.IsNaN(part.Real.Hi) { // The sign and the payload of a NaN are open.
				part = element.Float(math.NaN())
			}
			// Adding 0 turns −0 into +0.
			hash = bench.Mix(hash ^ math.Float64bits(part.Real.Hi+0))
			hash = bench.Mix(hash ^ math.Float64bits(part.Real.Lo+0))
		}
	}
	return hash
}
