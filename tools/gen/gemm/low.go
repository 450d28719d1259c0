package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"

	"github.com/hpcbench/hpcbench/internal/kernel/tile"
)

var low = field[tile.Low]

// low emits the kernel of a [tile.Low]: one row of tiles, in the narrowest vectors
// that hold a column, which cross the fewest cache lines.
func (t target) low() {
	t.begin("low" + t.name)
	build.MOVQ(low("AStep"), aStep)
	build.MOVQ(low("BStep"), bStep)
	build.MOVQ(low("N"), width)
	build.MOVQ(low("B"), bAt)
	build.MOVQ(low("C"), cTile)
	build.IMUL3Q(imm(t.size()), low("M"), count)
	for bytes := 16; bytes <= tile.LowBytes; bytes *= 2 {
		taller := newLabel("taller")
		if bytes < tile.LowBytes {
			build.CMPQ(count, imm(bytes))
			build.JGT(taller.ref())
		}
		narrow := t
		narrow.VectorBytes = min(bytes, t.VectorBytes)
		narrow.rowOfTiles(bytes / narrow.VectorBytes)
		if bytes < tile.LowBytes {
			taller.place()
		}
	}
}

func (t target) rowOfTiles(vectors int) {
	t.setMask(count, bytesLeft)
	panel := here("panel")
	build.MOVQ(low("A"), aAt)
	build.MOVQ(low("K"), count)
	choose(width, 1, 1, tile.MostColumns, func(columns int) {
		r := registerTile{t, vectors, columns, low}
		r.start()
		r.accumulate(true)
		r.update(true)
		if columns < tile.MostColumns {
			finish()
		}
	})
	done := newLabel("done")
	build.SUBQ(imm(tile.MostColumns), width)
	build.JLE(done.ref())
	build.LEAQ(operand.Mem{Base: cTile, Index: columnsOf[0], Scale: tile.MostColumns}, cTile)
	build.IMUL3Q(imm(tile.MostColumns), low("BColumn"), bAt)
	build.ADDQ(low("B"), bAt)
	build.MOVQ(bAt, low("B"))
	build.JMP(panel.ref())
	done.place()
	finish()
}
