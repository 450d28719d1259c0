package laws

import (
	"iter"
	"math/rand/v2"
)

// tupleBudget is the number of tuples that are tried in order, and then again at random.
const tupleBudget = 1 << 18

// tuples yields choices of k samples, in one slice that it reuses. All choices
// among the first m samples come before any that has a later sample.
func tuples[T any](samples []T, k int) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		e := enumeration[T]{tuple: make([]T, k), yield: yield}
		for m := 1; e.count < tupleBudget; m++ {
			more := e.fill(samples[:m], 0, false)
			if !more || m == len(samples) {
				return
			}
		}
		r := rand.New(rand.NewPCG(1, 1))
		for range tupleBudget {
			for i := range e.tuple {
				e.tuple[i] = samples[r.IntN(len(samples))]
			}
			if !yield(e.tuple) {
				return
			}
		}
	}
}

// An enumeration builds tuples place by place, and yields each complete one.
type enumeration[T any] struct {
	tuple []T
	count int // the tuples yielded so far
	yield func([]T) bool
}

// fill yields each way to fill the tuple from place i on so that it holds the last of
// the samples somewhere. hasLast says whether an earlier place does. fill reports
// whether the consumer wants more tuples.
func (e *enumeration[T]) fill(samples []T, i int, hasLast bool) bool {
	if i == len(e.tuple) {
		e.count++
		return e.yield(e.tuple)
	}
	last := len(samples) - 1
	first := 0
	if i == len(e.tuple)-1 && !hasLast {
		first = last
	}
	for j := last; j >= first; j-- {
		e.tuple[i] = samples[j]
		if !e.fill(samples, i+1, hasLast || j == last) {
			return false
		}
	}
	return true
}
