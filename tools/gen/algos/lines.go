package main

// A lineScan scans a cache line at a step, for NEON. With vectors as narrow as those, a
// test for each, or a chain through the carry, would set the pace.
type lineScan struct {
	operator
	scanState
	dst, offset word
}

// emit scans the whole lines up to end. Elements have 4 bytes or more.
func (l lineScan) emit(kind string, read func(offset word, i int) vec, end word) {
	whole := asm.Copy(end)
	asm.ANDQ(imm(-cacheLine), whole)
	asm.CountUp(l.offset, whole, cacheLine, func() {
		line := make([]vec, cacheLine/l.bytes)
		for i := range line {
			line[i] = read(l.offset, i)
		}
		if kind == "segmented" {
			l.bySegments(line)
		} else {
			l.guarded(line, kind == "exclusive")
		}
	})
}

// place returns where vector i of the line goes.
func (l lineScan) place(i int) mem { return indexed(l.dst, l.offset, 1, i*l.bytes) }

// bySegments takes the short way through a line that has no head.
func (l lineScan) bySegments(line []vec) {
	n := cacheLine / l.size
	flags := l.do(sized(n/4, asm.VMOVSS, asm.VMOVSD, asm.VMOVUPS), at(l.heads, 0))
	asm.VPTEST(flags, flags)
	asm.Either(asm.JNZ, func() {
		for i, v := range line {
			l.move(l.withHeads(l.scanState, v, l.loadHeads(l.heads, l.ahead)), l.place(i))
		}
	}, func() {
		l.guarded(line, false)
		asm.ADDQ(imm(n), l.heads)
	})
}

// guarded fills the line with the carry, and scans it only if the operator's guard allows a change.
func (l lineScan) guarded(line []vec, exclusive bool) {
	if l.guard == nil {
		l.through(line, exclusive)
		return
	}
	for i := range line {
		l.move(l.carry, l.place(i))
	}
	l.guardGroup(l.carry, line, func() { l.through(line, exclusive) })
}

// through scans the line by itself, and then takes in the carry.
func (l lineScan) through(line []vec, exclusive bool) {
	var prefixes vec
	previous := l.carry
	for i, v := range line {
		v = l.prefixes(v, l.identity)
		if i > 0 {
			v = l.combine(l.last(l.size, prefixes), v)
		}
		prefixes = v
		result := l.combine(l.carry, prefixes)
		l.storeResult(exclusive, result, previous, l.place(i))
		previous = result
	}
	l.move(l.last(l.size, previous), l.carry)
}
