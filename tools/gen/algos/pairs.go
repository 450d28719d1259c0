package main

import (
	"fmt"
	"math"
)

// encode emits the Encode of a kernel.Sorter. It follows stable.encode step by step.
func encode(u unit, size int) string {
	const signature = "func(words, keys *byte, n, at int, sign, negative, centre, indexMask int64)"
	return u.function(fmt.Sprint("encode", 8*size), signature, func() {
		integer, lanes, zero := number{signed, 8}, u.bytes/8, u.load(u.splat(1, 0))
		all := func(name string) vec { return u.broadcast(8, param(name)) }
		sign, negative, centre, indexMask := all("sign"), all("negative"), all("centre"), all("indexMask")
		index := u.add(integer, all("at"), u.load(u.lanes(8, func(i int) int { return i })))
		words, keys, i := param("words"), param("keys"), clone(imm(0))
		countUp(i, param("n"), lanes, func() {
			key := u.do(sized(size, nil, nil, asm.VPMOVSXDQ, func(o ...op) { u.move(o[0], o[1]) }), indexed(keys, i, size, 0))
			flip := u.and(u.whereLess(key, zero), negative)
			code := u.add(integer, u.xor(u.xor(key, sign), flip), u.and(flip, u.splat(8, 1)))
			if size == 4 {
				code = u.do(asm.VPSLLQ, imm8(32), code)
			} else {
				code = u.logarithmic(code, centre)
			}
			u.move(u.xor(u.do(asm.VANDNPS, code, indexMask), index), indexed(words, i, 8, 0))
			u.move(u.add(integer, index, u.load(u.splat(8, lanes))), index)
		})
	})
}

// whereLess returns all ones in each quadword of a that is less than b's, and elsewhere 0.
func (u unit) whereLess(a, b vec) vec {
	m := u.greater(8, b, a)
	if u == avx2 {
		return m.(vec)
	}
	v := u.vec()
	asm.VPMOVM2Q(m, v)
	return v
}

func (u unit) logarithmic(rank, centre vec) vec {
	integer, double := number{signed, 8}, number{float, 8}
	all := func(f float64) mem { return u.splat(8, int(math.Float64bits(f))) }
	below := u.whereLess(rank, centre)
	distance := u.xor(u.subtract(integer, rank, centre), below)
	// AVX2 converts no quadwords. Each half becomes the mantissa of a power of two.
	high := u.subtract(double, u.xor(u.do(asm.VPSRLQ, imm8(32), distance), all(0x1p84)), all(0x1p84+0x1p52))
	low := u.xor(u.and(distance, u.splat(8, 1<<32-1)), all(0x1p52))
	above1 := u.add(double, u.add(double, high, low), u.load(all(1)))
	return u.xor(u.do(asm.VPSLLQ, imm8(4), u.subtract(integer, above1, all(1))), below)
}

// fetch emits a kernel.Fetch. It has no vectors: Go lacks only the prefetch.
func fetch(u unit, keySize, valueSize int) string {
	const signature = "func(keys, values, pairs, words *byte, n int, indexMask int64)"
	return u.function(fmt.Sprintf("fetch%dx%d", 8*keySize, 8*valueSize), signature, func() {
		keys, values, pairs, words := param("keys"), param("values"), param("pairs"), param("words")
		indexMask, i, half := param("indexMask"), clone(imm(0)), max(keySize, valueSize)
		pair := func(ahead int) mem {
			index := clone(indexed(words, i, 8, 8*ahead))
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
		countUp(i, param("n"), 1, func() {
			asm.PREFETCHNTA(pair(fetchAhead))
			from := pair(0)
			move(keySize, from, keys)
			move(valueSize, from.Offset(half), values)
		})
	})
}

// fetchAhead is how many pairs cover the latency of memory.
const fetchAhead = 128
