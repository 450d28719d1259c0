package engine

import (
	"math"
	"math/bits"
	"slices"

	"github.com/hpcbench/hpcbench/fft/internal/kernel"
	"github.com/hpcbench/hpcbench/internal/kernel/abi"
)

// A factoring is the radices of a transform's passes, first to last, and about
// how many cycles they take. That is infinite if a prime factor has no kernel.
type factoring struct {
	radices []int
	cost    float64
}

// passCost estimates the cycles of a pass that makes transforms of length
// done·radix out of those of length done.
type passCost func(radix, done int) float64

// factor returns the cheapest factoring of n.
func (p Planner) factor(n int, cost passCost) factoring {
	var radices []int
	for radix := 2; radix <= min(n, abi.MaxOdd); radix++ {
		if n%radix == 0 && (p.hasButterfly(radix) || isPrime(radix)) {
			radices = append(radices, radix)
		}
	}
	known := map[int]factoring{n: {}}
	var after func(done int) factoring
	cheapest := func(done int, choices []int) factoring {
		best := factoring{cost: math.Inf(1)}
		for _, radix := range choices {
			if n/done%radix != 0 {
				continue
			}
			rest := after(done * radix)
			if total := cost(radix, done) + rest.cost; total < best.cost {
				best = factoring{append([]int{radix}, rest.radices...), total}
			}
		}
		return best
	}
	after = func(done int) factoring {
		if _, ok := known[done]; !ok {
			known[done] = cheapest(done, radices)
		}
		return known[done]
	}
	// The odd kernel cannot start a transform, but radix 1 can.
	first := slices.DeleteFunc(slices.Clone(radices), func(radix int) bool { return !p.hasButterfly(radix) })
	if len(first) == 0 {
		first = []int{1}
	}
	return cheapest(1, first)
}

func (p Planner) hasButterfly(radix int) bool {
	return radix <= abi.MaxRadix && p.set.Butterflies[radix][abi.FirstOfRow] != nil
}

// hasKernels reports whether every prime factor of n can be a radix.
func hasKernels(n int) bool {
	for f := 2; f <= min(n, abi.MaxOdd); f++ {
		for n%f == 0 {
			n /= f
		}
	}
	return n == 1
}

func isPrime(n int) bool { return n > 1 && leastFactor(n) == n }

func leastFactor(n int) int {
	for f := 2; f*f <= n; f++ {
		if n%f == 0 {
			return f
		}
	}
	return n
}

// callCost is the cycles of entering a kernel and of waiting for its stores.
const callCost = 30

// butterflyCost estimates one vector of butterflies with its loads and stores.
func (p Planner) butterflyCost(radix int, twiddled bool) float64 {
	r := float64(radix)
	cost := 4 + r
	if twiddled {
		cost += r - 1
	}
	if p.hasButterfly(radix) {
		return cost + float64(kernel.Operations(radix))/3
	}
	return cost + 2*r + r*r/3
}

// conflicts reports whether a butterfly's legs evict each other from the first
// cache before they are overwritten: they fall in one set, and outnumber its ways.
func conflicts(radix, step int) bool { return radix > 8 && step%page == 0 }

// rowFactoring factors a length whose passes have adjacent elements for lanes.
// If firstIsFull, the first pass takes its lanes from several transforms.
func (p Planner) rowFactoring(n int, firstIsFull bool) factoring {
	width := p.set.Width
	return p.factor(n, func(radix, done int) float64 {
		cost := p.butterflyCost(radix, done > 1)
		if done == 1 && p.hasButterfly(radix) {
			transposed := float64(roundUp(radix, width))
			cost += transposed*float64(bits.Len(uint(width))-1)/3 + transposed - float64(radix)
			if radix%width != 0 {
				cost += transposed
			}
			if firstIsFull {
				return cost * float64(n/radix) / float64(width)
			}
			return callCost + cost*float64(ceilDiv(n/radix, width))
		}
		if done%width != 0 || conflicts(radix, done*p.size) {
			cost += 3 * float64(radix)
		}
		if 2*n*p.size >= farBytes { // the input and the output
			cost += 2 * float64(radix)
		}
		return callCost + cost*float64(n/done/radix*ceilDiv(done, width))
	})
}

// cost estimates the cycles of a row's passes.
func (p Planner) cost(n int) float64 { return p.rowFactoring(n, false).cost }

// columnFactoring factors a length whose lanes are other transforms.
func (p Planner) columnFactoring(n int) factoring {
	return p.factor(n, func(radix, done int) float64 {
		return p.butterflyCost(radix, done > 1) * float64(n/radix)
	})
}
