package main

import (
	"github.com/mmcloughlin/avo/reg"

	"github.com/hpcbench/hpcbench/tools/gen/internal/amd64"
	"github.com/hpcbench/hpcbench/tools/gen/internal/arm64"
)

const unrolledSteps = 16

// unrolled is the fast loop of NEON's whole tile. Arm's narrower cores cannot dispatch
// much beside the products, so it has the fewest other instructions: each number of a
// row of B has a register for its offset, since an index is not scaled for free.
func (r registerTile) unrolled() {
	offsets := []reg.Register{nil, columnsOf[0], columnsOf[1], columnsOf[2], columnsOf[3], runBytes}
	for i := 1; i < r.Columns; i++ {
		asm.IMUL3Q(imm(i/r.parts), r.field("BColumn"), offsets[i])
		if i%r.parts == 1 {
			asm.ADDQ(imm(r.width), offsets[i])
		}
	}
	b := r.vector(r.vectors)
	asm.DECQ(count)
	asm.SUBQ(bStep, bAt)
	asm.CountDown(count, unrolledSteps, func() {
		for range unrolledSteps {
			arm64.LoadFour(asm, aStep, aAt, 0)
			asm.ADDQ(bStep, bAt) // Here it fills a slot that the load leaves.
			for i, offset := range offsets {
				r.broadcast(amd64.At(bAt).Idx(offset, 1), b)
				for v := range r.vectors {
					r.fma(b, r.vector(v), r.vector(r.sum(v, i/r.parts, i%r.parts)))
				}
			}
		}
	})
	asm.ADDQ(bStep, bAt)
	asm.INCQ(count)
	columnsOf.load(r.field("BColumn"), r.columns)
	r.setMask(bytesLeft, runBytes)
}
