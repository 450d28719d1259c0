package main

import "fmt"

// scanners emits the kernels of each kernel.Operator.
func scanners(t target) {
	for _, o := range t.operators() {
		value := fmt.Sprintf("&Operator{%d, %s, [...]Scan{%s, %s, %s}}", t.bytes, o.fold(),
			o.scan("inclusive", o.inclusive), o.scan("exclusive", o.exclusive), o.scan("segmented", o.segmented))
		for _, kind := range o.kinds {
			enter("operators[isa.%s][%s][reflect.%s] = %s", t.name, o.name, kind, value)
		}
	}
}

// prefixes scans within one vector, doubling the reach at each step.
func (o operator) prefixes(v, identity vec) vec {
	for shift := o.size; shift < o.bytes; shift *= 2 {
		v = o.combine(o.shiftUp(v, shift, identity), v)
	}
	return v
}

// absorb combines the last of some prefixes into the carry, which is in every lane.
func (o operator) absorb(carry, prefixes vec) {
	o.move(o.combine(carry, o.last(o.size, prefixes)), carry)
}

// A scanState is the registers that last through a scan.
type scanState struct {
	carry, identity vec
	heads, ahead    word // ahead counts heads
}

func (o operator) scan(kind string, step func(s scanState, v vec) vec) string {
	const signature = "func(dst, src, heads *byte, bytes, ahead int, stream bool, carry, identity Element) Element"
	return o.function(kind+o.name+o.kinds[0], signature, func() {
		s := scanState{o.element(o.size, "carry"), o.element(o.size, "identity"), asm.Parameter("heads"), asm.Parameter("ahead")}
		src := asm.Parameter("src")
		ahead := asm.Address(indexed(src, s.ahead, 1, 0))
		if kind == "segmented" {
			asm.SHRQ(imm8(log2(o.size)), s.ahead)
		}
		read := func(offset word, i int) vec {
			if i*o.bytes%cacheLine == 0 {
				asm.PREFETCHT0(indexed(ahead, offset, 1, i*o.bytes))
			}
			return o.load(indexed(src, offset, 1, i*o.bytes))
		}
		o.writeAfter(func(dst, offset, end word) {
			switch {
			case o.slides && kind != "segmented":
				o.slide(s, kind == "exclusive", read, dst, offset, end)
			case o.target == neon && o.size >= 4:
				lineScan{o, s, dst, offset}.emit(kind, read, end)
			}
		}, func(offset word) vec { return step(s, read(offset, 0)) })
		resultElement(s.carry)
	})
}

// slide scans whole groups of vectors. It combines, for each element, the window
// of one vector's length that ends there, and takes that into the result a vector
// before. That needs no broadcast, and one combination fewer. The steps go across
// the group, so that few instructions wait in the processor's queues.
func (o operator) slide(s scanState, exclusive bool, read func(offset word, i int) vec, dst, offset, end word) {
	group := make([]vec, o.bytes/8)
	if o.target == neon {
		group = make([]vec, 2*cacheLine/o.bytes)
	}
	before := make([]vec, log2(o.bytes/o.size)) // the last vector that entered each step
	for step := range before {
		before[step] = o.load(s.identity)
	}
	whole := asm.Copy(end)
	asm.ANDQ(imm(-len(group)*o.bytes), whole)
	asm.CountUp(offset, whole, len(group)*o.bytes, func() {
		for i := range group {
			group[i] = read(offset, i)
		}
		for step, kept := range before {
			previous := kept
			for i, v := range group {
				group[i] = o.combine(o.shiftUp(v, o.size<<step, previous), v)
				previous = v
			}
			o.move(previous, kept)
		}
		previous := s.carry
		var start vec
		for i, window := range group {
			// NEON takes two cycles for any step, so there a chain takes two windows at a time.
			if o.target == neon && i%2 == 1 {
				window = o.combine(group[i-1], window)
			} else {
				start = previous
			}
			result := o.combine(start, window)
			o.storeResult(exclusive, result, previous, indexed(dst, offset, 1, i*o.bytes))
			previous = result
		}
		o.move(previous, s.carry)
	})
	o.move(o.last(o.size, s.carry), s.carry)
}

// storeResult stores a vector of inclusive prefixes, or the exclusive ones that it makes
// with the vector before it.
func (o operator) storeResult(exclusive bool, result, previous vec, to mem) {
	if exclusive {
		result = o.shiftUp(result, o.size, previous)
	}
	o.move(result, to)
}

func (o operator) inclusive(s scanState, v vec) vec {
	scan := func() vec {
		// Taking the new carry from the result would save a step, but put a
		// shuffle in the chain from one vector to the next.
		prefixes := o.prefixes(v, s.identity)
		result := o.combine(s.carry, prefixes)
		o.absorb(s.carry, prefixes)
		return result
	}
	if o.guard == nil {
		return scan()
	}
	result := o.load(s.carry)
	o.guard(s.carry, v, func() { o.move(scan(), result) })
	return result
}

func (o operator) exclusive(s scanState, v vec) vec {
	before := o.load(s.carry)
	return o.shiftUp(o.inclusive(s, v), o.size, before)
}

// segmented takes the short way through a vector that has no head.
func (o operator) segmented(s scanState, v vec) vec {
	flags := o.loadHeads(s.heads, s.ahead)
	result := o.vec()
	if o.target == avx512 {
		set := o.compare(asm.VPTESTMQ, flags, flags)
		asm.KORTESTB(set, set)
	} else {
		asm.VPTEST(flags, flags)
	}
	asm.Either(asm.JNZ, func() { o.move(o.withHeads(s, v, flags), result) }, func() { o.move(o.inclusive(s, v), result) })
	return result
}

// withHeads scans the flags beside the values. An element takes in no more of
// those before it once it has met a head.
func (o operator) withHeads(s scanState, v, flags vec) vec {
	zero := o.load(o.splat(1, 0))
	lane := min(o.size, 8)
	extend := func(before vec) vec {
		return o.choose(lane, o.equal(number{signed, lane}, flags, zero), o.combine(before, v), v)
	}
	for shift := o.size; shift < o.bytes; shift *= 2 {
		v = extend(o.shiftUp(v, shift, s.identity))
		flags = o.do(asm.VORPS, o.shiftUp(flags, shift, zero), flags)
	}
	v = extend(s.carry)
	o.move(o.last(o.size, v), s.carry)
	return v
}

// loadHeads reads a byte for each element into its lanes, and moves on.
func (o operator) loadHeads(heads, ahead word) (flags vec) {
	n := o.bytes / o.size
	from := at(heads, 0)
	switch o.size {
	case 1:
		flags = o.load(from)
	case 16:
		few := o.do(sized(n, asm.VPBROADCASTB, asm.VPBROADCASTW, asm.VPBROADCASTD), from)
		flags = o.do(asm.VPSHUFB, o.lanes(1, func(i int) int { return i / 16 }), few)
	default:
		flags = o.do(sized(o.size, nil, asm.VPMOVZXBW, asm.VPMOVZXBD, asm.VPMOVZXBQ), from)
	}
	asm.PREFETCHT0(indexed(heads, ahead, 1, 0))
	asm.ADDQ(imm(n), heads)
	return flags
}

func (o operator) fold() string {
	return o.function("fold"+o.name+o.kinds[0], "func(src *byte, bytes int, carry, identity Element) Element", func() {
		src := asm.Parameter("src")
		carry := o.element(o.size, "carry")
		identity := o.element(o.size, "identity")
		read := func(i int) vec { return o.load(at(src, i*o.bytes)) }
		if o.ordered || o.guard != nil {
			o.foldInOrder(carry, identity, src, read)
		} else {
			o.foldByLanes(carry, identity, read, src)
		}
		resultElement(carry)
	})
}

// foldGroup returns the number of vectors that a fold takes at a time, enough to hide
// the latency of an addition.
func (t target) foldGroup() int {
	if t == neon {
		return 8
	}
	return 4
}

// readGroups runs through the bytes of some sources by groups, and then by single vectors.
func (t target) readGroups(body func(vectors int), sources ...word) {
	bytes := asm.Parameter("bytes")
	for _, vectors := range []int{t.foldGroup(), 1} {
		loop := asm.CountDown
		if vectors > 1 && t != neon {
			loop = asm.AlignedCountDown
		}
		loop(bytes, vectors*t.bytes, func() {
			body(vectors)
			for _, src := range sources {
				prefetch(at(src, readAhead), vectors*t.bytes)
				asm.ADDQ(imm(vectors*t.bytes), src)
			}
		})
	}
}

// foldByLanes keeps a total in each lane of several vectors, and joins them last.
func (o operator) foldByLanes(carry, identity vec, read func(i int) vec, sources ...word) {
	totals := make([]vec, o.foldGroup())
	for i := range totals {
		totals[i] = o.load(identity)
	}
	o.readGroups(func(vectors int) {
		for i, total := range totals[:vectors] {
			o.move(o.combine(total, read(i)), total)
		}
	}, sources...)
	o.absorb(carry, o.prefixes(o.pairUp(totals, o.combine), identity))
}

// foldInOrder combines neighbouring elements until a group is one vector, and
// takes that into the carry.
func (o operator) foldInOrder(carry, identity vec, src word, read func(i int) vec) {
	neighbours := func(a, b vec) vec {
		return o.combine(o.shuffle(o.size, a, b, func(i int) int { return 2 * i }), o.shuffle(o.size, a, b, func(i int) int { return 2*i + 1 }))
	}
	take := func(v vec) { o.absorb(carry, o.prefixes(v, identity)) }
	o.readGroups(func(vectors int) {
		group := make([]vec, vectors)
		for i := range group {
			group[i] = read(i)
		}
		if o.guard == nil {
			take(o.pairUp(group, neighbours))
			return
		}
		o.guardGroup(carry, group, func() { take(o.pairUp(group, o.combine)) })
	}, src)
}

// guardGroup is guard for several vectors. The test looks at values alone, so their
// least stand for the group.
func (o operator) guardGroup(carry vec, group []vec, body func()) {
	o.guard(carry, o.pairUp(group, func(a, b vec) vec { return o.least(o.on, a, b) }), body)
}

// pairUp joins a power of two of vectors into one, as a balanced tree.
func (t target) pairUp(vectors []vec, join func(a, b vec) vec) vec {
	if half := len(vectors) / 2; half > 0 {
		return join(t.pairUp(vectors[:half], join), t.pairUp(vectors[half:], join))
	}
	return vectors[0]
}
