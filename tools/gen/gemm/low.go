package main

import (
	"github.com/mmcloughlin/avo/operand"

	"github.com/hpcbench/hpcbench/internal/kernel/tile"
)

var low = field[tile.Low]

// low emits the kernel of a [tile.Low]: one row of tiles, in the narrowest vectors
// that hold a column, which cross the fewest cache lines.
func (t target) low() {
	t.begin("low" + t.name)
	asm.MOVQ(low("AStep"), aStep)
	asm.MOVQ(low("BStep"), bStep)
	asm.MOVQ(low("N"), width)
	asm.MOVQ(low("B"), bAt)
	asm.MOVQ(low("C"), cTile)
	asm.IMUL3Q(imm(t.size()), low("M"), count)
	for bytes := 16; bytes <= tile.LowBytes; bytes *= 2 {
		taller := asm.NewLabel("taller")
		if bytes < tile.LowBytes {
			asm.CMPQ(count, imm(bytes))
			asm.JGT(taller)
		}
		narrow := t
		narrow.VectorBytes = min(bytes, t.VectorBytes)
		narrow.rowOfTiles(bytes / narrow.VectorBytes)
		if bytes < tile.LowBytes {
			asm.Place(taller)
		}
	}
}

func (t target) rowOfTiles(vectors int) {
	t.setMask(count, bytesLeft)
	panel := asm.Here("panel")
	asm.MOVQ(low("A"), aAt)
	asm.MOVQ(low("K"), count)
	choose(width, 1, 1, tile.MostColumns, func(columns int) {
		r := registerTile{t, vectors, columns, low}
		r.start()
		r.accumulate(true)
		r.update(true)
		if columns < tile.MostColumns {
			asm.Leave()
		}
	})
	done := asm.NewLabel("done")
	asm.SUBQ(imm(tile.MostColumns), width)
	asm.JLE(done)
	asm.LEAQ(operand.Mem{Base: cTile, Index: columnsOf[0], Scale: tile.MostColumns}, cTile)
	asm.IMUL3Q(imm(tile.MostColumns), low("BColumn"), bAt)
	asm.ADDQ(low("B"), bAt)
	asm.MOVQ(bAt, low("B"))
	asm.JMP(panel)
	asm.Place(done)
	asm.Leave()
}
