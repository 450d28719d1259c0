package main

import (
	"fmt"
	"slices"
)

// An operator is how to combine two vectors of elements, element by element.
type operator struct {
	target
	name    string   // of its kernel.Operation
	on      number   // the type of an element, or of its parts
	kinds   []string // the reflect.Kinds that it serves
	size    int      // of an element
	combine func(first, second vec) vec

	ordered bool // it is not commutative
	// slides says that a scan repays the longer code of [operator.slide]. Sums of
	// floats do not use it, since each lane would gather a rounding error of its own.
	slides bool
	// guard, if set, emits body behind a quick test that skips it when no element
	// of v can change the carry.
	guard func(carry, v vec, body func())
}

func (t target) operators() (all []operator) {
	on := func(n number, f func(number, vec, vec) vec) func(a, b vec) vec {
		return func(a, b vec) vec { return f(n, a, b) }
	}
	for _, n := range numbers(1, signed, float) {
		all = append(all, t.sum(n))
	}
	for _, n := range numbers(1, signed, unsigned, float) {
		all = append(all,
			operator{target: t, name: "Min", on: n, kinds: n.kinds(false), size: n.size, combine: on(n, t.least), slides: t == neon},
			operator{target: t, name: "Max", on: n, kinds: n.kinds(false), size: n.size, combine: on(n, t.greatest), slides: t == neon})
	}
	for _, n := range numbers(4, float) {
		kinds := []string{fmt.Sprint("Complex", 16*n.size)}
		all = append(all,
			operator{target: t, name: "Sum", on: n, kinds: kinds, size: 2 * n.size, combine: on(n, t.add)},
			operator{target: t, name: "ComplexProduct", on: n, kinds: kinds, size: 2 * n.size, combine: on(n, t.complexProduct)},
			operator{target: t, name: "MinPositive", on: n, kinds: n.kinds(false), size: n.size, combine: on(n, t.minPositive)})
	}
	for _, n := range numbers(4, signed, unsigned, float) {
		all = append(all, operator{target: t, name: "ArgMin", on: n, kinds: n.kinds(false), size: 2 * n.size,
			combine: on(n, t.argMin), guard: func(carry, v vec, body func()) { t.skipIfAllGreater(n, carry, v, body) }})
	}
	for _, n := range numbers(4, signed) {
		all = append(all, operator{target: t, name: "Affine", on: n, kinds: n.kinds(true), size: 2 * n.size, combine: on(n, t.compose), ordered: true, slides: t == avx512})
	}
	return slices.DeleteFunc(all, operator.losesToPlainGo)
}

// losesToPlainGo reports whether the operator is better left to the portable path. On
// Neoverse N1 and N2, NEON multiplies integers too slowly, and one complex number is no gain.
func (o operator) losesToPlainGo() bool {
	return o.target == neon && (o.name == "Affine" || o.name == "ComplexProduct" && o.size == o.bytes)
}

func (t target) sum(n number) operator {
	return operator{target: t, name: "Sum", on: n, kinds: n.kinds(true), size: n.size, slides: n.kind != float && (n.size >= 4 || t == neon),
		combine: func(a, b vec) vec { return t.add(n, a, b) }}
}

// part copies one of the two parts of each element over both.
func (t target) part(n number, v vec, which int) vec {
	return t.permute(n.size, v, func(i int) int { return i&^1 + which })
}

func (t target) minPositive(n number, a, b vec) vec {
	lesser := t.least(n, a, b)
	return t.choose(n.size, t.less(n, t.load(t.splat(1, 0)), lesser), lesser, t.greatest(n, a, b))
}

func (t target) complexProduct(n number, a, b vec) vec {
	product := t.multiply(n, t.permute(n.size, a, func(i int) int { return i ^ 1 }), t.part(n, b, 1))
	sized(n.size, nil, nil, asm.VFMADDSUB231PS, asm.VFMADDSUB231PD)(t.part(n, b, 0), a, product)
	return product
}

// compose turns (a, b) and (c, d) into (ca, cb + d).
func (t target) compose(n number, first, second vec) vec {
	offsets := t.and(second, t.lanes(n.size, func(i int) int { return -(i % 2) }))
	return t.add(n, t.multiply(n, first, t.part(n, second, 0)), offsets)
}

func (t target) argMin(n number, first, second vec) vec {
	// The index is the dword after the value. Copied over the whole element, it
	// compares the same in lanes of any size.
	index := func(v vec) vec {
		dwords := n.size / 2
		return t.permute(4, v, func(i int) int { return i/dwords*dwords + dwords/2 })
	}
	a, b := t.part(n, first, 0), t.part(n, second, 0)
	earlier := t.both(t.equal(n, a, b), t.greater(n.size, index(first), index(second)))
	return t.choose(n.size, t.differ(t.less(n, b, a), earlier), second, first)
}

// skipIfAllGreater skips body if each value in v is greater than the carry's. A
// running minimum seldom changes: about ln n times in n random values.
func (t target) skipIfAllGreater(n number, carry, v vec, body func()) {
	values := 0x5555 & (1<<(t.bytes/n.size) - 1)
	set := t.bitsOf(n.size, t.less(n, carry, v))
	asm.NOTQ(set)
	asm.TESTQ(imm(values), set)
	asm.Unless(asm.JZ, body)
}
