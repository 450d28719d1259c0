package array

import (
	"bytes"
	"fmt"
	"iter"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/reference"
)

// A Judge verifies results on one input. Every rank of its group must make the
// same calls, and each is told of its own faults only.
type Judge interface {
	// Scan judges this rank's part of the scan that [Kernels] describes.
	Scan(out []byte) error
	// Fold judges the fold of the whole input.
	Fold(out []byte) error
}

type oracle[E comparable] struct {
	op       reference.Operator[E]
	operands func(Input) func(i int) E
	// An operator that rounds has a distance between two results, and a bound on
	// it for results of k operands.
	gap   func(a, b E) float64
	bound func(k int) float64
}

func (o *oracle[E]) Alloc(env *bench.Env, name string, n int) []byte {
	return cast.Bytes(bench.Alloc[E](env, name, n))
}

func (o *oracle[E]) Written(out []byte) bench.Output { return bench.Written(cast.Slice[E](out)) }

func (o *oracle[E]) Fill(dst []byte, in Input, lo int) {
	Generate(cast.Slice[E](dst), lo, o.operands(in))
}

// A run is the fold of consecutive operands, back to the last head among them.
type run[E any] struct {
	value  E
	terms  int
	headed bool
}

// join returns the run of all the runs' operands.
func (o *oracle[E]) join(runs ...run[E]) run[E] {
	all := run[E]{value: o.op.Identity}
	for _, r := range runs {
		if r.headed {
			all = r
		} else {
			all.value, all.terms = o.op.Combine(all.value, r.value), all.terms+r.terms
		}
	}
	return all
}

type judge[E comparable] struct {
	*oracle[E]
	Operands
	group  bench.Group
	in     []E
	pieces []run[E]
}

func (o *oracle[E]) Judge(group bench.Group, x Operands) Judge {
	j := &judge[E]{oracle: o, Operands: x, group: group, in: cast.Slice[E](x.In)}
	j.pieces = Pieces(len(j.in), func(_, lo, hi int) run[E] {
		head := -1
		if x.Heads != nil {
			head = bytes.LastIndexByte(x.Heads[lo:hi], 1)
		}
		tail := j.in[lo+max(head, 0) : hi]
		return run[E]{o.op.Fold(o.op.Identity, tail), len(tail), head >= 0}
	})
	return j
}

// tolerance returns the gap that is allowed in a result of so many operands.
func (j *judge[E]) tolerance(terms int) float64 {
	if j.bound == nil || !j.Rounded {
		return 0
	}
	return j.bound(terms)
}

func (j *judge[E]) agree(got, want E, terms int) bool {
	return got == want || j.gap != nil && j.gap(got, want) <= j.tolerance(terms)
}

func (j *judge[E]) describe(got, want E, terms int) string {
	if tolerance := j.tolerance(terms); tolerance > 0 {
		return fmt.Sprintf("%+v, want %+v ± %.2g", got, want, tolerance)
	}
	return fmt.Sprintf("%+v, want %+v", got, want)
}

func (j *judge[E]) Fold(out []byte) error {
	ranks, err := Gather(j.group, j.join(j.pieces...))
	if err != nil {
		return err
	}
	got, want := cast.Slice[E](out)[0], j.join(ranks...)
	if !j.agree(got, want.value, want.terms) {
		return bench.Wrongf("fold", "result = %s", j.describe(got, want.value, want.terms))
	}
	return nil
}

// carries returns, for each piece, the run that ends before it.
func (j *judge[E]) carries() ([]run[E], error) {
	ranks, err := Gather(j.group, j.join(j.pieces...))
	before := ranks[:min(j.group.Rank(), len(ranks))]
	if j.First != nil {
		before = slices.Insert(before, 0, run[E]{value: cast.Slice[E](j.First)[0], terms: 1})
	}
	carries := []run[E]{j.join(before...)}
	for i, piece := range j.pieces {
		carries = append(carries, j.join(carries[i], piece))
	}
	return carries, err
}

// prefixes yields the oracle's scan from lo to hi, in blocks that stay in the
// cache, each with the index of its start.
func (j *judge[E]) prefixes(lo, hi int, carry E) iter.Seq2[int, []E] {
	return func(yield func(int, []E) bool) {
		for block := make([]E, min(hi-lo, 1024)); lo < hi; lo += len(block) {
			block = block[:min(len(block), hi-lo)]
			switch in := j.in[lo : lo+len(block)]; {
			case j.First != nil:
				carry = j.op.ExclusiveScan(carry, block, in)
			case j.Heads != nil:
				carry = j.op.SegmentedScan(carry, block, in, j.Heads[lo:])
			default:
				carry = j.op.InclusiveScan(carry, block, in)
			}
			if !yield(lo, block) {
				return
			}
		}
	}
}

func (j *judge[E]) Scan(out []byte) error {
	carries, err := j.carries()
	if err != nil {
		return err
	}
	return Verdict("prefixes", len(j.in), Pieces(len(j.in), func(piece, lo, hi int) Mismatch {
		return j.compare(cast.Slice[E](out), lo, hi, carries[piece])
	}))
}

// compare checks out[lo:hi] against the oracle's scan. carry is the run that ends before lo.
func (j *judge[E]) compare(out []E, lo, hi int, carry run[E]) (m Mismatch) {
	start := lo - carry.terms // the index of the first operand in the run
	if j.First != nil {
		start++ // an exclusive prefix lacks its own operand
	}
	for at, block := range j.prefixes(lo, hi, carry.value) {
		if j.gap == nil && slices.Equal(out[at:at+len(block)], block) {
			continue
		}
		for k, want := range block {
			i := at + k
			if j.Heads != nil && j.Heads[i] != 0 {
				start = i
			}
			if terms := i + 1 - start; !j.agree(out[i], want, terms) {
				if m.Count++; m.Count == 1 {
					m.Detail = fmt.Sprintf("out[%d] = %s", j.Lo+i, j.describe(out[i], want, terms))
				}
			}
		}
	}
	return m
}
