package array

import (
	"cmp"

	"github.com/hpcbench/hpcbench/bench"
)

// Slots returns how many inputs of n elements a trial cycles through. A timed trial
// has about 2¹⁷ elements in all, which make more branches than a predictor can learn
// and yet fit in an L2 cache. A GPU predicts nothing, so there a few inputs suffice
// to time several launches at once.
func Slots(env *bench.Env, c bench.Case, n int) int {
	if !env.Timed {
		return 1
	}
	elements, most := 1<<17, 2048
	if onGPU := c.Has("copies"); onGPU {
		elements, most = 1<<22, 16
	}
	return max(min(elements/max(n, 1), most), 1)
}

// VerifySlots verifies slots 0 to n-1, and returns the first error. A wrong slot
// does not end the loop, so that ranks stay in step.
func VerifySlots(n int, verify func(slot int) error) error {
	var first error
	for slot := range n {
		first = cmp.Or(first, verify(slot))
	}
	return first
}
