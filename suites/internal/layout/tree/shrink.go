package tree

import (
	"cmp"
	"slices"

	"github.com/hpcbench/hpcbench/datatype"
)

// Shrink proposes the spellings of simpler trees, the shortest first. It has none
// for a text that is no tree.
func Shrink(text string) []string {
	t, err := Parse(text)
	if err != nil {
		return nil
	}
	var simpler []string
	for _, s := range t.simpler() {
		if s.check() == nil {
			simpler = append(simpler, s.String())
		}
	}
	slices.SortFunc(simpler, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) })
	return slices.Compact(simpler)
}

// simpler lists the trees that one step makes of t. A step removes a node or some
// blocks, takes a number towards 0, or makes a leaf a char, so shrinking ends.
func (t Tree) simpler() []Tree {
	trees := slices.Clone(t.Children)
	if t.Basic != datatype.Char {
		trees = append(trees, Basic(datatype.Char))
	}
	if len(t.Children) > 0 {
		trees = append(trees, Basic(datatype.Int32), Basic(datatype.Float64))
	}
	trees = slices.Concat(trees, t.withFewerBlocks(), t.withSmallerNumbers())
	for i, child := range t.Children {
		for _, simplerChild := range child.simpler() {
			s := t.clone()
			s.Children[i] = simplerChild
			trees = append(trees, s)
		}
	}
	return trees
}

// clone returns a copy whose arguments and children can each be replaced.
func (t Tree) clone() Tree {
	t.Args = slices.Clone(t.Args)
	t.Children = slices.Clone(t.Children)
	return t
}

// withFewerBlocks cuts halves, quarters and so on from all the lists at once.
func (t Tree) withFewerBlocks() (trees []Tree) {
	listed := 0
	for i, p := range parameters[t.Kind] {
		if p.isList {
			listed = len(t.Args[i])
		}
	}
	for cut := max(listed/2, 1); cut > 0; cut /= 2 {
		for lo := 0; lo+cut <= listed; lo += cut {
			trees = append(trees, t.withoutBlocks(lo, lo+cut))
		}
	}
	return trees
}

func (t Tree) withoutBlocks(lo, hi int) Tree {
	s := t.clone()
	for i, p := range parameters[t.Kind] {
		if p.isList {
			s.Args[i] = slices.Concat(t.Args[i][:lo], t.Args[i][hi:])
		}
	}
	if t.Kind == datatype.KindStruct {
		s.Children = slices.Delete(s.Children, lo, hi)
	}
	return s
}

func (t Tree) withSmallerNumbers() (trees []Tree) {
	for i, values := range t.Args {
		for j, n := range values {
			sign := cmp.Compare(n, 0)
			for _, smaller := range []int{0, sign, n / 2, n - sign} {
				if smaller == n {
					continue
				}
				s := t.clone()
				s.Args[i] = slices.Clone(values)
				s.Args[i][j] = smaller
				trees = append(trees, s)
			}
		}
	}
	return trees
}
