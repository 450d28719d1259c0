package fft

// A case with several plans or callers has a member for each: a case of its own,
// with its own arrays. This file says what those cases are.

import (
	"slices"
	"strconv"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/element"
)

// lengthsOfPlans is how many lengths the plans of one case cycle through. It is
// odd, so that each length comes in both directions.
const lengthsOfPlans = 13

// member returns the case that one of a case's plans or callers solves.
func member(c bench.Case, i int) bench.Case {
	p := parse(c)
	switch {
	case p.callers > 1:
		return c
	case p.differ == inDetail && i%2 == 0:
		// The case itself comes between the others, to meet a cache of only one entry.
		return c
	case p.differ == inDetail:
		changed := c.With(details[i/2%len(details)](p))
		if validate(changed) != nil || preservable(parse(changed)) != nil {
			return c
		}
		return changed
	}
	if i%2 == 1 {
		c = c.With(otherDirection(p))
	}
	p.shape[len(p.shape)-1] += i % lengthsOfPlans
	return c.With("n", bench.FormatShape(p.shape))
}

// A detail changes one thing in a case that a library's cache of plans, or of
// their tables, must not overlook. It returns an axis and its new value.
type detail func(params) (axis, value string)

var details = [...]detail{
	otherDirection,
	func(p params) (string, string) { return "place", string(other(p.place, outOfPlace, inPlace)) },
	otherDomain,
	func(p params) (string, string) { return "batch", strconv.Itoa(p.batch + 1) },
	func(p params) (string, string) { return "stride", p.raised(p.stride, 1, 0) },
	func(p params) (string, string) { return "stride", p.raised(p.stride, 0, 1) },
	func(p params) (string, string) { return "pad", p.raised(p.pad, 1, 0) },
	func(p params) (string, string) { return "pad", p.raised(p.pad, 0, 1) },
	func(p params) (string, string) { return "gap", p.raised(p.gap, 1, 0) },
	func(p params) (string, string) { return "gap", p.raised(p.gap, 0, 1) },
	func(p params) (string, string) { return "offset", p.raised(p.offset, 1, 0) },
	func(p params) (string, string) { return "offset", p.raised(p.offset, 0, 1) },
	func(p params) (string, string) {
		return "interleave", string(other(p.interleave, interleaveBoth, interleaveNone))
	},
	reversedShape,
	func(p params) (string, string) { return "n", strconv.Itoa(points(p.shape)) },
	longerShape,
}

// other returns b if the value is a, and otherwise a.
func other[T comparable](value, a, b T) T {
	if value == a {
		return b
	}
	return a
}

func otherDirection(p params) (axis, value string) {
	return "dir", string(other(p.dir, forward, inverse))
}

// otherDomain exchanges real and complex. It keeps the precision, of which a library
// may have only one.
func otherDomain(p params) (axis, value string) {
	if p.element.Number() == element.Float32 {
		return "type", other(p.element, element.C64, element.F32).String()
	}
	return "type", other(p.element, element.C128, element.F64).String()
}

// raised spells a larger value of an axis. In place, both arrays get the whole increase.
func (p *params) raised(value perArray, onInput, onOutput int) string {
	if p.place == inPlace {
		return strconv.Itoa(value.in + onInput + onOutput)
	}
	return bench.FormatShape([]int{value.in + onInput, value.out + onOutput})
}

func reversedShape(p params) (axis, value string) {
	shape := slices.Clone(p.shape)
	slices.Reverse(shape)
	return "n", bench.FormatShape(shape)
}

func longerShape(p params) (axis, value string) {
	shape := slices.Clone(p.shape)
	shape[0]++
	return "n", bench.FormatShape(shape)
}
