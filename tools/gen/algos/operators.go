package main

import "fmt"

// An operator is how to combine two vectors of elements, element by element.
type operator struct {
	unit
	name    string   // of its kernel.Operation
	on      number   // the type of an element, or of its parts
	kinds   []string // the reflect.Kinds that it serves
	size    int      // of an element
	combine func(first, second vec) vec

	ordered bool // it is not commutative
	// slides says that a scan repays the longer code of [operator.slide]. Floats
	// do not use it, since each lane would gather a rounding error of its own.
	slides bool
	// unless, if set, emits body behind a quick test that skips it when no element
	// of v can change the carry.
	unless func(carry, v vec, body func())
}

func (u unit) operators() (all []operator) {
	on := func(n number, f func(number, vec, vec) vec) func(a, b vec) vec {
		return func(a, b vec) vec { return f(n, a, b) }
	}
	for _, n := range numbers(1, signed, float) {
		all = append(all, u.sum(n))
	}
	for _, n := range numbers(1, signed, unsigned, float) {
		all = append(all,
			operator{unit: u, name: "Min", on: n, kinds: n.kinds(false), size: n.size, combine: on(n, u.least)},
			operator{unit: u, name: "Max", on: n, kinds: n.kinds(false), size: n.size, combine: on(n, u.greatest)})
	}
	for _, n := range numbers(4, float) {
		kinds := []string{fmt.Sprint("Complex", 16*n.size)}
		all = append(all,
			operator{unit: u, name: "Sum", on: n, kinds: kinds, size: 2 * n.size, combine: on(n, u.add)},
			operator{unit: u, name: "ComplexProduct", on: n, kinds: kinds, size: 2 * n.size, combine: on(n, u.complexProduct)},
			operator{unit: u, name: "MinPositive", on: n, kinds: n.kinds(false), size: n.size, combine: on(n, u.minPositive)})
	}
	for _, n := range numbers(4, signed, unsigned, float) {
		all = append(all, operator{unit: u, name: "ArgMin", on: n, kinds: n.kinds(false), size: 2 * n.size,
			combine: on(n, u.argMin), unless: func(carry, v vec, body func()) { u.unlessAllGreater(n, carry, v, body) }})
	}
	for _, n := range numbers(4, signed) {
		all = append(all, operator{unit: u, name: "Affine", on: n, kinds: n.kinds(true), size: 2 * n.size, combine: on(n, u.compose), ordered: true, slides: u == avx512})
	}
	return all
}

func (u unit) sum(n number) operator {
	return operator{unit: u, name: "Sum", on: n, kinds: n.kinds(true), size: n.size, slides: n.kind != float && n.size >= 4,
		combine: func(a, b vec) vec { return u.add(n, a, b) }}
}

// part copies one of the two parts of each element over both.
func (u unit) part(n number, v vec, which int) vec {
	return u.permute(n.size, v, func(i int) int { return i&^1 + which })
}

func (u unit) minPositive(n number, a, b vec) vec {
	lesser := u.least(n, a, b)
	return u.choose(n.size, u.less(n, u.load(u.splat(1, 0)), lesser), lesser, u.greatest(n, a, b))
}

func (u unit) complexProduct(n number, a, b vec) vec {
	product := u.multiply(n, u.permute(n.size, a, func(i int) int { return i ^ 1 }), u.part(n, b, 1))
	sized(n.size, nil, nil, asm.VFMADDSUB231PS, asm.VFMADDSUB231PD)(u.part(n, b, 0), a, product)
	return product
}

// compose turns (a, b) and (c, d) into (ca, cb + d).
func (u unit) compose(n number, first, second vec) vec {
	offsets := u.and(second, u.lanes(n.size, func(i int) int { return -(i % 2) }))
	return u.add(n, u.multiply(n, first, u.part(n, second, 0)), offsets)
}

func (u unit) argMin(n number, first, second vec) vec {
	// The index is the dword after the value. Copied over the whole element, it
	// compares the same in lanes of any size.
	index := func(v vec) vec {
		dwords := n.size / 2
		return u.permute(4, v, func(i int) int { return i/dwords*dwords + dwords/2 })
	}
	a, b := u.part(n, first, 0), u.part(n, second, 0)
	earlier := u.both(u.equal(n, a, b), u.greater(n.size, index(first), index(second)))
	return u.choose(n.size, u.differ(u.less(n, b, a), earlier), second, first)
}

// unlessAllGreater skips body if each value in v is greater than the carry's. A
// running minimum seldom changes: about ln n times in n random values.
func (u unit) unlessAllGreater(n number, carry, v vec, body func()) {
	values := 0x5555 & (1<<(u.bytes/n.size) - 1)
	set := u.bitsOf(n.size, u.less(n, carry, v))
	asm.NOTQ(set)
	asm.TESTQ(imm(values), set)
	unless(asm.JZ, body)
}
