package engine

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/internal/kernel/abi"
)

// smallPrime transforms rows of a short prime length by the definition, which is
// both quicker and more accurate there than a convolution.
type smallPrime struct{ pass }

func (p Planner) smallPrime(n int, distance Steps) Transform {
	half := n / 2
	width := p.set.Width
	block := abi.OddBlock * width
	root := p.roots(n)
	// The kernel set's field Prime describes this table.
	table := p.table(roundUp(half, block)*half, func(i int) complex128 {
		j := 1 + i/block%half
		vector := i/block/half*abi.OddBlock + i%block/width
		k := 1 + min(vector*width, half-width) + i%width
		return root(n - j*k%n)
	})
	return &smallPrime{pass{
		Pass:   abi.Pass{InNext: distance.In, OutNext: distance.Out, Radix: n},
		kernel: p.set.Prime,
		table:  table,
	}}
}

func (r *smallPrime) Run(t *Thread, dst, src unsafe.Pointer, count int) {
	lo, hi := t.share(count, 1)
	if lo < hi {
		out, in := Steps{Out: r.OutNext, In: r.InNext}.at(dst, src, lo)
		r.run(out, in, hi-lo, r.Radix/2)
	}
}
