package main

import "github.com/hpcbench/hpcbench/tools/gen/internal/arm64"

// pick returns the form of an instruction for a type. The forms are for signed
// and unsigned integers of 1 to 8 bytes, then floats of 4 and 8.
func (n number) pick(forms ...instruction) instruction {
	return forms[map[string]int{signed: 0, unsigned: 4, float: 6}[n.kind]+log2(n.size)]
}

// less compares lanes of 4 or 8 bytes.
func (t target) less(n number, a, b vec) mask {
	const lessThan, lessThanQuiet = 1, 0x11
	switch {
	case n.kind == float:
		return t.compare(sized(n.size, nil, nil, asm.VCMPPS, asm.VCMPPD), imm8(lessThanQuiet), b, a)
	case n.kind == signed:
		return t.greater(n.size, b, a)
	case t == neon:
		return t.compare(arm64.Above(asm, n.size), a, b)
	case t == avx512:
		return t.compare(sized(n.size, nil, nil, asm.VPCMPUD, asm.VPCMPUQ), imm8(lessThan), b, a)
	}
	sign := t.splat(n.size, 1<<(8*n.size-1))
	return t.greater(n.size, t.xor(b, sign), t.xor(a, sign))
}

// lacksQuadwords reports whether the target has no minimum, maximum or product for the type.
func (t target) lacksQuadwords(n number) bool { return t != avx512 && n.size == 8 && n.kind != float }

// multiplies reports whether the target's products of the type are faster than plain Go's.
// NEON would need a dozen instructions for two quadwords.
func (t target) multiplies(n number) bool { return t != neon || !t.lacksQuadwords(n) }

// least returns b where it is less than a, and elsewhere a.
func (t target) least(n number, a, b vec) vec {
	if t.lacksQuadwords(n) {
		return t.choose(8, t.less(n, b, a), b, a)
	}
	return t.do(n.pick(asm.VPMINSB, asm.VPMINSW, asm.VPMINSD, asm.VPMINSQ,
		asm.VPMINUB, asm.VPMINUW, asm.VPMINUD, asm.VPMINUQ, asm.VMINPS, asm.VMINPD), a, b)
}

// greatest returns b where it is greater than a, and elsewhere a.
func (t target) greatest(n number, a, b vec) vec {
	if t.lacksQuadwords(n) {
		return t.choose(8, t.less(n, a, b), b, a)
	}
	return t.do(n.pick(asm.VPMAXSB, asm.VPMAXSW, asm.VPMAXSD, asm.VPMAXSQ,
		asm.VPMAXUB, asm.VPMAXUW, asm.VPMAXUD, asm.VPMAXUQ, asm.VMAXPS, asm.VMAXPD), a, b)
}

// wrapping is pick for an instruction that is the same for both signs.
func (n number) wrapping(b, w, d, q, ps, pd instruction) instruction {
	return n.pick(b, w, d, q, b, w, d, q, ps, pd)
}

func (t target) equal(n number, a vec, b op) mask {
	if n.kind == float {
		return t.compare(sized(n.size, nil, nil, asm.VCMPPS, asm.VCMPPD), imm8(0), b, a)
	}
	return t.compare(sized(n.size, asm.VPCMPEQB, asm.VPCMPEQW, asm.VPCMPEQD, asm.VPCMPEQQ), b, a)
}

func (t target) add(n number, a, b vec) vec {
	return t.do(n.wrapping(asm.VPADDB, asm.VPADDW, asm.VPADDD, asm.VPADDQ, asm.VADDPS, asm.VADDPD), b, a)
}

func (t target) subtract(n number, a vec, b op) vec {
	return t.do(n.wrapping(asm.VPSUBB, asm.VPSUBW, asm.VPSUBD, asm.VPSUBQ, asm.VSUBPS, asm.VSUBPD), b, a)
}

func (t target) multiply(n number, a, b vec) vec {
	switch {
	case n.size == 1: // by words, even and odd bytes apart
		even := t.and(t.do(asm.VPMULLW, b, a), t.splat(2, 0x00ff))
		return t.xor(even, t.do(asm.VPMULLW, t.and(b, t.splat(2, 0xff00)), t.do(asm.VPSRLW, imm8(8), a)))
	case t.lacksQuadwords(n): // by halves
		high := func(v vec) vec { return t.do(asm.VPSRLQ, imm8(32), v) }
		cross := t.add(n, t.do(asm.VPMULUDQ, high(a), b), t.do(asm.VPMULUDQ, a, high(b)))
		return t.add(n, t.do(asm.VPMULUDQ, a, b), t.do(asm.VPSLLQ, imm8(32), cross))
	}
	return t.do(n.wrapping(nil, asm.VPMULLW, asm.VPMULLD, asm.VPMULLQ, asm.VMULPS, asm.VMULPD), b, a)
}
