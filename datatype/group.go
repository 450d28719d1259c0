package datatype

import "iter"

// A Group is Count blocks of Length consecutive elements of Type. The first
// block is at Offset, and the others follow Stride bytes apart.
type Group struct {
	Offset, Count, Stride, Length int
	Type                          Type
}

// Groups gives the type map of a derived type as groups of simpler types, in
// order and without the empty ones. Code that moves data then need not know
// the constructors. A basic type has no groups.
func (t Type) Groups() iter.Seq[Group] { return t.get().groups(new(checked)) }

func (n *node) groups(c *checked) iter.Seq[Group] {
	return func(yield func(Group) bool) {
		for i := range n.spec.groupCount() {
			g := n.group(i, c)
			if g.Count == 0 || g.Length == 0 {
				continue
			}
			if !yield(g) {
				return
			}
		}
	}
}

func (s *Spec) groupCount() int {
	switch s.Kind {
	case 0, KindBasic: // The Kind of a refused type is 0.
		return 0
	case KindIndexed, KindHIndexed, KindIndexedBlock, KindHIndexedBlock, KindStruct:
		return len(s.Displacements)
	default:
		return 1
	}
}

func (n *node) group(i int, c *checked) Group {
	s := &n.spec
	g := Group{Count: 1, Length: 1, Type: s.Types[0]}
	switch s.Kind {
	case KindContiguous:
		g.Length = s.Count
	case KindVector:
		g.Count = s.Count
		g.Length = s.Length
		g.Stride = c.mul(s.Stride, g.Type.Extent())
	case KindHVector:
		g.Count = s.Count
		g.Length = s.Length
		g.Stride = s.Stride
	case KindIndexed:
		g.Length = s.Lengths[i]
		g.Offset = c.mul(s.Displacements[i], g.Type.Extent())
	case KindHIndexed:
		g.Length = s.Lengths[i]
		g.Offset = s.Displacements[i]
	case KindIndexedBlock:
		g.Length = s.Length
		g.Offset = c.mul(s.Displacements[i], g.Type.Extent())
	case KindHIndexedBlock:
		g.Length = s.Length
		g.Offset = s.Displacements[i]
	case KindStruct:
		g.Length = s.Lengths[i]
		g.Offset = s.Displacements[i]
		g.Type = s.Types[i]
	case KindSubarray, KindDarray:
		g.Type = n.plain
	default:
	}
	return g
}
