package quicksort

import (
	"math/bits"
	"slices"
	"testing"
	"unsafe"

	"github.com/hpcbench/hpcbench/algos/internal/kernel"
	"github.com/hpcbench/hpcbench/internal/testkit/isatest"
)

// spoil moves the least of some distinct keys to where the pivot is sampled.
func spoil(keys []int32) {
	const samples = 27
	slices.Sort(keys)
	slices.Reverse(keys)
	least := slices.Clone(keys[len(keys)-samples:])
	for _, small := range slices.Backward(least) {
		sampled := int32(Median(keys, Order{}))
		i, j := slices.Index(keys, sampled), slices.Index(keys, small)
		if sampled > least[0] && i > 0 {
			keys[i], keys[j] = small, sampled
		}
	}
}

// An adversary rearranges the greater keys after each split, so that the next
// pivot is among their least. Sampling alone would then take a pass for every few keys.
func TestDepthIsBoundedAgainstAnAdversary(t *testing.T) {
	const n = 4000
	isatest.Each(t, func(t *testing.T) {
		keys := make([]int32, n)
		for i := range keys {
			keys[i] = int32(i)
		}
		spoil(keys)
		honest := kernel.SorterOf[int32]()
		depth := 0
		steps := *honest
		steps.Split = func(dst, src *byte, length int, pivot, flip int64) int {
			low := honest.Split(dst, src, length, pivot, flip)
			high := unsafe.Slice((*int32)(unsafe.Pointer(dst)), length)[low:]
			if len(high) > 100 && slices.Contains(high, n-1) {
				depth++
				spoil(high)
			}
			return low
		}
		s := sorter[int32]{steps: &steps}
		s.sort(keys, widestBounds[int32](n))
		if !slices.IsSorted(keys) {
			t.Error("the keys are out of order")
		}
		if sampled := 2 * bits.Len(n); depth <= sampled || depth > sampled+32 {
			t.Errorf("the greatest key went through %d splits, want more than the %d by samples, and at most 32 more", depth, sampled)
		}
	})
}
