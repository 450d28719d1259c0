package sort

import (
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/array"
)

// An entry is an element of the output.
type entry[K array.Key] struct {
	key    K
	at     int    // its index in the range that is summarised
	origin uint32 // its index in the input, or 0 for keys alone
}

func inOrder[K array.Key](a, b entry[K]) bool {
	return a.key < b.key || a.key == b.key && a.origin <= b.origin
}

// An orderSummary says whether a range of the output is in order, and has what is needed
// to join it to its neighbours. It ignores where NaNs are, since libraries differ on that.
type orderSummary[K array.Key] struct {
	length      int
	hasNumbers  bool // whether any key is no NaN
	first, last entry[K]
	outOfOrder  bool
	inversion   [2]entry[K] // the first neighbours that are out of order
}

// order summarises the whole list, on all CPUs.
func (l list[K]) order() orderSummary[K] {
	pieces := array.Pieces(len(l.keys), func(_, lo, hi int) orderSummary[K] { return l.orderOfRange(lo, hi) })
	var all orderSummary[K]
	for _, piece := range pieces {
		all = all.then(piece)
	}
	return all
}

func (l list[K]) orderOfRange(lo, hi int) orderSummary[K] {
	s := orderSummary[K]{length: hi - lo}
	var last entry[K]
	for i, key := range l.keys[lo:hi] {
		e := entry[K]{key: key, at: i}
		if l.values != nil {
			e.origin = indexOf(l.values[lo+i])
		}
		switch {
		case s.hasNumbers && inOrder(last, e): // This is the usual case, so it is tried first.
		case isNaN(key):
			continue
		case !s.hasNumbers:
			s.hasNumbers = true
			s.first = e
		case !s.outOfOrder:
			s.outOfOrder = true
			s.inversion = [2]entry[K]{last, e}
		}
		last = e
	}
	s.last = last
	return s
}

// then returns the summary of s's range and the range that follows it.
func (s orderSummary[K]) then(next orderSummary[K]) orderSummary[K] {
	for _, e := range []*entry[K]{&next.first, &next.last, &next.inversion[0], &next.inversion[1]} {
		e.at += s.length
	}
	s.length += next.length
	if !next.hasNumbers {
		return s
	}
	switch {
	case s.outOfOrder: // The first inversion stays.
	case s.hasNumbers && !inOrder(s.last, next.first):
		s.outOfOrder = true
		s.inversion = [2]entry[K]{s.last, next.first}
	default:
		s.outOfOrder = next.outOfOrder
		s.inversion = next.inversion
	}
	if !s.hasNumbers {
		s.hasNumbers = true
		s.first = next.first
	}
	s.last = next.last
	return s
}

// fault returns a *[bench.Wrong] for the first inversion, or nil if there is none.
func (s orderSummary[K]) fault() error {
	if !s.outOfOrder {
		return nil
	}
	a, b := s.inversion[0], s.inversion[1]
	if a.key == b.key {
		return bench.Wrongf("stable order", "keys[%d] = %v came from index %d, but the equal keys[%d] = %v from %d",
			a.at, a.key, a.origin, b.at, b.key, b.origin)
	}
	return bench.Wrongf("ascending order", "keys[%d] = %v is above keys[%d] = %v", a.at, a.key, b.at, b.key)
}
