package main

import "fmt"

// vectorLoops emits the kernels of each kernel.Mover and kernel.Arithmetic.
func vectorLoops(u unit) {
	enter("streamers[isa.%s] = &streamer{%s, %s}", u.name, u.stream(), u.function("fence", "func()", asm.SFENCE))
	for size := 1; size <= 16; size *= 2 {
		enter("movers[isa.%s][%d] = &Mover{%d, %s, %s}", u.name, log2(size), u.bytes, u.fill(size), u.reverseCopy(size))
	}
	for _, n := range numbers(1, signed, float) {
		unique := "nil"
		if n.size >= 4 {
			unique = u.unique(n)
		}
		value := fmt.Sprintf("&Arithmetic{%d, %s, %s, %s, %s, %s}", u.bytes, u.sequence(n), u.difference(n), u.dot(n), u.find(n), unique)
		for _, kind := range n.kinds(true) {
			enter("arithmetic[isa.%s][reflect.%s] = %s", u.name, kind, value)
		}
	}
}

func (u unit) stream() string {
	return u.function("stream", "func(dst, src, next *byte, bytes int)", func() {
		dst, src, next := param("dst"), param("src"), param("next")
		countDown(param("bytes"), cacheLine, func() {
			prefetch(at(next, 0), cacheLine)
			for i, v := range u.loadAll(src, cacheLine/u.bytes) {
				asm.VMOVNTDQ(v, at(dst, i*u.bytes))
			}
			for _, pointer := range []word{dst, src, next} {
				asm.ADDQ(imm(cacheLine), pointer)
			}
		})
	})
}

func (u unit) fill(size int) string {
	return u.function(fmt.Sprint("fill", 8*size), "func(dst *byte, bytes int, stream bool, value Element)", func() {
		value := u.element(size, "value")
		u.writeVectors(func(word) vec { return value })
	})
}

func (u unit) reverseCopy(size int) string {
	return u.function(fmt.Sprint("reverse", 8*size), "func(dst, src *byte, bytes int, stream bool)", func() {
		end := address(indexed(param("src"), param("bytes"), 1, 0))
		u.writeVectors(func(word) vec {
			asm.SUBQ(imm(u.bytes), end)
			asm.PREFETCHT0(at(end, -readAhead))
			return u.reverse(size, u.load(at(end, 0)))
		})
	})
}

func (u unit) sequence(n number) string {
	return u.function("sequence"+n.String(), "func(dst *byte, bytes int, stream bool, at int, first, step Element)", func() {
		first, step, integer := u.element(n.size, "first"), u.element(n.size, "step"), number{signed, n.size}
		index := u.add(integer, u.broadcast(n.size, param("at")), u.load(u.lanes(n.size, func(i int) int { return i })))
		lanes := u.load(u.splat(n.size, u.bytes/n.size))
		u.writeVectors(func(word) vec {
			v := u.add(n, first, u.multiply(n, u.convert(n, index), step))
			u.move(u.add(integer, index, lanes), index)
			return v
		})
	})
}

// convert turns indices below 2³¹ into the type.
func (u unit) convert(n number, index vec) vec {
	switch n {
	case number{float, 4}:
		return u.do(asm.VCVTDQ2PS, index)
	case number{float, 8}: // as the mantissa of 2⁵², whose last place is 1
		twoTo52 := u.splat(8, (1023+52)<<52)
		return u.subtract(n, u.xor(index, twoTo52), twoTo52)
	}
	return index
}

func (u unit) difference(n number) string {
	return u.function("difference"+n.String(), "func(dst, src *byte, bytes int, stream bool)", func() {
		src := param("src")
		u.writeVectors(func(offset word) vec {
			asm.PREFETCHT0(indexed(src, offset, 1, readAhead))
			return u.subtract(n, u.load(indexed(src, offset, 1, 0)), indexed(src, offset, 1, -n.size))
		})
	})
}

func (u unit) dot(n number) string {
	return u.function("dot"+n.String(), "func(a, b *byte, bytes int) Element", func() {
		a, b, zero := param("a"), param("b"), u.load(u.splat(1, 0))
		sum := u.load(zero)
		u.sum(n).foldByLanes(sum, zero, func(i int) vec {
			return u.multiply(n, u.load(at(a, i*u.bytes)), u.load(at(b, i*u.bytes)))
		}, a, b)
		resultElement(sum)
	})
}

func (u unit) find(n number) string {
	return u.function("find"+n.String(), "func(src *byte, bytes int, value Element) int", func() {
		src, value, found := param("src"), u.element(n.size, "value"), newLabel("found")
		u.readGroups(func(vectors int) {
			m := u.equal(n, value, at(src, 0))
			for i := 1; i < vectors; i++ {
				m = u.logic(asm.VORPS, asm.KORQ, m, u.equal(n, value, at(src, i*u.bytes)))
			}
			if u == avx512 {
				asm.KORTESTQ(m, m)
			} else {
				asm.VPTEST(m, m)
			}
			asm.JNZ(found)
		}, src)
		mark(found)
		asm.SUBQ(param("src"), src)
		result(src)
	})
}

func (u unit) unique(n number) string {
	return u.function("unique"+n.String(), "func(dst, src *byte, bytes int) int", func() {
		dst, src, kept := param("dst"), param("src"), clone(imm(0))
		var table word
		if u == avx2 {
			table = u.separations(n.size)
		}
		countDown(param("bytes"), u.bytes, func() {
			asm.PREFETCHT0(at(src, readAhead))
			v := u.load(at(src, 0))
			changed := u.not(u.equal(n, v, at(src, -n.size)))
			set := u.bitsOf(n.size, changed)
			if u == avx2 {
				v = u.separate(v, set, table)
			} else {
				v = u.compress(n.size, v, changed)
				asm.ANDQ(imm(1<<(u.bytes/n.size)-1), set)
			}
			u.move(v, indexed(dst, kept, n.size, 0))
			asm.ADDQ(count(set), kept)
			asm.ADDQ(imm(u.bytes), src)
		})
		result(kept)
	})
}
