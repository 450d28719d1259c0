package main

import (
	"slices"

	"github.com/hpcbench/hpcbench/tools/gen/internal/arm64"
)

// dwords spells a choice of lanes of any size from 4 bytes up as one of dwords.
func (t target) dwords(size int, source func(lane int) int) []int {
	per := size / 4
	from := make([]int, t.bytes/4)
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
func (t target) permute(size int, v vec, source func(lane int) int) vec {
	from := t.dwords(size, source)
	if slices.Equal(from, t.dwords(4, func(i int) int { return i })) {
		return v
	}
	if t == neon {
		return t.shuffle(size, v, v, source)
	}
	if s, ok := selector(from, 1, func(i int) int { return i &^ 3 }); ok {
		return t.do(asm.VPSHUFD, s, v)
	}
	if s, ok := selector(from, 2, func(i int) int { return i &^ 7 }); ok {
		return t.do(asm.VPERMQ, s, v)
	}
	return t.do(asm.VPERMD, v, t.load(t.lanes(4, func(i int) int { return from[i] })))
}

// shuffle is permute for the lanes of a followed by those of b. It needs no
// register for an index if some instruction makes the choice by an immediate.
func (t target) shuffle(size int, a, b vec, source func(lane int) int) vec {
	if t == neon {
		v := t.vec()
		arm64.Shuffle(asm, size, source, a, b, v)
		return v
	}
	from := t.dwords(size, source)
	n := t.bytes / 4
	if s, ok := selector(from, 1, func(i int) int { return i&^3 + i/2%2*n }); ok {
		return t.do(asm.VSHUFPS, s, b, a)
	}
	for half, unpack := range []instruction{asm.VPUNPCKLDQ, asm.VPUNPCKHDQ} {
		if slices.Equal(from, t.dwords(4, func(i int) int { return i&^3 + 2*half + i/2%2 + i%2*n })) {
			return t.do(unpack, b, a)
		}
	}
	if t == avx512 {
		if s, ok := selector(from, 4, func(i int) int { return i / 8 * n }); ok {
			return t.do(asm.VSHUFI32X4, s, b, a)
		}
		v := t.load(t.lanes(4, func(i int) int { return from[i] }))
		asm.VPERMI2D(b, a, v)
		return v
	}
	v := t.vec()
	if slices.Equal(from, t.dwords(16, func(half int) int { return from[4*half] / 4 })) {
		asm.VPERM2I128(imm8(from[0]/4|from[4]/4<<4), b, a, v)
		return v
	}
	// Each source is permuted alone. Lanes that it does not supply stay put.
	part := func(v vec, which int) vec {
		return t.permute(4, v, func(i int) int {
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
func (t target) shiftUp(v vec, bytes int, fill vec) vec {
	switch {
	case bytes == t.bytes:
		return fill
	case t == avx512 && bytes%4 == 0:
		return t.do(asm.VALIGND, imm8(16-bytes/4), fill, v)
	case bytes == 16:
		return t.shuffle(16, fill, v, func(half int) int { return half + 1 })
	}
	return t.do(asm.VPALIGNR, imm8(16-bytes), t.shiftUp(v, 16, fill), v)
}

// last broadcasts the last lane.
func (t target) last(size int, v vec) vec {
	if t == neon && size < 4 {
		return t.shuffle(size, v, v, func(int) int { return t.bytes/size - 1 })
	}
	if size < 4 {
		v = t.do(asm.VPSHUFB, t.lanes(1, func(i int) int { return 16 - size + i%size }), v)
		size = 4
	}
	return t.permute(size, v, func(int) int { return t.bytes/size - 1 })
}

// reverse turns the order of the lanes round.
func (t target) reverse(size int, v vec) vec {
	if t == neon {
		return t.shuffle(size, v, v, func(i int) int { return t.bytes/size - 1 - i })
	}
	if size < 4 {
		v = t.do(asm.VPSHUFB, t.lanes(1, func(i int) int { return i%16 ^ (4 - size) }), v)
		size = 4
	}
	return t.permute(size, v, func(i int) int { return t.bytes/size - 1 - i })
}

// separate moves the masked lanes of 4 or 8 bytes to the front, in order, and
// the others behind them. set is the mask's bits, and table is [target.separations].
func (t target) separate(v vec, set, table word) vec {
	if t == neon {
		return t.do(asm.VPSHUFB, indexed(table, set, t.bytes, 0), v)
	}
	entry := indexed(table, set, 8, 0)
	if t == avx512 {
		return t.do(asm.VPERMQ, v, t.do(asm.VPMOVZXBQ, entry))
	}
	return t.do(asm.VPERMD, v, t.do(asm.VPMOVZXBD, entry))
}

// separations returns the address of a table with a permutation for each mask
// of at most 8 lanes. An entry has 8 bytes, each the index of a lane on AVX-512
// and of a dword on AVX2. On NEON it has 16, each the index of a byte.
func (t target) separations(size int) word {
	lanes := t.bytes / size
	entryBytes := 8
	if t == neon {
		entryBytes = t.bytes
	}
	var data []byte
	for set := range 1 << lanes {
		for _, want := range []int{1, 0} {
			for i := range entryBytes {
				if set>>(i*lanes/entryBytes)&1 == want {
					data = append(data, byte(i))
				}
			}
		}
	}
	return asm.Address(constant(data))
}

// compress moves the masked lanes of 4 or 8 bytes to the front, on AVX-512. It
// merges into a copy, because on Zen the zeroing form waits for the old value of
// its destination.
func (t target) compress(size int, v vec, m mask) vec {
	packed := t.load(v)
	sized(size, nil, nil, asm.VPCOMPRESSD, asm.VPCOMPRESSQ)(v, m, packed)
	return packed
}
