package sort

import (
	"fmt"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/faults"
	"github.com/hpcbench/hpcbench/suites/internal/array"
)

// hash returns the fingerprint of element i. Mix is a bijection, so one wrong
// key, or one wrong value, always changes the hash.
func (l list[K]) hash(i int) uint64 {
	h := bench.Mix(toBits(l.keys[i]) + 1)
	if l.values != nil {
		h = bench.Mix(h + uint64(l.values[i]))
	}
	return h
}

// fingerprint returns a sum that depends on the elements but not on their order.
func (l list[K]) fingerprint() uint64 {
	sums := array.Pieces(len(l.keys), func(_, lo, hi int) uint64 {
		var sum uint64
		for i := lo; i < hi; i++ {
			sum += l.hash(i)
		}
		return sum
	})
	var total uint64
	for _, sum := range sums {
		total += sum
	}
	return total
}

// A summary is all that verification needs to know of some consecutive ranks.
type summary[K array.Key] struct {
	order       orderSummary[K] // of their output
	inputLength int
	difference  uint64 // the fingerprint of their output less that of their input
}

func joinSummaries[K array.Key](lower, higher summary[K]) summary[K] {
	return summary[K]{
		order:       lower.order.then(higher.order),
		inputLength: lower.inputLength + higher.inputLength,
		difference:  lower.difference + higher.difference,
	}
}

// verify checks this rank's part of a slot's output, which need not be as long as
// its part of the input. All ranks call verify, and all get the same verdict.
func (p *problem[K]) verify(slot int, output list[K]) error {
	if p.env.Assumed.Has(faults.ModelOrderedZeros) {
		output = withZerosMerged(output)
	}
	mine := summary[K]{
		order:       output.order(),
		inputLength: len(p.work[slot].keys),
		difference:  output.fingerprint() - p.fingerprints[slot],
	}
	all, err := bench.Reduce(p.env.Group, mine, joinSummaries[K])
	if err != nil {
		return err
	}
	switch {
	case all.order.length != all.inputLength:
		return bench.Wrongf("same elements", "the output has %d keys, want %d", all.order.length, all.inputLength)
	case all.difference != 0:
		return bench.Wrongf("same elements", "the output is no permutation of the input%s", p.describeExtra(slot, output))
	}
	return all.order.fault()
}

// describeExtra names an element that the output has more often than the input. It can
// do so only if one process holds both, and has saved the input. Otherwise it returns "".
func (p *problem[K]) describeExtra(slot int, output list[K]) string {
	if p.env.Group.Size() > 1 || p.saved == nil {
		return ""
	}
	hashes := make([]uint64, len(output.keys))
	array.Generate(hashes, 0, p.saved[slot].hash)
	slices.Sort(hashes)
	matched := make([]int32, len(hashes)+1) // how many of each hash, at the index of its first
	for i, key := range output.keys {
		hash := output.hash(i)
		first, _ := slices.BinarySearch(hashes, hash)
		next := first + int(matched[first])
		if next < len(hashes) && hashes[next] == hash {
			matched[first]++
			continue
		}
		if output.values != nil {
			return fmt.Sprintf(": keys[%d] = %v with the value %d is one such pair too many", i, key, output.values[i])
		}
		return fmt.Sprintf(": keys[%d] = %v is one such key too many", i, key)
	}
	return ""
}
