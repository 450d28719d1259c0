package main

import (
	"fmt"
	"math/bits"
)

// A target is a vector instruction set. Its methods emit an operation and return
// the new register that holds the result.
type target struct {
	name  string // as package isa has it
	bytes int    // in a vector
}

var (
	avx2   = target{"AVX2", 32}
	avx512 = target{"AVX512", 64}
	neon   = target{"NEON", 16}
)

// A number is the type of a vector's lanes.
type number struct {
	kind string
	size int
}

const signed, unsigned, float = "Int", "Uint", "Float"

func (n number) String() string { return fmt.Sprint(n.kind, 8*n.size) }

// kinds lists the reflect.Kinds of a type. With both signs, an integer type stands
// for its unsigned twin too.
func (n number) kinds(bothSigns bool) []string {
	kinds := []string{n.String()}
	if n.size == 8 && n.kind != float {
		kinds = append(kinds, n.kind)
	}
	if bothSigns && n.kind == signed {
		kinds = append(kinds, number{unsigned, n.size}.kinds(false)...)
	}
	return kinds
}

// numbers lists the types of some kinds from a size up.
func numbers(least int, kinds ...string) (all []number) {
	for _, kind := range kinds {
		for size := least; size <= 8; size *= 2 {
			if kind != float || size >= 4 {
				all = append(all, number{kind, size})
			}
		}
	}
	return all
}

func log2(n int) int { return bits.Len(uint(n)) - 1 }

// sized picks among the forms of an instruction for lanes of 1, 2, 4 and 8 bytes.
func sized(size int, forms ...instruction) instruction { return forms[log2(size)] }

func (t target) vec() vec {
	switch t {
	case neon:
		return asm.XMM()
	case avx2:
		return asm.YMM()
	}
	return asm.ZMM()
}

// do emits an instruction whose destination is a new vector.
func (t target) do(i instruction, sources ...op) vec {
	v := t.vec()
	i(append(sources, v)...)
	return v
}

func (t target) move(from, to op) {
	if t != avx512 {
		asm.VMOVDQU(from, to)
	} else {
		asm.VMOVDQU64(from, to)
	}
}

func (t target) load(from op) vec {
	v := t.vec()
	t.move(from, v)
	return v
}

// lanes returns a constant vector whose lane i holds f(i).
func (t target) lanes(size int, f func(i int) int) mem {
	data := make([]byte, t.bytes)
	for i := range data {
		data[i] = byte(f(i/size) >> (8 * (i % size)))
	}
	return constant(data)
}

func (t target) splat(size, value int) mem { return t.lanes(size, func(int) int { return value }) }

func (t target) broadcast(size int, w word) vec {
	x := asm.XMM()
	asm.VMOVQ(w, x)
	return t.do(sized(size, asm.VPBROADCASTB, asm.VPBROADCASTW, asm.VPBROADCASTD, asm.VPBROADCASTQ), x)
}

// element broadcasts a parameter of type kernel.Element.
func (t target) element(size int, name string) vec {
	half := func(field string) vec {
		w := asm.GP64()
		asm.Load(asm.Param(name).Field(field), w)
		return t.broadcast(min(size, 8), w)
	}
	if size < 16 {
		return half("Lo")
	}
	return t.do(asm.VPUNPCKLQDQ, half("Hi"), half("Lo"))
}

// resultElement returns the start of v as a kernel.Element.
func resultElement(v vec) {
	for i, field := range []string{"Lo", "Hi"} {
		w := asm.GP64()
		asm.VPEXTRQ(imm8(i), v.AsX(), w)
		asm.Store(w, asm.ReturnIndex(0).Field(field))
	}
}

// writeVectors emits the loop of a kernel with the parameters dst, bytes and
// stream: next makes the vector that belongs at an offset.
func (t target) writeVectors(next func(offset word) vec) { t.writeAfter(func(_, _, _ word) {}, next) }

// writeAfter is writeVectors with a faster way to start, unless it streams: lead
// writes some of dst up to end, and advances the offset.
func (t target) writeAfter(lead func(dst, offset, end word), next func(offset word) vec) {
	dst := asm.Parameter("dst")
	end := asm.Parameter("bytes")
	offset := asm.Copy(imm(0))
	stream := asm.GP8()
	loop := func(store func(from, to op)) {
		asm.CountUp(offset, end, t.bytes, func() { store(next(offset), indexed(dst, offset, 1, 0)) })
	}
	cached := func() {
		lead(dst, offset, end)
		loop(t.move)
	}
	if !t.streams() {
		cached()
		return
	}
	asm.Load(asm.Param("stream"), stream)
	asm.TESTB(stream, stream)
	asm.Either(asm.JNZ, func() { loop(asm.VMOVNTDQ) }, cached)
}

// streams reports whether the target has streaming stores. Arm's cores notice
// by themselves that a loop writes whole cache lines.
func (t target) streams() bool { return t != neon }

func (t target) xor(a vec, b op) vec { return t.do(asm.VXORPS, b, a) }
func (t target) and(a vec, b op) vec { return t.do(asm.VANDPS, b, a) }

// A mask says which lanes meet a condition. It is a mask register on AVX-512,
// and elsewhere a vector whose lanes are all ones or all zeros.
type mask = op

func (t target) compare(i instruction, sources ...op) mask {
	if t != avx512 {
		return t.do(i, sources...)
	}
	k := asm.K()
	i(append(sources, k)...)
	return k
}

// greater compares signed integers.
func (t target) greater(size int, a vec, b op) mask {
	return t.compare(sized(size, nil, nil, asm.VPCMPGTD, asm.VPCMPGTQ), b, a)
}

// choose takes each lane from yes or from no.
func (t target) choose(size int, m mask, yes, no vec) vec {
	if t == avx512 {
		return t.do(sized(size, asm.VPBLENDMB, asm.VPBLENDMW, asm.VPBLENDMD, asm.VPBLENDMQ), yes, no, m)
	}
	v := t.vec()
	asm.VPBLENDVB(m, yes, no, v)
	return v
}

// bitsOf returns a bit for each lane of 4 or 8 bytes.
func (t target) bitsOf(size int, m mask) word {
	w := asm.GP64()
	switch {
	case t == avx512:
		asm.KMOVW(m, w.As32())
	case size == 4:
		asm.VMOVMSKPS(m, w.As32())
	default:
		asm.VMOVMSKPD(m, w.As32())
	}
	return w
}

// counter returns the function that counts the bits from [target.bitsOf]. NEON looks them up.
func (t target) counter() func(set word) word {
	var counts word
	if t == neon {
		table := make([]byte, 1<<(t.bytes/4))
		for set := range table {
			table[set] = byte(bits.OnesCount(uint(set)))
		}
		counts = asm.Address(constant(table))
	}
	return func(set word) word {
		n := asm.GP64()
		if t == neon {
			asm.MOVBQZX(indexed(counts, set, 1, 0), n)
		} else {
			asm.POPCNTQ(set, n)
		}
		return n
	}
}

// loadSome reads the masked lanes of 4 or 8 bytes, touches no other memory, and
// takes the other lanes from rest.
func (t target) loadSome(size int, m mask, from mem, rest vec) vec {
	if t == avx512 {
		return t.do(sized(size, nil, nil, asm.VPBLENDMD, asm.VPBLENDMQ), from, rest, m)
	}
	v := t.vec()
	asm.VPMASKMOVD(from, m, v)
	return t.choose(size, m, v, rest)
}

// storeSome writes the masked lanes of 4 or 8 bytes.
func (t target) storeSome(size int, m mask, v vec, to mem) {
	if t == avx512 {
		sized(size, nil, nil, asm.VMOVDQU32, asm.VMOVDQU64)(v, m, to)
	} else {
		asm.VPMASKMOVD(v, m, to)
	}
}

func (t target) logic(onVectors instruction, onMasks func(a, b, to op), a, b mask) mask {
	if t != avx512 {
		return t.do(onVectors, a, b)
	}
	k := asm.K()
	onMasks(a, b, k)
	return k
}

func (t target) both(a, b mask) mask   { return t.logic(asm.VANDPS, asm.KANDW, a, b) }
func (t target) differ(a, b mask) mask { return t.logic(asm.VXORPS, asm.KXORW, a, b) }

// not inverts a mask of at most 16 lanes. In a mask register it sets the bits
// past the last lane too.
func (t target) not(m mask) mask {
	if t != avx512 {
		return t.do(asm.VXORPS, t.splat(1, -1), m)
	}
	k := asm.K()
	asm.KNOTW(m, k)
	return k
}
