package main

import (
	"fmt"
	"math"
)

// encode emits the Encode of a kernel.Sorter. It follows stable.encode step by step.
func encode(t target, size int) string {
	const signature = "func(words, keys *byte, n, at int, sign, negative, centre, indexMask int64)"
	return t.function(fmt.Sprint("encode", 8*size), signature, func() {
		integer := number{signed, 8}
		lanes := t.bytes / 8
		zero := t.load(t.splat(1, 0))
		all := func(name string) vec { return t.broadcast(8, asm.Parameter(name)) }
		sign, negative, centre, indexMask := all("sign"), all("negative"), all("centre"), all("indexMask")
		index := t.add(integer, all("at"), t.load(t.lanes(8, func(i int) int { return i })))
		words := asm.Parameter("words")
		keys := asm.Parameter("keys")
		i := asm.Copy(imm(0))
		asm.CountUp(i, asm.Parameter("n"), lanes, func() {
			key := t.do(sized(size, nil, nil, asm.VPMOVSXDQ, func(o ...op) { t.move(o[0], o[1]) }), indexed(keys, i, size, 0))
			flip := t.and(t.whereLess(key, zero), negative)
			code := t.add(integer, t.xor(t.xor(key, sign), flip), t.and(flip, t.splat(8, 1)))
			if size == 4 {
				code = t.do(asm.VPSLLQ, imm8(32), code)
			} else {
				code = t.logarithmic(code, centre)
			}
			t.move(t.xor(t.do(asm.VANDNPS, code, indexMask), index), indexed(words, i, 8, 0))
			t.move(t.add(integer, index, t.load(t.splat(8, lanes))), index)
		})
	})
}

// whereLess returns all ones in each quadword of a that is less than b's, and elsewhere 0.
func (t target) whereLess(a, b vec) vec {
	m := t.greater(8, b, a)
	if t != avx512 {
		return m.(vec)
	}
	v := t.vec()
	asm.VPMOVM2Q(m, v)
	return v
}

func (t target) logarithmic(rank, centre vec) vec {
	integer, double := number{signed, 8}, number{float, 8}
	all := func(f float64) mem { return t.splat(8, int(math.Float64bits(f))) }
	below := t.whereLess(rank, centre)
	distance := t.xor(t.subtract(integer, rank, centre), below)
	// AVX2 converts no quadwords. Each half becomes the mantissa of a power of two.
	high := t.subtract(double, t.xor(t.do(asm.VPSRLQ, imm8(32), distance), all(0x1p84)), all(0x1p84+0x1p52))
	low := t.xor(t.and(distance, t.splat(8, 1<<32-1)), all(0x1p52))
	above1 := t.add(double, t.add(double, high, low), t.load(all(1)))
	return t.xor(t.do(asm.VPSLLQ, imm8(4), t.subtract(integer, above1, all(1))), below)
}

// fetch emits a kernel.Fetch. It has no vectors: Go lacks only the prefetch.
func fetch(t target, keySize, valueSize int) string {
	const signature = "func(keys, values, pairs, words *byte, n int, indexMask int64)"
	return t.function(fmt.Sprintf("fetch%dx%d", 8*keySize, 8*valueSize), signature, func() {
		keys, values, pairs, words := asm.Parameter("keys"), asm.Parameter("values"), asm.Parameter("pairs"), asm.Parameter("words")
		indexMask := asm.Parameter("indexMask")
		i := asm.Copy(imm(0))
		half := max(keySize, valueSize)
		pair := func(ahead int) mem {
			index := asm.Copy(indexed(words, i, 8, 8*ahead))
			asm.ANDQ(indexMask, index)
			asm.ADDQ(index, index)
			return indexed(pairs, index, half, 0)
		}
		move := func(size int, from mem, to word) {
			w := asm.GP64()
			if size == 4 {
				asm.MOVL(from, w.As32())
				asm.MOVL(w.As32(), indexed(to, i, size, 0))
			} else {
				asm.MOVQ(from, w)
				asm.MOVQ(w, indexed(to, i, size, 0))
			}
		}
		asm.CountUp(i, asm.Parameter("n"), 1, func() {
			asm.PREFETCHNTA(pair(fetchAhead))
			from := pair(0)
			move(keySize, from, keys)
			move(valueSize, from.Offset(half), values)
		})
	})
}

// fetchAhead is how many pairs cover the latency of memory.
const fetchAhead = 128
