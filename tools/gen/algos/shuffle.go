package main

import "slices"

// dwords spells a choice of lanes of any size from 4 bytes up as one of dwords.
func (u unit) dwords(size int, source func(lane int) int) []int {
	per, from := size/4, make([]int, u.bytes/4)
	for i := range from {
		from[i] = source(i/per)*per + i%per
	}
	return from
}

// selector returns the immediate of an instruction that fills four slots with
// groups of width dwords, if it can make the choice: slot s picks one of the
// four groups from dword base(i) on, where i is any dword that the slot fills.
func selector(from []int, width int, base func(i int) int) (op, bool) {
	bits := 0
	for s := range 4 {
		bits |= (from[s*width] - base(s*width)) / width & 3 << (2 * s)
	}
	for i, f := range from {
		if f != base(i)+bits>>(i/width%4*2)&3*width+i%width {
			return nil, false
		}
	}
	return imm8(bits), true
}

// permute returns the vector whose lane i is lane source(i) of v.
func (u unit) permute(size int, v vec, source func(lane int) int) vec {
	from := u.dwords(size, source)
	if slices.Equal(from, u.dwords(4, func(i int) int { return i })) {
		return v
	}
	if s, ok := selector(from, 1, func(i int) int { return i &^ 3 }); ok {
		return u.do(asm.VPSHUFD, s, v)
	}
	if s, ok := selector(from, 2, func(i int) int { return i &^ 7 }); ok {
		return u.do(asm.VPERMQ, s, v)
	}
	return u.do(asm.VPERMD, v, u.load(u.lanes(4, func(i int) int { return from[i] })))
}

// shuffle is permute for the lanes of a followed by those of b. It needs no
// register for an index if some instruction makes the choice by an immediate.
func (u unit) shuffle(size int, a, b vec, source func(lane int) int) vec {
	from, n := u.dwords(size, source), u.bytes/4
	if s, ok := selector(from, 1, func(i int) int { return i&^3 + i/2%2*n }); ok {
		return u.do(asm.VSHUFPS, s, b, a)
	}
	for half, unpack := range []instruction{asm.VPUNPCKLDQ, asm.VPUNPCKHDQ} {
		if slices.Equal(from, u.dwords(4, func(i int) int { return i&^3 + 2*half + i/2%2 + i%2*n })) {
			return u.do(unpack, b, a)
		}
	}
	if u == avx512 {
		if s, ok := selector(from, 4, func(i int) int { return i / 8 * n }); ok {
			return u.do(asm.VSHUFI32X4, s, b, a)
		}
		v := u.load(u.lanes(4, func(i int) int { return from[i] }))
		asm.VPERMI2D(b, a, v)
		return v
	}
	v := u.vec()
	if slices.Equal(from, u.dwords(16, func(half int) int { return from[4*half] / 4 })) {
		asm.VPERM2I128(imm8(from[0]/4|from[4]/4<<4), b, a, v)
		return v
	}
	// Each source is permuted alone. Lanes that it does not supply stay put.
	part := func(v vec, which int) vec {
		return u.permute(4, v, func(i int) int {
			if from[i]/n != which {
				return i
			}
			return from[i] % n
		})
	}
	fromB := 0
	for i, f := range from {
		fromB |= f / n << i
	}
	asm.VPBLENDD(imm8(fromB), part(b, 1), part(a, 0), v)
	return v
}

// shiftUp moves v to higher lanes by some bytes, and the end of fill in below.
func (u unit) shiftUp(v vec, bytes int, fill vec) vec {
	switch {
	case u == avx512 && bytes%4 == 0:
		return u.do(asm.VALIGND, imm8(16-bytes/4), fill, v)
	case bytes == 16:
		return u.shuffle(16, fill, v, func(half int) int { return half + 1 })
	}
	return u.do(asm.VPALIGNR, imm8(16-bytes), u.shiftUp(v, 16, fill), v)
}

// last broadcasts the last lane.
func (u unit) last(size int, v vec) vec {
	if size < 4 {
		v, size = u.do(asm.VPSHUFB, u.lanes(1, func(i int) int { return 16 - size + i%size }), v), 4
	}
	return u.permute(size, v, func(int) int { return u.bytes/size - 1 })
}

// reverse turns the order of the lanes round.
func (u unit) reverse(size int, v vec) vec {
	if size < 4 {
		v, size = u.do(asm.VPSHUFB, u.lanes(1, func(i int) int { return i%16 ^ (4 - size) }), v), 4
	}
	return u.permute(size, v, func(i int) int { return u.bytes/size - 1 - i })
}

// separate moves the masked lanes of 4 or 8 bytes to the front, in order, and
// the others behind them. set is the mask's bits, and table is [unit.separations].
func (u unit) separate(v vec, set, table word) vec {
	entry := indexed(table, set, 8, 0)
	if u == avx512 {
		return u.do(asm.VPERMQ, v, u.do(asm.VPMOVZXBQ, entry))
	}
	return u.do(asm.VPERMD, v, u.do(asm.VPMOVZXBD, entry))
}

// separations returns the address of a table with a permutation for each mask
// of at most 8 lanes. An entry has 8 bytes, each the index of a lane on AVX-512
// and of a dword on AVX2.
func (u unit) separations(size int) word {
	lanes := u.bytes / size
	var data []byte
	for set := range 1 << lanes {
		for _, want := range []int{1, 0} {
			for i := range 8 {
				if set>>(i*lanes/8)&1 == want {
					data = append(data, byte(i))
				}
			}
		}
	}
	return address(constant(data))
}

// compress moves the masked lanes of 4 or 8 bytes to the front, on AVX-512. It
// merges into a copy, because on Zen the zeroing form waits for the old value of
// its destination.
func (u unit) compress(size int, v vec, m mask) vec {
	packed := u.load(v)
	sized(size, nil, nil, asm.VPCOMPRESSD, asm.VPCOMPRESSQ)(v, m, packed)
	return packed
}
