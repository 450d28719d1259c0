package engine

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/internal/kernel/abi"
)

// prime transforms rows of a short prime length by the definition, which is both
// quicker and more accurate there than a convolution.
type prime struct{ pass }

func (p Planner) prime(n int, distance Steps) Transform {
	half, width, root := n/2, p.set.Width, p.roots(n)
	block := abi.OddBlock * width
	table := p.table(roundUp(half, block)*half, func(i int) complex128 {
		j, vector := 1+i/block%half, i/block/half*abi.OddBlock+i%block/width
		k := 1 + min(vector*width, half-width) + i%width
		return root(n - j*k%n)
	})
	return &prime{pass{Pass: abi.Pass{InNext: distance.In, OutNext: distance.Out, Radix: n}, kernel: p.set.Prime, table: table}}
}

func (r *prime) Run(t *Thread, dst, src unsafe.Pointer, count int) {
	if lo, hi := t.share(count, 1); lo < hi {
		out, in := Steps{r.OutNext, r.InNext}.at(dst, src, lo)
		r.run(out, in, hi-lo, r.Radix/2)
	}
}
