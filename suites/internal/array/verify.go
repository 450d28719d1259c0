package array

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cast"
)

// A Verifier verifies results on one input. Every rank of its group must make the
// same calls, and each is told of its own faults only.
type Verifier interface {
	// Scan verifies this rank's part of the scan that [Kernels] describes.
	Scan(out []byte) error
	// Fold verifies the fold of the whole input.
	Fold(out []byte) error
}

// A partialFold is the fold of consecutive operands, back to the last head among them.
type partialFold[E any] struct {
	value   E
	terms   int // the operands that went into the value
	hasHead bool
}

type verifier[E comparable] struct {
	*oracle[E]
	Operands
	group  bench.Group
	in     []E              // Operands.In, as elements
	pieces []partialFold[E] // one for each of the [Pieces] of in
}

func (o *oracle[E]) NewVerifier(group bench.Group, x Operands) Verifier {
	v := &verifier[E]{oracle: o, Operands: x, group: group, in: cast.Slice[E](x.In)}
	v.pieces = Pieces(len(v.in), func(_, lo, hi int) partialFold[E] { return v.foldRange(lo, hi) })
	return v
}

func (v *verifier[E]) foldRange(lo, hi int) partialFold[E] {
	head := -1
	if v.Heads != nil {
		head = bytes.LastIndexByte(v.Heads[lo:hi], 1)
	}
	tail := v.in[lo+max(head, 0) : hi]
	return partialFold[E]{value: v.op.Fold(v.op.Identity, tail), terms: len(tail), hasHead: head >= 0}
}

// join returns the partial fold of two neighbouring ranges.
func (v *verifier[E]) join(first, second partialFold[E]) partialFold[E] {
	if second.hasHead {
		return second
	}
	first.value = v.op.Combine(first.value, second.value)
	first.terms += second.terms
	return first
}

// joinAll returns the partial fold of any number of consecutive ranges.
func (v *verifier[E]) joinAll(ranges []partialFold[E]) partialFold[E] {
	all := partialFold[E]{value: v.op.Identity}
	for _, next := range ranges {
		all = v.join(all, next)
	}
	return all
}

// overRanks returns the partial fold of the lower ranks' operands, and that of all operands.
func (v *verifier[E]) overRanks() (before, total partialFold[E], err error) {
	before, total, err = bench.Scan(v.group, v.joinAll(v.pieces), v.join)
	if v.group.Rank() == 0 {
		before = v.joinAll(nil)
	}
	return before, total, err
}

// tolerance returns the distance that is allowed in a result of so many operands.
func (v *verifier[E]) tolerance(terms int) float64 {
	if v.rounding == nil || !v.Rounded {
		return 0
	}
	return v.rounding.bound(terms) * v.rounding.roundoff
}

func (v *verifier[E]) agree(got, want E, terms int) bool {
	return got == want || v.rounding != nil && v.rounding.distance(got, want) <= v.tolerance(terms)
}

func (v *verifier[E]) describe(got, want E, terms int) string {
	if tolerance := v.tolerance(terms); tolerance > 0 {
		return fmt.Sprintf("%+v, want %+v ± %.2g", got, want, tolerance)
	}
	return fmt.Sprintf("%+v, want %+v", got, want)
}

func (v *verifier[E]) Fold(out []byte) error {
	_, want, err := v.overRanks()
	if err != nil {
		return err
	}
	got := cast.Slice[E](out)[0]
	if !v.agree(got, want.value, want.terms) {
		return bench.Wrongf("fold", "result = %s", v.describe(got, want.value, want.terms))
	}
	return nil
}

func (v *verifier[E]) Scan(out []byte) error {
	carries, err := v.carries()
	if err != nil {
		return err
	}
	mismatches := Pieces(len(v.in), func(piece, lo, hi int) Mismatch {
		return v.compare(cast.Slice[E](out), lo, hi, carries[piece])
	})
	return MismatchError("prefixes", len(v.in), mismatches)
}

// carries returns, for each piece, the partial fold of all that comes before it.
func (v *verifier[E]) carries() ([]partialFold[E], error) {
	carry, _, err := v.overRanks()
	if err != nil {
		return nil, err
	}
	if v.First != nil {
		carry = v.join(partialFold[E]{value: cast.Slice[E](v.First)[0], terms: 1}, carry)
	}
	carries := make([]partialFold[E], len(v.pieces))
	for i, piece := range v.pieces {
		carries[i] = carry
		carry = v.join(carry, piece)
	}
	return carries, nil
}

// scanBlock fills a block with the oracle's prefixes from index lo on, and returns
// the carry for the next block.
func (v *verifier[E]) scanBlock(carry E, block []E, lo int) E {
	in := v.in[lo : lo+len(block)]
	switch {
	case v.First != nil:
		return v.op.ExclusiveScan(carry, block, in)
	case v.Heads != nil:
		return v.op.SegmentedScan(carry, block, in, v.Heads[lo:])
	}
	return v.op.InclusiveScan(carry, block, in)
}

// compare checks out[lo:hi] against the oracle's scan, in blocks that stay in the cache.
func (v *verifier[E]) compare(out []E, lo, hi int, before partialFold[E]) Mismatch {
	const blockLength = 1024
	var m Mismatch
	buffer := make([]E, min(hi-lo, blockLength))
	carry := before.value
	start := lo - before.terms // the index of the first operand in the present prefix
	if v.First != nil {
		start++ // An exclusive prefix lacks its own operand.
	}
	for at := lo; at < hi; at += blockLength {
		block := buffer[:min(blockLength, hi-at)]
		carry = v.scanBlock(carry, block, at)
		if v.rounding == nil && slices.Equal(out[at:at+len(block)], block) {
			continue
		}
		for k, want := range block {
			i := at + k
			if v.Heads != nil && v.Heads[i] != 0 {
				start = i
			}
			terms := i + 1 - start
			if v.agree(out[i], want, terms) {
				continue
			}
			if m.Count == 0 {
				m.Detail = fmt.Sprintf("out[%d] = %s", v.Lo+i, v.describe(out[i], want, terms))
			}
			m.Count++
		}
	}
	return m
}
