package layout

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/reference"
	"github.com/hpcbench/hpcbench/suites/internal/layout/tree"
)

// hasOpenBounds reports whether the standard leaves the bounds of a type to the
// library. Bounds that markers set are never open. Otherwise the standard pads the
// type map to an alignment that it does not state, and takes a minimum that an empty
// map does not have. So bounds count as settled only if the letter of the standard
// agrees with the usual practice.
func hasOpenBounds(t datatype.Type) bool {
	s := t.Spec()
	switch {
	case s.Kind == datatype.KindBasic || s.Kind == datatype.KindResized:
		return false
	case slices.ContainsFunc(s.Types, hasOpenBounds):
		return true
	case t.Marked():
		return false
	}
	return t.Size() == 0 || !hasUsualBounds(t)
}

// hasUsualBounds reports whether a type's bounds are those of the usual practice:
// to span the bounds of the members, and to pad a struct as C does.
func hasUsualBounds(t datatype.Type) bool {
	low := math.MaxInt
	high := math.MinInt
	for g := range t.Groups() {
		from, to := boundsOf(g)
		low = min(low, from)
		high = max(high, to)
	}
	if t.Kind() == datatype.KindStruct && (t.Marked() || hasAlignedMembers(t)) {
		high = low + roundUp(high-low, t.Alignment())
	}
	return low == t.LowerBound() && high == t.UpperBound()
}

// boundsOf returns the least lower bound and the greatest upper bound of a group's
// elements, whose extent is not negative.
func boundsOf(g datatype.Group) (low, high int) {
	lastBlock := (g.Count - 1) * g.Stride
	lastElement := (g.Length - 1) * g.Type.Extent()
	low = g.Offset + min(lastBlock, 0) + g.Type.LowerBound()
	high = g.Offset + max(lastBlock, 0) + lastElement + g.Type.UpperBound()
	return low, high
}

// hasAlignedMembers reports whether each member lies at a multiple of its alignment.
func hasAlignedMembers(t datatype.Type) bool {
	for g := range t.Groups() {
		if g.Offset%max(g.Type.Alignment(), 1) != 0 {
			return false
		}
	}
	return true
}

// hasSettledOffsets reports whether no offset in the type map depends on an open extent.
func hasSettledOffsets(t datatype.Type) bool {
	s := t.Spec()
	for i, old := range s.Types {
		singleMember := s.Kind == datatype.KindStruct && s.Lengths[i] <= 1
		usesExtent := !singleMember && !onlyWraps(t)
		if !hasSettledOffsets(old) || (usesExtent && hasOpenBounds(old)) {
			return false
		}
	}
	return true
}

// onlyWraps reports whether a constructor keeps the entries of its old type as they are.
func onlyWraps(t datatype.Type) bool {
	return t.Kind() == datatype.KindResized || t.Kind() == datatype.KindDup
}

// Judgeable says why the standard gives no single answer for reading the view's
// data, or for writing it. It returns nil if there is one.
func (v View) Judgeable(written bool) error {
	if !hasSettledOffsets(v.Element) || (v.Count > 1 && hasOpenBounds(v.Element)) {
		return errors.New("MPI leaves open the extent of an empty or a misaligned part of this type; wrap that part in resized")
	}
	if written {
		return v.refuseOverlap()
	}
	return nil
}

func (v View) refuseOverlap() error {
	if absExtent(v.Element) >= v.Element.TrueExtent() {
		v.Count = min(v.Count, 1) // Elements cannot reach each other, so one is enough.
	}
	if v.Whole().Elements() > tree.MaxSteps {
		return fmt.Errorf("the limit for elements that interleave is %d entries in all", tree.MaxSteps)
	}
	var entries []reference.Entry
	reference.Flatten(v.Whole(), func(e reference.Entry) { entries = append(entries, e) })
	slices.SortFunc(entries, func(a, b reference.Entry) int { return cmp.Compare(a.Offset, b.Offset) })
	for i := 1; i < len(entries); i++ {
		if entries[i].Offset < entries[i-1].Offset+entries[i-1].Bytes() {
			return fmt.Errorf("entries overlap at offset %d, so the type can be read but not written", entries[i].Offset)
		}
	}
	return nil
}

func absExtent(t datatype.Type) int { return max(t.Extent(), -t.Extent()) }
