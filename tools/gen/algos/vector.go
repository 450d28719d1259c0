package main

import "fmt"

// vectorLoops emits the kernels of each kernel.Mover and kernel.Arithmetic.
func vectorLoops(t target) {
	if t.streams() {
		enter("streamers[isa.%s] = &streamer{%s, %s}", t.name, t.stream(), t.function("fence", "func()", asm.SFENCE))
	}
	for size := 1; size <= 16; size *= 2 {
		enter("movers[isa.%s][%d] = &Mover{%d, %s, %s}", t.name, log2(size), t.bytes, t.fill(size), t.reverseCopy(size))
	}
	for _, n := range numbers(1, signed, float) {
		if !t.multiplies(n) {
			continue
		}
		unique := "nil"
		if n.size >= 4 {
			unique = t.unique(n)
		}
		value := fmt.Sprintf("&Arithmetic{%d, %s, %s, %s, %s, %s}", t.bytes, t.sequence(n), t.difference(n), t.dot(n), t.find(n), unique)
		for _, kind := range n.kinds(true) {
			enter("arithmetic[isa.%s][reflect.%s] = %s", t.name, kind, value)
		}
	}
}

func (t target) stream() string {
	return t.function("stream", "func(dst, src, next *byte, bytes int)", func() {
		dst, src, next := asm.Parameter("dst"), asm.Parameter("src"), asm.Parameter("next")
		asm.CountDown(asm.Parameter("bytes"), cacheLine, func() {
			prefetch(at(next, 0), cacheLine)
			for i, v := range t.loadAll(src, cacheLine/t.bytes) {
				asm.VMOVNTDQ(v, at(dst, i*t.bytes))
			}
			for _, pointer := range []word{dst, src, next} {
				asm.ADDQ(imm(cacheLine), pointer)
			}
		})
	})
}

func (t target) fill(size int) string {
	return t.function(fmt.Sprint("fill", 8*size), "func(dst *byte, bytes int, stream bool, value Element)", func() {
		value := t.element(size, "value")
		t.writeVectors(func(word) vec { return value })
	})
}

func (t target) reverseCopy(size int) string {
	return t.function(fmt.Sprint("reverse", 8*size), "func(dst, src *byte, bytes int, stream bool)", func() {
		end := asm.Address(indexed(asm.Parameter("src"), asm.Parameter("bytes"), 1, 0))
		t.writeVectors(func(word) vec {
			asm.SUBQ(imm(t.bytes), end)
			asm.PREFETCHT0(at(end, -readAhead))
			return t.reverse(size, t.load(at(end, 0)))
		})
	})
}

func (t target) sequence(n number) string {
	return t.function("sequence"+n.String(), "func(dst *byte, bytes int, stream bool, at int, first, step Element)", func() {
		first := t.element(n.size, "first")
		step := t.element(n.size, "step")
		integer := number{signed, n.size}
		index := t.add(integer, t.broadcast(n.size, asm.Parameter("at")), t.load(t.lanes(n.size, func(i int) int { return i })))
		lanes := t.load(t.splat(n.size, t.bytes/n.size))
		t.writeVectors(func(word) vec {
			v := t.add(n, first, t.multiply(n, t.convert(n, index), step))
			t.move(t.add(integer, index, lanes), index)
			return v
		})
	})
}

// convert turns indices below 2³¹ into the type.
func (t target) convert(n number, index vec) vec {
	switch n {
	case number{float, 4}:
		return t.do(asm.VCVTDQ2PS, index)
	case number{float, 8}: // as the mantissa of 2⁵², whose last place is 1
		twoTo52 := t.splat(8, (1023+52)<<52)
		return t.subtract(n, t.xor(index, twoTo52), twoTo52)
	}
	return index
}

func (t target) difference(n number) string {
	return t.function("difference"+n.String(), "func(dst, src *byte, bytes int, stream bool)", func() {
		src := asm.Parameter("src")
		t.writeVectors(func(offset word) vec {
			asm.PREFETCHT0(indexed(src, offset, 1, readAhead))
			return t.subtract(n, t.load(indexed(src, offset, 1, 0)), indexed(src, offset, 1, -n.size))
		})
	})
}

func (t target) dot(n number) string {
	return t.function("dot"+n.String(), "func(a, b *byte, bytes int) Element", func() {
		a := asm.Parameter("a")
		b := asm.Parameter("b")
		zero := t.load(t.splat(1, 0))
		sum := t.load(zero)
		t.sum(n).foldByLanes(sum, zero, func(i int) vec {
			return t.multiply(n, t.load(at(a, i*t.bytes)), t.load(at(b, i*t.bytes)))
		}, a, b)
		resultElement(sum)
	})
}

func (t target) find(n number) string {
	return t.function("find"+n.String(), "func(src *byte, bytes int, value Element) int", func() {
		src := asm.Parameter("src")
		value := t.element(n.size, "value")
		found := asm.NewLabel("found")
		t.readGroups(func(vectors int) {
			m := t.equal(n, value, at(src, 0))
			for i := 1; i < vectors; i++ {
				m = t.logic(asm.VORPS, asm.KORQ, m, t.equal(n, value, at(src, i*t.bytes)))
			}
			if t == avx512 {
				asm.KORTESTQ(m, m)
			} else {
				asm.VPTEST(m, m)
			}
			asm.JNZ(found)
		}, src)
		asm.Place(found)
		asm.SUBQ(asm.Parameter("src"), src)
		result(src)
	})
}

func (t target) unique(n number) string {
	return t.function("unique"+n.String(), "func(dst, src *byte, bytes int) int", func() {
		dst := asm.Parameter("dst")
		src := asm.Parameter("src")
		kept := asm.Copy(imm(0))
		count := t.counter()
		var table word
		if t != avx512 {
			table = t.separations(n.size)
		}
		asm.CountDown(asm.Parameter("bytes"), t.bytes, func() {
			asm.PREFETCHT0(at(src, readAhead))
			v := t.load(at(src, 0))
			changed := t.not(t.equal(n, v, at(src, -n.size)))
			set := t.bitsOf(n.size, changed)
			if t != avx512 {
				v = t.separate(v, set, table)
			} else {
				v = t.compress(n.size, v, changed)
				asm.ANDQ(imm(1<<(t.bytes/n.size)-1), set)
			}
			t.move(v, indexed(dst, kept, n.size, 0))
			asm.ADDQ(count(set), kept)
			asm.ADDQ(imm(t.bytes), src)
		})
		result(kept)
	})
}
