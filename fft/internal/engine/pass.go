package engine

import (
	"slices"
	"unsafe"

	"github.com/hpcbench/hpcbench/fft/internal/kernel"
	"github.com/hpcbench/hpcbench/internal/kernel/abi"
	"github.com/hpcbench/hpcbench/internal/kernel/roots"
)

// A pass is a kernel with its arguments. It combines transforms of length done,
// a radix of them at a time, in decimation in time.
type pass struct {
	abi.Pass
	kernel kernel.Func
	table  unsafe.Pointer
	done   int
	groups int // the transforms of length done·Radix that make the whole
}

func (s *pass) run(dst, src unsafe.Pointer, count, lanes int) {
	s.kernel(&s.Pass, dst, src, s.table, count, lanes)
}

// pass returns a pass of a transform of length n, whose legs are a step apart.
func (p Planner) pass(kind abi.Kind, n, radix, done int, step Steps) pass {
	s := pass{Pass: abi.Pass{InFirst: step.In, InStep: step.In, OutStep: step.Out, Radix: radix}, done: done, groups: n / done / radix}
	if p.inverse {
		s.InFirst, s.InStep = (radix-1)*step.In, -step.In
	}
	if kind >= abi.NextOfColumns {
		s.table = p.twiddles(kind, radix, done)
	}
	if p.hasButterfly(radix) {
		s.kernel = p.set.Butterflies[radix][kind]
		return s
	}
	half, w := radix/2, roots.New(radix)
	s.kernel = p.set.Odd[kind]
	s.Coefficients = p.table(roundUp(half, abi.OddBlock)*half, func(i int) complex128 {
		j, k := 1+i/abi.OddBlock%half, 1+i/abi.OddBlock/half*abi.OddBlock+i%abi.OddBlock
		return w.At(radix - j*k%radix)
	})
	return s
}

// twiddles returns the factors of a pass, in the order in which it loads its legs.
func (p Planner) twiddles(kind abi.Kind, radix, done int) unsafe.Pointer {
	width, root := 1, p.roots(done*radix)
	if kind == abi.NextOfRow {
		width = p.set.Width
	}
	return p.table(roundUp(done, width)*(radix-1), func(i int) complex128 {
		leg, k := 1+i/width%(radix-1), i/width/(radix-1)*width+i%width
		if p.inverse {
			leg = radix - leg
		}
		return root(leg * min(k, done))
	})
}

// reversal returns where the first pass puts each of its butterflies' outputs,
// in units of a step: at the butterfly's index with its digits reversed.
func reversal(radices []int, step int) []int {
	places, length := []int{0}, step
	for _, radix := range radices {
		length *= radix
	}
	for _, radix := range slices.Backward(radices[1:]) {
		length /= radix
		earlier := places
		for digit := 1; digit < radix; digit++ {
			for _, place := range earlier {
				places = append(places, place+digit*length)
			}
		}
	}
	return places
}
