package main

// pick returns the form of an instruction for a type. The forms are for signed
// and unsigned integers of 1 to 8 bytes, then floats of 4 and 8.
func (n number) pick(forms ...instruction) instruction {
	return forms[map[string]int{signed: 0, unsigned: 4, float: 6}[n.kind]+log2(n.size)]
}

// less compares lanes of 4 or 8 bytes.
func (u unit) less(n number, a, b vec) mask {
	const lessThan, lessThanQuiet = 1, 0x11
	switch {
	case n.kind == float:
		return u.compare(sized(n.size, nil, nil, asm.VCMPPS, asm.VCMPPD), imm8(lessThanQuiet), b, a)
	case n.kind == signed:
		return u.greater(n.size, b, a)
	case u == avx512:
		return u.compare(sized(n.size, nil, nil, asm.VPCMPUD, asm.VPCMPUQ), imm8(lessThan), b, a)
	}
	sign := u.splat(n.size, 1<<(8*n.size-1))
	return u.greater(n.size, u.xor(b, sign), u.xor(a, sign))
}

// lacksQuadwords reports whether the type has no minimum, maximum and product.
func (u unit) lacksQuadwords(n number) bool { return u == avx2 && n.size == 8 && n.kind != float }

// least returns b where it is less than a, and elsewhere a.
func (u unit) least(n number, a, b vec) vec {
	if u.lacksQuadwords(n) {
		return u.choose(8, u.less(n, b, a), b, a)
	}
	return u.do(n.pick(asm.VPMINSB, asm.VPMINSW, asm.VPMINSD, asm.VPMINSQ,
		asm.VPMINUB, asm.VPMINUW, asm.VPMINUD, asm.VPMINUQ, asm.VMINPS, asm.VMINPD), a, b)
}

// greatest returns b where it is greater than a, and elsewhere a.
func (u unit) greatest(n number, a, b vec) vec {
	if u.lacksQuadwords(n) {
		return u.choose(8, u.less(n, a, b), b, a)
	}
	return u.do(n.pick(asm.VPMAXSB, asm.VPMAXSW, asm.VPMAXSD, asm.VPMAXSQ,
		asm.VPMAXUB, asm.VPMAXUW, asm.VPMAXUD, asm.VPMAXUQ, asm.VMAXPS, asm.VMAXPD), a, b)
}

// wrapping is pick for an instruction that is the same for both signs.
func (n number) wrapping(b, w, d, q, ps, pd instruction) instruction {
	return n.pick(b, w, d, q, b, w, d, q, ps, pd)
}

func (u unit) equal(n number, a vec, b op) mask {
	if n.kind == float {
		return u.compare(sized(n.size, nil, nil, asm.VCMPPS, asm.VCMPPD), imm8(0), b, a)
	}
	return u.compare(sized(n.size, asm.VPCMPEQB, asm.VPCMPEQW, asm.VPCMPEQD, asm.VPCMPEQQ), b, a)
}

func (u unit) add(n number, a, b vec) vec {
	return u.do(n.wrapping(asm.VPADDB, asm.VPADDW, asm.VPADDD, asm.VPADDQ, asm.VADDPS, asm.VADDPD), b, a)
}

func (u unit) subtract(n number, a vec, b op) vec {
	return u.do(n.wrapping(asm.VPSUBB, asm.VPSUBW, asm.VPSUBD, asm.VPSUBQ, asm.VSUBPS, asm.VSUBPD), b, a)
}

func (u unit) multiply(n number, a, b vec) vec {
	switch {
	case n.size == 1: // by words, even and odd bytes apart
		even := u.and(u.do(asm.VPMULLW, b, a), u.splat(2, 0x00ff))
		return u.xor(even, u.do(asm.VPMULLW, u.and(b, u.splat(2, 0xff00)), u.do(asm.VPSRLW, imm8(8), a)))
	case u.lacksQuadwords(n): // by halves
		high := func(v vec) vec { return u.do(asm.VPSRLQ, imm8(32), v) }
		cross := u.add(n, u.do(asm.VPMULUDQ, high(a), b), u.do(asm.VPMULUDQ, a, high(b)))
		return u.add(n, u.do(asm.VPMULUDQ, a, b), u.do(asm.VPSLLQ, imm8(32), cross))
	}
	return u.do(n.wrapping(nil, asm.VPMULLW, asm.VPMULLD, asm.VPMULLQ, asm.VMULPS, asm.VMULPD), b, a)
}
