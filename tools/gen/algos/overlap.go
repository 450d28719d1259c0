package main

// This file moves the rows of a network without masks, which NEON lacks, and without
// branches. A row that would pass the end of the keys moves back until it ends with them.

// lastStart returns the offset of the vector that ends with the keys.
func (w network) lastStart() word {
	last := bytesOf(asm.Parameter("n"), w.size)
	asm.SUBQ(imm(w.bytes), last)
	return last
}

// place returns the offset of a row, and for each of its bytes the place that this would
// have in the row had it not moved back. That is negative for a byte of an earlier row.
func (w network) place(row int, last word) (offset word, indices vec) {
	offset = asm.Copy(imm(row * w.bytes))
	asm.CMPQ(offset, last)
	asm.CMOVQGT(last, offset)
	unmoved := w.load(w.lanes(1, func(i int) int { return i - row*w.bytes }))
	return offset, w.add(number{signed, 1}, unmoved, w.broadcast(1, offset))
}

// readOverlapping loads the keys, and pads the lanes that repeat an earlier row. Rows
// move back by at most eight vectors, so the indices of their bytes do not wrap.
func (w network) readOverlapping(full int, src word) []vec {
	last := w.lastStart()
	pad := w.pad()
	zero := w.load(w.splat(1, 0))
	rows := w.loadAll(src, full)
	for i := full; i < w.rows; i++ {
		offset, indices := w.place(i, last)
		repeated := w.compare(asm.VPCMPGTB, indices, zero)
		rows = append(rows, w.choose(w.size, repeated, pad, w.load(indexed(src, offset, 1, 0))))
	}
	return rows
}

// writeOverlapping stores the rows from the last to the first, so that each
// overwrites the lanes that later ones have filled with nothing.
func (w network) writeOverlapping(rows []vec, full int, dst word) {
	last := w.lastStart()
	for i := w.rows - 1; i >= full; i-- {
		offset, indices := w.place(i, last)
		w.move(w.do(asm.VPSHUFB, indices, rows[i]), indexed(dst, offset, 1, 0))
	}
	for i, row := range rows[:full] {
		w.move(row, at(dst, i*w.bytes))
	}
}
