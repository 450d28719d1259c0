package datatype

import (
	"errors"
	"math"
)

// ErrOverflow is the error of a type whose size or offsets do not fit an int.
var ErrOverflow = errors.New("size or offset overflows")

// Size returns the bytes of data in the type: those that travel.
func (t Type) Size() int { return t.get().size }

// Elements returns the number of entries in the type map.
func (t Type) Elements() int { return t.get().elements }

// Alignment returns the strictest alignment of a basic type in the type map,
// or 0 if there is none.
func (t Type) Alignment() int { return t.get().alignment }

// LowerBound returns the offset at which an element of the type begins.
func (t Type) LowerBound() int { return t.get().lowerBound }

// UpperBound returns the offset at which an element of the type ends.
func (t Type) UpperBound() int { return t.LowerBound() + t.Extent() }

// Extent returns the step in bytes from one element to the next. It is
// negative if Resized made it so.
func (t Type) Extent() int { return t.get().extent }

// TrueLowerBound returns the offset of the first byte of data, or 0 if there is none.
func (t Type) TrueLowerBound() int { return t.get().data.low }

// TrueExtent returns the bytes from the first byte of data to just past the last.
func (t Type) TrueExtent() int { return t.get().data.high - t.get().data.low }

// Marked reports whether the bounds come from the markers that Resized,
// Subarray and Darray set, and not from the data.
func (t Type) Marked() bool { return t.get().markers.present }

type measures struct {
	size, elements, alignment int
	lowerBound, extent        int
	data, markers             span
}

// A span is the least start and the greatest end of some entries of a type map.
type span struct {
	low, high int
	present   bool
}

// cover widens s by copies of old at offsets from first to last.
func (s *span) cover(old span, first, last int, c *checked) {
	if !old.present {
		return
	}
	low := c.add(old.low, first)
	high := c.add(old.high, last)
	if s.present {
		low = min(low, s.low)
		high = max(high, s.high)
	}
	*s = span{low, high, true}
}

// measure works out the measures of a derived type from its groups.
func (n *node) measure() error {
	var c checked
	for g := range n.groups(&c) {
		n.include(g, &c)
	}
	if n.spec.Kind == KindResized {
		n.markers = span{n.spec.LowerBound, c.add(n.spec.LowerBound, n.spec.Extent), true}
	}
	trueExtent := c.add(n.data.high, -n.data.low)
	if n.markers.present {
		n.lowerBound = n.markers.low
		n.extent = c.add(n.markers.high, -n.markers.low)
	} else if n.data.present {
		n.lowerBound = n.data.low
		n.extent = c.add(trueExtent, n.alignment-1) / n.alignment * n.alignment
		c.add(n.lowerBound, n.extent) // The upper bound must not overflow either.
	}
	if c.overflow {
		return ErrOverflow
	}
	return nil
}

// include adds the entries of a group to the measures.
func (m *measures) include(g Group, c *checked) {
	old := g.Type.get()
	// Either step may be negative, so the least and the greatest offset take what suits them.
	lastBlock := c.mul(g.Count-1, g.Stride)
	lastElement := c.mul(g.Length-1, old.extent)
	least := c.add(g.Offset, c.add(min(lastBlock, 0), min(lastElement, 0)))
	greatest := c.add(g.Offset, c.add(max(lastBlock, 0), max(lastElement, 0)))
	m.data.cover(old.data, least, greatest, c)
	m.markers.cover(old.markers, least, greatest, c)
	m.size = c.add(m.size, c.mul(g.Count, c.mul(g.Length, old.size)))
	m.elements += g.Count * g.Length * old.elements // This is at most the size.
	m.alignment = max(m.alignment, old.alignment)
}

// checked is arithmetic that remembers an overflow. The least int counts as an
// overflow, so that every result can be negated.
type checked struct{ overflow bool }

func (c *checked) add(a, b int) int {
	sum := a + b
	if (sum > a) != (b > 0) || sum == math.MinInt {
		c.overflow = true
	}
	return sum
}

func (c *checked) mul(a, b int) int {
	product := a * b
	if product == math.MinInt || (a != 0 && product/a != b) {
		c.overflow = true
	}
	return product
}
